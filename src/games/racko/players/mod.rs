//! The players that know Rack-O.

mod slots;

pub(crate) use slots::Slots;

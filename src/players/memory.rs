//! Memory for a search, which the machine may refuse.

use std::sync::{Mutex, PoisonError};

use crate::error::Error;
use crate::player::Stop;
use crate::system::{self, Resource};

/// Makes room for `capacity` items in all, or ends the run with an error about the `purpose`.
#[cold]
pub(crate) fn reserve<T>(items: &mut Vec<T>, capacity: usize, purpose: &str) -> Result<(), Stop> {
    // Two threads must not count on the same spare memory.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let growth = capacity.saturating_sub(items.capacity()) * size_of::<T>();
    if system::spare(Resource::AddressSpace).is_none_or(|spare| spare >= growth as u64)
        && items.try_reserve_exact(capacity.saturating_sub(items.len())).is_ok()
    {
        return Ok(());
    }
    let megabytes = (capacity * size_of::<T>()).div_ceil(1 << 20);
    let error = Error::failed(format!("cannot set aside {megabytes} MB for {purpose}"));
    Err(Stop::failed(
        error.advise("Each thread has its own. Use fewer threads, or raise 'ulimit -v'."),
    ))
}

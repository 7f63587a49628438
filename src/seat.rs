use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// The most seats that any game may have.
pub(crate) const MAX_SEATS: usize = 4;

/// A place at the table. It displays and serialises as its number, counting from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seat(u8);

impl Seat {
    /// The seat that moves first.
    pub const FIRST: Seat = Seat(0);

    /// The seat at `index`, counting from 0.
    ///
    /// # Panics
    /// If `index` is 4 or more.
    #[inline]
    pub const fn from_index(index: usize) -> Seat {
        assert!(index < MAX_SEATS, "a table has at most four seats");
        Seat(index as u8)
    }

    /// The seats of a table of `seats`, in the order of play.
    #[inline]
    pub fn all(seats: usize) -> impl Iterator<Item = Seat> + Clone {
        (0..seats).map(Seat::from_index)
    }

    /// The position of this seat, counting from 0.
    #[inline]
    pub const fn index(self) -> usize {
        // The remainder changes nothing, and spares every per-seat array a bounds check.
        self.0 as usize % MAX_SEATS
    }

    /// The number of this seat, counting from 1.
    #[inline]
    pub const fn number(self) -> usize {
        self.index() + 1
    }

    /// The index of this seat's side. Partners sit `sides` seats apart.
    #[inline]
    pub(crate) const fn side(self, sides: usize) -> usize {
        self.index() % sides
    }

    /// The seat that follows this one at a table of `seats`.
    #[inline]
    pub const fn next(self, seats: usize) -> Seat {
        if self.number() >= seats { Seat::FIRST } else { Seat::from_index(self.number()) }
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

impl Serialize for Seat {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.number().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Seat {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Seat, D::Error> {
        match usize::deserialize(deserializer)? {
            number @ 1..=MAX_SEATS => Ok(Seat::from_index(number - 1)),
            number => Err(de::Error::custom(format!("there is no seat {number}"))),
        }
    }
}

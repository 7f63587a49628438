//! Memory for a table, straight from the operating system.
#![allow(unsafe_code, reason = "a mapping is seen as atomic words")]

use std::io;
use std::sync::atomic::AtomicU64;

use memmap2::{MmapMut, MmapRaw};

use crate::system::{self, Resource};

/// Smaller tables skip the check for spare address space: each thread's reserve covers them.
const LARGE_BYTES: usize = 1 << 20;

/// Words that start as zero, and cost nothing until they are touched.
pub(super) struct Words(MmapRaw);

impl Words {
    pub fn zeroed(bytes: usize) -> io::Result<Words> {
        let is_too_little = |spare| spare < bytes as u64;
        if bytes >= LARGE_BYTES && system::spare(Resource::AddressSpace).is_some_and(is_too_little)
        {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        let mapping = MmapMut::map_anon(bytes)?;
        system::prefer_huge_pages(&mapping);
        Ok(Words(mapping.into()))
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[AtomicU64] {
        let count = self.0.len() / size_of::<AtomicU64>();
        // SAFETY: the mapping is writable, zeroed, aligned to a page and lives as long as `self`,
        // and nothing reaches it but through these atomics.
        unsafe { std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), count) }
    }
}

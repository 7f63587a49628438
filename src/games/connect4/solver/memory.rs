//! Memory for a table, straight from the operating system.
#![allow(unsafe_code, reason = "a mapping is seen as atomic words")]

use std::io;
use std::sync::atomic::AtomicU64;

use memmap2::{MmapMut, MmapRaw};

/// Words that start as zero, and cost nothing until they are touched.
pub(super) struct Words(MmapRaw);

impl Words {
    pub fn zeroed(bytes: usize) -> io::Result<Words> {
        let mapping = MmapMut::map_anon(bytes)?;
        // Huge pages spare each probe a walk of the page tables. Without them it is only slower.
        #[cfg(target_os = "linux")]
        let _ = mapping.advise(memmap2::Advice::HugePage);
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

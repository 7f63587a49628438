//! The search, compiled once for each family of processors and chosen at run time.
//!
//! Every kernel is the same source, so all of them visit the same nodes in the same order.
#![allow(unsafe_code, reason = "vector instructions and prefetch")]

use super::node::Node;
use super::search::{Cancelled, Search};

type Visit = unsafe fn(&mut Search, &Node, i32) -> Result<i32, Cancelled>;

/// `Search::visit` for each seat, in instructions that this processor has.
#[derive(Clone, Copy)]
pub(super) struct Kernel([Visit; 2]);

/// Compiles a kernel with these x86 features, and gives it only if the processor has them all.
#[cfg(target_arch = "x86_64")]
macro_rules! kernel_with {
    ($($feature:tt),+) => {{
        $(#[target_feature(enable = $feature)])+
        fn visit<const FIRST: bool>(search: &mut Search, node: &Node, target: i32) -> Result<i32, Cancelled> {
            search.visit::<FIRST>(node, target)
        }
        let is_supported = $(is_x86_feature_detected!($feature))&&+;
        is_supported.then_some(Kernel([visit::<true>, visit::<false>]))
    }};
}

impl Kernel {
    const PORTABLE: Kernel = Kernel([
        |search, node, target| search.visit::<true>(node, target),
        |search, node, target| search.visit::<false>(node, target),
    ]);

    pub fn fastest() -> Kernel {
        Kernel::vectorised().next().unwrap_or(Kernel::PORTABLE)
    }

    /// The vector kernels that this processor can run, the fastest first.
    fn vectorised() -> impl Iterator<Item = Kernel> {
        let kernels: [Option<Kernel>; _] = [
            #[cfg(target_arch = "x86_64")]
            kernel_with!(
                "avx512dq",
                "avx512vl",
                "avx512vpopcntdq",
                "bmi1",
                "bmi2",
                "lzcnt",
                "popcnt"
            ),
            #[cfg(target_arch = "x86_64")]
            kernel_with!("avx2", "bmi1", "bmi2", "lzcnt", "popcnt"),
        ];
        kernels.into_iter().flatten()
    }

    #[cfg(test)]
    pub fn all() -> impl Iterator<Item = Kernel> {
        Kernel::vectorised().chain([Kernel::PORTABLE])
    }

    #[inline(always)]
    pub fn visit(self, search: &mut Search, node: &Node, target: i32) -> Result<i32, Cancelled> {
        // SAFETY: a kernel is portable, or comes from `kernel_with`, which detected its features.
        unsafe { self.0[node.plies % 2](search, node, target) }
    }
}

/// Starts to bring `value` into the cache.
#[inline(always)]
pub(super) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch has no effect but on timing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

//! Instructions that only some CPUs have: a loop compiled for the newer ones, and prefetch.

#![allow(unsafe_code, reason = "a function compiled for newer instructions is unsafe to call")]

/// Returns the result of `$work`, compiled with these x86 features, if the CPU has them all.
macro_rules! return_with {
    ($work:ident, $($feature:tt),+) => {
        #[cfg(target_arch = "x86_64")]
        {
            $(#[target_feature(enable = $feature)])+
            fn with_features<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            if $(is_x86_feature_detected!($feature))&&+ {
                // SAFETY: the CPU has just reported every feature that the function is compiled for.
                return unsafe { with_features($work) };
            }
        }
    };
}

/// Calls `work`. It and all that it calls must be `#[inline(always)]` to gain anything.
#[inline(always)]
pub(crate) fn with_best_instructions<T>(work: impl FnOnce() -> T) -> T {
    return_with!(work, "avx2", "bmi1", "bmi2", "popcnt");
    work()
}

/// Like `with_best_instructions`, but also compiles `work` for AVX-512 (eight words at a time).
#[inline(always)]
pub(crate) fn with_widest_vectors<T>(work: impl FnOnce() -> T) -> T {
    return_with!(work, "avx512dq", "avx512vl", "avx512vpopcntdq", "bmi1", "bmi2", "popcnt");
    with_best_instructions(work)
}

/// Starts to bring `value` into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch has no effect but on timing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

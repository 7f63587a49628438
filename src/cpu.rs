//! Runs a loop with the newer instructions of the CPU that it finds itself on.

#![allow(unsafe_code, reason = "a function compiled for newer instructions is unsafe to call")]

/// Calls `work`. It and all that it calls must be `#[inline(always)]` to gain anything.
#[inline(always)]
pub(crate) fn with_best_instructions<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
        {
            // SAFETY: the CPU has just reported every feature that the function is compiled for.
            return unsafe { with_avx2(work) };
        }
    }
    work()
}

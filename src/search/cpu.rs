//! Picks the instruction set at run time, so that one binary runs on every CPU.

use std::fmt;

/// A set of kernels. All of them give the same results and node counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CpuPath {
    Portable,
    /// AVX2 with BMI1, BMI2, LZCNT and POPCNT.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    Avx2,
}

impl CpuPath {
    /// The fastest path that this CPU can run.
    pub fn detect() -> CpuPath {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
        {
            return CpuPath::Avx2;
        }
        CpuPath::Portable
    }

    /// Runs plain code compiled for this path, which holds only for what is inlined into `work`.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if self == CpuPath::Avx2 && CpuPath::detect() == CpuPath::Avx2 {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            // SAFETY: the CPU has these features.
            return unsafe { with_avx2(work) };
        }
        work()
    }

    /// Every path that this CPU can run.
    pub fn available() -> Vec<CpuPath> {
        let mut paths = vec![CpuPath::Portable, CpuPath::detect()];
        paths.dedup();
        paths
    }
}

impl fmt::Display for CpuPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            CpuPath::Portable => "portable",
            CpuPath::Avx2 => "avx2",
        })
    }
}

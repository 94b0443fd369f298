//! Run-time CPU dispatch: picks a back end, and calls code that is compiled for it.

use std::fmt;

#[cfg(target_arch = "aarch64")]
use super::neon::Neon;
#[cfg(target_feature = "simd128")]
use super::simd128::Simd128;
#[cfg(target_arch = "x86_64")]
use super::{avx2::Avx2, avx512::Avx512};

/// A back end that this CPU can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CpuPath {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
    #[cfg(target_feature = "simd128")]
    Simd128(Simd128),
}

impl CpuPath {
    /// Every path that this CPU can run, the slowest first.
    pub fn available() -> impl DoubleEndedIterator<Item = CpuPath> {
        [
            Some(CpuPath::Portable),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(CpuPath::Avx2),
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(CpuPath::Avx512),
            #[cfg(target_arch = "aarch64")]
            Some(CpuPath::Neon(Neon)),
            #[cfg(target_feature = "simd128")]
            Some(CpuPath::Simd128(Simd128)),
        ]
        .into_iter()
        .flatten()
    }

    /// The fastest path that this CPU can run.
    pub fn detect() -> CpuPath {
        static FASTEST: std::sync::OnceLock<CpuPath> = std::sync::OnceLock::new();
        *FASTEST.get_or_init(|| CpuPath::available().next_back().unwrap_or(CpuPath::Portable))
    }
}

impl fmt::Display for CpuPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            CpuPath::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            CpuPath::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            CpuPath::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            CpuPath::Neon(_) => "neon",
            #[cfg(target_feature = "simd128")]
            CpuPath::Simd128(_) => "simd128",
        })
    }
}

/// Evaluates `$work` with `$simd` bound to the back end of a [`CpuPath`].
macro_rules! with_simd {
    ($cpu:expr, |$simd:ident| $work:expr) => {
        match $cpu {
            $crate::simd::CpuPath::Portable => {
                let $simd = $crate::simd::Portable;
                $work
            }
            #[cfg(target_arch = "x86_64")]
            $crate::simd::CpuPath::Avx2($simd) => $work,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::CpuPath::Avx512($simd) => $work,
            #[cfg(target_arch = "aarch64")]
            $crate::simd::CpuPath::Neon($simd) => $work,
            #[cfg(target_feature = "simd128")]
            $crate::simd::CpuPath::Simd128($simd) => $work,
        }
    };
}
pub(crate) use with_simd;

/// Calls a closure with the CPU features of the back end `$simd` enabled. The features apply only to code that is
/// inlined into the closure, so every hot function starts with this macro.
///
/// The wrappers `baseline`, `avx2` and `avx512` are never inlined, which keeps compile times down. They are defined
/// inside the calling function, so a profile shows them under its name.
macro_rules! vectorised {
    ($simd:expr, $($work:tt)+) => {{
        #[inline(never)]
        fn baseline<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[inline(never)]
        fn avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx512vbmi2,avx512vpopcntdq,bmi1,bmi2,lzcnt,popcnt")]
        #[inline(never)]
        fn avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[inline(always)]
        #[allow(unsafe_code)]
        fn enter<S: $crate::simd::Simd, R>(_proof: S, work: impl FnOnce() -> R) -> R {
            // The conditions are constants, so that `work` is compiled for this back end alone.
            // SAFETY: by the contract of `Simd`, `_proof` shows that the CPU has the features of `S::FEATURES`.
            if const { matches!(S::FEATURES, $crate::simd::TargetFeatures::Baseline) } {
                baseline(work)
            } else {
                #[cfg(target_arch = "x86_64")]
                if const { matches!(S::FEATURES, $crate::simd::TargetFeatures::Avx2) } {
                    unsafe { avx2(work) }
                } else {
                    unsafe { avx512(work) }
                }
                #[cfg(not(target_arch = "x86_64"))]
                unreachable!()
            }
        }
        enter(
            $simd,
            #[inline(always)]
            $($work)+
        )
    }};
}
pub(crate) use vectorised;

//! Vector instructions, picked once at run time, so that one binary runs on every CPU.
//!
//! A kernel is written once, generic over [`Simd`], and wrapped in [`vectorised!`]. All back ends give the same bits,
//! so a search visits the same nodes on each. A new back end needs a file that implements the traits of `traits.rs`, a
//! variant of [`CpuPath`], and an arm of [`with_simd!`].

#![allow(unsafe_code)]

mod aligned;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod dense;
#[cfg(target_arch = "aarch64")]
mod neon;
mod pair;
mod path;
mod portable;
mod selected_rows;
#[cfg(target_feature = "simd128")]
mod simd128;
#[cfg(test)]
mod tests;
mod traits;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use aligned::Aligned;
pub use dense::{BLOCK, Block, Blocks, Dense, MAX_WIDTH, dot, for_each_sum};
pub use path::CpuPath;
pub(crate) use path::{vectorised, with_simd};
pub use portable::Portable;
pub use selected_rows::SelectedRows;
pub use traits::{I16s, I32s, I32x16, Simd, TargetFeatures, U64s, U64x4};

/// Starts to fetch a value's cache line.
#[inline(always)]
pub fn prefetch<T>(_value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch cannot fault, and every x86-64 CPU has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch(std::ptr::from_ref(_value).cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch cannot fault, and changes nothing. This is assembly because Rust's intrinsic is unstable.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) std::ptr::from_ref(_value), options(nostack, readonly, preserves_flags));
    }
}

//! The vector operations that kernels use, under their WebAssembly names.
//!
//! With SIMD128 these are the instructions themselves. Elsewhere [`portable`] spells each one out
//! lane by lane, so that native tests, fuzzers and memory checkers run the same kernels.

#![allow(unsafe_code)]

#[cfg(target_feature = "simd128")]
mod narrow;
#[cfg(not(target_feature = "simd128"))]
mod portable;
#[cfg(target_feature = "simd128")]
pub use narrow::{i16x8_narrow_i32x4, u8x16_narrow_i16x8, u16x8_narrow_i32x4};
#[cfg(not(target_feature = "simd128"))]
pub use portable::*;
#[cfg(target_feature = "simd128")]
pub use std::arch::wasm32::*;

/// # Safety
/// The 16 bytes at `address` must be readable.
#[inline(always)]
pub unsafe fn load(address: *const u8) -> v128 {
    // SAFETY: the caller vouches for the bytes, and the read needs no alignment.
    unsafe { address.cast::<v128>().read_unaligned() }
}

/// # Safety
/// The 16 bytes at `address` must be writable.
#[inline(always)]
pub unsafe fn store(address: *mut u8, vector: v128) {
    // SAFETY: the caller vouches for the bytes, and the write needs no alignment.
    unsafe { address.cast::<v128>().write_unaligned(vector) }
}

#[inline(always)]
pub fn from_bytes(bytes: &[u8; 16]) -> v128 {
    // SAFETY: the reference covers 16 bytes.
    unsafe { load(bytes.as_ptr()) }
}

#[inline(always)]
pub fn to_bytes(vector: v128) -> [u8; 16] {
    let mut bytes = [0; 16];
    // SAFETY: the array has 16 bytes.
    unsafe { store(bytes.as_mut_ptr(), vector) };
    bytes
}

/// A constant for a loop. V8 builds one that it can see anew at each use, in three instructions.
#[inline(always)]
pub fn pinned(constant: v128) -> v128 {
    std::hint::black_box(constant)
}

/// Sixteen 32-bit lanes as bytes, each clamped to `0..=255`.
#[inline(always)]
pub fn clamp_to_bytes([a, b, c, d]: [v128; 4]) -> v128 {
    u8x16_narrow_i16x8(i16x8_narrow_i32x4(a, b), i16x8_narrow_i32x4(c, d))
}

/// Interleaves lanes of `width` bytes: `a0 b0 a1 b1 ..` from the low halves, then from the high.
#[inline(always)]
pub fn zip(width: usize, a: v128, b: v128) -> (v128, v128) {
    #[cfg(not(target_feature = "simd128"))]
    return portable::zip_lanes(width, a, b);
    #[cfg(target_feature = "simd128")]
    match width {
        1 => (
            i8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(a, b),
            i8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(a, b),
        ),
        2 => (
            i16x8_shuffle::<0, 8, 1, 9, 2, 10, 3, 11>(a, b),
            i16x8_shuffle::<4, 12, 5, 13, 6, 14, 7, 15>(a, b),
        ),
        4 => (i32x4_shuffle::<0, 4, 1, 5>(a, b), i32x4_shuffle::<2, 6, 3, 7>(a, b)),
        _ => (i64x2_shuffle::<0, 2>(a, b), i64x2_shuffle::<1, 3>(a, b)),
    }
}

//! Keeps every second element: one channel of two, or a step of 2.
//!
//! The plain loop is `for i in along { dst[i] = src[2 * i] }`. A shuffle could do it, but engines
//! spend three instructions on a swizzle, and one on each of these.

use super::Loop;
use crate::simd::*;

/// # Safety
/// The loops are `along` and any two more. `width` must be 1, 2, 4 or 8, and `along` must go by twice
/// that in the source, and over at least two vectors of the destination without gaps. Every element
/// that the loops reach must be in bounds, with a vector of slack.
#[inline(never)]
pub(super) unsafe fn halve(src: *const u8, dst: *mut u8, width: usize, loops: [Loop; 3]) {
    let low = pinned(u32x4_splat(if width == 1 { 0x00ff_00ff } else { 0xffff }));
    // SAFETY: the caller's duties are the same.
    unsafe {
        match width {
            1 => rows(src, dst, 32, loops, |a, b| u8x16_narrow_i16x8(v128_and(a, low), v128_and(b, low))),
            2 => rows(src, dst, 16, loops, |a, b| u16x8_narrow_i32x4(v128_and(a, low), v128_and(b, low))),
            #[allow(clippy::redundant_closure, reason = "an intrinsic is no `Fn`")]
            4 => rows(src, dst, 8, loops, |a, b| i32x4_shuffle::<0, 2, 4, 6>(a, b)),
            _ => rows(src, dst, 4, loops, |a, b| zip(8, a, b).0),
        }
    }
}

/// # Safety
/// As [`halve`]. `side` elements must make two vectors.
#[inline(always)]
unsafe fn rows(
    src: *const u8,
    dst: *mut u8,
    side: usize,
    [along, middle, outer]: [Loop; 3],
    evens: impl Fn(v128, v128) -> v128,
) {
    for (src, dst) in outer.places(src, dst) {
        for (src, dst) in middle.places(src, dst) {
            // SAFETY: the block lies within `along`. Its last load ends one element into the slack at most.
            along.each_block(side, [64, 32], src, dst, #[inline(always)] |src, dst| unsafe {
                unrolled!(half in 0..2 => store(dst.add(16 * half), evens(load(src.add(32 * half)), load(src.add(32 * half + 16)))));
            });
        }
    }
}

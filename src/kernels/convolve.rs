//! The resampling kernel: weighted sums of whole vectors of levels.
//!
//! It serves both passes. Going down, a vector is 16 neighbouring levels of a row. Going across,
//! the rows have been transposed, so that a vector is one level from each of 16 rows. The plain
//! loop, for each lane, is:
//!
//! ```text
//! sum = 1 << 21
//! for tap in footprint { sum += level[tap] * weight[tap] }
//! level = clamp(sum >> 22, 0, 255)
//! ```

use crate::plan::taps::{Footprint, LOW_BITS, WEIGHT_BITS, WeightPair};
use crate::simd::*;

/// Where a pass reads and writes. All in bytes.
pub struct Pass {
    /// Where source pixel number `first` lies, and how far apart source pixels are.
    pub src: usize,
    pub first: u32,
    pub src_stride: usize,
    /// Where the first resized pixel goes, and how far apart those are.
    pub dst: usize,
    pub dst_stride: usize,
    /// Vectors in each pixel.
    pub vectors: usize,
}

/// Writes one resized pixel for each footprint.
#[inline(never)]
pub fn convolve(buffer: &mut [u8], pass: &Pass, footprints: &[Footprint], weights: &[WeightPair]) {
    let (base, len, bytes) = (buffer.as_mut_ptr(), buffer.len() as u64, 16 * pass.vectors as u64);
    let (mut dst, stride) = (pass.dst as u64, pass.src_stride as u64);
    let half = pinned(u32x4_splat(1 << (WEIGHT_BITS - 1)));
    for footprint in footprints {
        let src = pass.src as u64 + u64::from(footprint.first - pass.first) * stride;
        // An odd tap's partner is read too, and weighs nothing.
        assert!(src + u64::from(footprint.taps) * stride + bytes <= len && dst + bytes <= len);
        let pairs = if footprint.taps > 1 {
            &weights[footprint.weights as usize..][..footprint.taps.div_ceil(2) as usize]
        } else {
            &[]
        };
        for offset in (0..bytes as usize).step_by(16) {
            // SAFETY: this vector of each tap, and of the result, lies in `buffer` (checked above).
            unsafe {
                let src = base.add(src as usize + offset);
                let levels =
                    if pairs.is_empty() { load(src) } else { weigh(src, pass.src_stride, pairs, half) };
                store(base.add(dst as usize + offset), levels);
            }
        }
        dst += pass.dst_stride as u64;
    }
}

/// # Safety
/// A vector must be readable at `src` and at each `stride` after it, for two taps a pair.
#[inline(always)]
unsafe fn weigh(mut src: *const u8, stride: usize, pairs: &[WeightPair], half: v128) -> v128 {
    let zero = u32x4_splat(0);
    // `[half; 4]` would be a loop through memory.
    let (mut high, mut low) = ([zero; 4], [half, half, half, half]);
    for pair in pairs {
        // SAFETY: the caller vouches for both taps.
        let (front, back) = unsafe { zip(1, load(src), load(src.add(stride))) };
        // a0 b0 a1 b1 .. as 16-bit lanes, so that one dot product is a0 * wa + b0 * wb.
        let ((first, second), (third, fourth)) = (zip(1, front, zero), zip(1, back, zero));
        let (high_weights, low_weights) = (u32x4_splat(pair.high), u32x4_splat(pair.low));
        let mut accumulate = |quarter: usize, levels: v128| {
            high[quarter] = i32x4_add(high[quarter], i32x4_dot_i16x8(levels, high_weights));
            low[quarter] = i32x4_add(low[quarter], i32x4_dot_i16x8(levels, low_weights));
        };
        accumulate(0, first);
        accumulate(1, second);
        accumulate(2, third);
        accumulate(3, fourth);
        src = src.wrapping_add(2 * stride);
    }
    let level =
        |quarter: usize| i32x4_shr(i32x4_add(u32x4_shl(high[quarter], LOW_BITS), low[quarter]), WEIGHT_BITS);
    clamp_to_bytes([level(0), level(1), level(2), level(3)])
}

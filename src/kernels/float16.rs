//! Converts between eight float16 and two vectors of float32. SIMD128 has no instruction for it.

use crate::simd::*;

/// float32 has this many more mantissa bits.
const EXTRA_BITS: u32 = 13;
const F32_INFINITY: u32 = 0x7f80_0000;

/// The conversions' constants, made once before a loop.
pub struct Float16 {
    half_magnitude: v128,
    largest_half: v128,
    /// 2^112, the ratio of the two formats' exponent biases.
    rebias: v128,
    magnitude: v128,
    infinity: v128,
    /// 2^16 encodes as infinity, and so stands in for everything larger.
    overflow: v128,
    least_normal: v128,
    extra_bits: v128,
    quiet_nan: v128,
}

impl Float16 {
    #[inline(never)]
    pub fn new() -> Self {
        let splat = |bits: u32| pinned(u32x4_splat(bits));
        Self {
            half_magnitude: splat(0x7fff),
            largest_half: splat(0x7bff),
            rebias: splat((127 + 112) << 23),
            magnitude: splat(0x7fff_ffff),
            infinity: splat(F32_INFINITY),
            overflow: splat((127 + 16) << 23),
            least_normal: splat((127 - 14) << 23),
            extra_bits: splat(EXTRA_BITS << 23),
            quiet_nan: splat(0x200),
        }
    }

    #[inline(always)]
    pub fn widen(&self, halves: v128) -> [v128; 2] {
        [self.widen_four(u32x4_extend_low_u16x8(halves)), self.widen_four(u32x4_extend_high_u16x8(halves))]
    }

    /// Rounds to the nearest, ties to even.
    #[inline(always)]
    pub fn narrow(&self, [low, high]: [v128; 2]) -> v128 {
        u16x8_narrow_i32x4(self.narrow_four(low), self.narrow_four(high))
    }

    #[inline(always)]
    fn widen_four(&self, half: v128) -> v128 {
        let magnitude = v128_and(half, self.half_magnitude);
        // In place, the bits read as a float32 that is 2^112 too small, subnormal or not.
        let finite = f32x4_mul(u32x4_shl(magnitude, EXTRA_BITS), self.rebias);
        let special = v128_and(i32x4_gt(magnitude, self.largest_half), self.infinity);
        let sign = u32x4_shl(i32x4_sub(half, magnitude), 16);
        v128_or(v128_or(finite, special), sign)
    }

    #[inline(always)]
    fn narrow_four(&self, single: v128) -> v128 {
        let magnitude = v128_and(single, self.magnitude);
        let capped = i32x4_min(magnitude, self.overflow);
        let power = i32x4_max(v128_and(capped, self.infinity), self.least_normal);
        // Beside this number, float32's last bit is float16's last bit, so the adder does the rounding.
        let rounder = i32x4_add(power, self.extra_bits);
        let mantissa = i32x4_sub(f32x4_add(capped, rounder), rounder);
        let exponent = u32x4_shr(i32x4_sub(power, self.least_normal), EXTRA_BITS);
        let nan = v128_and(i32x4_gt(magnitude, self.infinity), self.quiet_nan);
        let sign = u32x4_shr(i32x4_sub(single, magnitude), 16);
        v128_or(v128_or(i32x4_add(exponent, mantissa), nan), sign)
    }
}

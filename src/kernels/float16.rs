//! Converts between eight float16 and two vectors of float32. SIMD128 has no instruction for it.

use crate::simd::*;

/// float32 has this many more mantissa bits.
const EXTRA_BITS: u32 = 13;
const F32_INFINITY: u32 = 0x7f80_0000;

#[inline(always)]
pub fn widen(halves: v128) -> [v128; 2] {
    [u32x4_extend_low_u16x8(halves), u32x4_extend_high_u16x8(halves)].map(|half| {
        let magnitude = v128_and(half, u32x4_splat(0x7fff));
        // In place, the bits read as a float32 that is 2^112 too small, subnormal or not.
        let finite = f32x4_mul(u32x4_shl(magnitude, EXTRA_BITS), u32x4_splat((127 + 112) << 23));
        let special = v128_and(i32x4_gt(magnitude, u32x4_splat(0x7bff)), u32x4_splat(F32_INFINITY));
        let sign = u32x4_shl(u32x4_shr(half, 15), 31);
        v128_or(v128_or(finite, special), sign)
    })
}

/// Rounds to the nearest, ties to even.
#[inline(always)]
pub fn narrow(singles: [v128; 2]) -> v128 {
    let [low, high] = singles.map(|single| {
        let magnitude = v128_and(single, u32x4_splat(0x7fff_ffff));
        // 2^16 encodes as infinity, and so stands in for everything larger.
        let capped = i32x4_min(magnitude, f32x4_splat(65536.0));
        let least_normal = u32x4_splat((127 - 14) << 23);
        let power = i32x4_max(v128_and(capped, u32x4_splat(F32_INFINITY)), least_normal);
        // Beside this number, float32's last bit is float16's last bit, so the adder does the rounding.
        let rounder = i32x4_add(power, u32x4_splat(EXTRA_BITS << 23));
        let mantissa = i32x4_sub(f32x4_add(capped, rounder), rounder);
        let exponent = u32x4_shr(i32x4_sub(power, least_normal), EXTRA_BITS);
        let nan = v128_and(i32x4_gt(magnitude, u32x4_splat(F32_INFINITY)), u32x4_splat(0x200));
        let sign = u32x4_shl(u32x4_shr(single, 31), 15);
        v128_or(v128_or(i32x4_add(exponent, mantissa), nan), sign)
    });
    u16x8_narrow_i32x4(low, high)
}

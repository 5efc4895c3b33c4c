//! Kernels between 8-bit levels and what they stand for: luma, and a model's floats.
//!
//! Each works on whole vectors, so its slices must reach to the end of the last one.

use super::float16::Float16;
use crate::DType;
use crate::picture::Scaling;
use crate::simd::*;
use std::array::from_fn;

/// Turns the first `pixels` pixels of `row`, which have 3 or 4 channels, into luma at its start.
///
/// Pillow's luma is `(19595 R + 38470 G + 7471 B + 32768) >> 16`. Green's weight is too large for
/// a signed 16-bit lane, so half of it goes beside red and half beside blue.
#[inline(never)]
pub fn to_gray(row: &mut [u8], pixels: usize, channels: usize) {
    // Lanes of R G R G R G R G, or of B G B G B G B G, from four pixels.
    let beside_green = |channel: usize| {
        from_bytes(&from_fn(|byte| {
            [byte / 4 * channels + channel, 0x80, byte / 4 * channels + 1, 0x80][byte % 4] as u8
        }))
    };
    let (red_green, blue_green) = (beside_green(0), beside_green(2));
    let (red_weights, blue_weights) =
        (pinned(u32x4_splat(19_235 << 16 | 19_595)), pinned(u32x4_splat(19_235 << 16 | 7_471)));
    let half = pinned(u32x4_splat(1 << 15));
    for start in (0..pixels).step_by(16) {
        let source = &row[start * channels..][..64];
        let luma = |quarter: usize| {
            let pixels = first_vector(&source[4 * quarter * channels..]);
            let red = i32x4_dot_i16x8(u8x16_swizzle(pixels, red_green), red_weights);
            let blue = i32x4_dot_i16x8(u8x16_swizzle(pixels, blue_green), blue_weights);
            u32x4_shr(i32x4_add(i32x4_add(red, blue), half), 16)
        };
        let gray = to_bytes(clamp_to_bytes([luma(0), luma(1), luma(2), luma(3)]));
        row[start..][..16].copy_from_slice(&gray);
    }
}

/// Writes a float32 for each level. The levels cycle through `channels`, which are 1 or 3.
///
/// A plain `level * gain + bias` in float32 is up to two units in the last place from the float64
/// answer, and misses an exact 0. So levels count from the one whose value is nearest 0, and the
/// gain is split into 16 bits that multiply exactly and a small remainder.
#[inline(never)]
pub fn normalize(levels: &[u8], values: &mut [u8], channels: &[Scaling]) {
    // Four lanes meet three channels in three ways.
    let mut terms = [[[0; 16]; 4]; 3];
    for (phase, terms) in terms.iter_mut().enumerate().take(channels.len()) {
        for lane in 0..4 {
            let Scaling { scale, mean, std } = channels[(4 * phase + lane) % channels.len()];
            let origin = f64::from((mean / scale + 0.5) as u8);
            let coarse = f32::from_bits(((scale / std) as f32).to_bits() & !0xff);
            let exact = [
                WHOLE + origin,
                coarse.into(),
                scale / std - f64::from(coarse),
                (origin * scale - mean) / std,
            ];
            for (term, value) in terms.iter_mut().zip(exact) {
                term.as_chunks_mut().0[lane] = (value as f32).to_le_bytes();
            }
        }
    }
    if channels.len() == 1 { scale::<1>(levels, values, &terms) } else { scale::<3>(levels, values, &terms) }
}

/// A float32 that is this large has a level in its low byte, with no conversion.
const WHOLE: f64 = (1 << 23) as f64;

/// The loop of [`normalize`]. Each phase has a pass over its vectors of levels, with its terms in registers.
#[inline(always)]
fn scale<const PHASES: usize>(levels: &[u8], values: &mut [u8], terms: &[[[u8; 16]; 4]; 3]) {
    let (levels, values) =
        (levels.as_chunks::<16>().0, values.as_chunks_mut::<16>().0.as_chunks_mut::<4>().0);
    let (zero, exponent) = (u64x2_splat(0), pinned(u32x4_splat(((WHOLE as f32).to_bits() >> 16) * 0x1_0001)));
    for phase in 0..PHASES {
        let mut lanes = [[zero; 4]; PHASES];
        unrolled!(next in 0..PHASES => unrolled!(term in 0..4 => lanes[next][term] = from_bytes(&terms[(phase + next) % PHASES][term])));
        let (mut index, count) = (phase, levels.len().min(values.len()));
        while index < count {
            let (low, high) = zip(1, from_bytes(&levels[index]), zero);
            let (low, high) = (zip(2, low, exponent), zip(2, high, exponent));
            let (wholes, values) = ([low.0, low.1, high.0, high.1], &mut values[index]);
            unrolled!(quarter in 0..4 => {
                let [origin, coarse, fine, bias] = lanes[quarter % PHASES];
                let steps = f32x4_sub(wholes[quarter], origin);
                values[quarter] = to_bytes(f32x4_add(f32x4_mul(steps, coarse), f32x4_add(f32x4_mul(steps, fine), bias)));
            });
            index += PHASES;
        }
    }
}

/// Turns float32 values into float16 at the start of the same bytes.
#[inline(never)]
pub fn to_float16(values: &mut [u8]) {
    let (vectors, float16) = (values.as_chunks_mut::<16>().0, Float16::new());
    for index in 0..vectors.len() / 2 {
        vectors[index] =
            to_bytes(float16.narrow([from_bytes(&vectors[2 * index]), from_bytes(&vectors[2 * index + 1])]));
    }
}

/// Writes the nearest level, ties to even, for each float value. NaN becomes 0.
#[inline(never)]
pub fn denormalize(dtype: DType, values: &[u8], levels: &mut [u8], scaling: Scaling) {
    match dtype {
        DType::Float16 => {
            let float16 = Float16::new();
            round::<8>(
                values,
                levels,
                scaling,
                #[inline(always)]
                |halves| promote(float16.widen(u64x2_splat(u64::from_le_bytes(*halves)))[0]),
            )
        }
        DType::Float32 => round::<16>(values, levels, scaling, |singles| promote(from_bytes(singles))),
        _ => round::<32>(values, levels, scaling, |doubles| {
            [first_vector(doubles), first_vector(&doubles[16..])]
        }),
    }
}

/// The loop of [`denormalize`]. `widen` turns the `BYTES` of four values into float64.
#[inline(always)]
fn round<const BYTES: usize>(
    values: &[u8],
    levels: &mut [u8],
    Scaling { scale, mean, std }: Scaling,
    widen: impl Fn(&[u8; BYTES]) -> [v128; 2],
) {
    // Levels are negated. Beside -2^52 the last bit is worth 1, so the adder rounds, and leaves the level in
    // the low half of the lane. The high half is negative, so narrowing turns it to 0.
    let (gain, bias) = (f64x2_splat(-std / scale), f64x2_splat(-mean / scale));
    let (zero, top) = (pinned(f64x2_splat(0.0)), pinned(f64x2_splat(-255.0)));
    let whole = pinned(f64x2_splat(-((1u64 << 52) as f64)));
    for (levels, values) in levels.as_chunks_mut().0.iter_mut().zip(values.as_chunks().0.as_chunks::<4>().0) {
        let mut fours = [u64x2_splat(0); 4];
        unrolled!(four in 0..4 => {
            let mut pairs = widen(&values[four]);
            unrolled!(pair in 0..2 => {
                let level = f64x2_add(f64x2_mul(pairs[pair], gain), bias);
                pairs[pair] = f64x2_add(f64x2_pmax(top, f64x2_pmin(zero, level)), whole);
            });
            fours[four] = u16x8_narrow_i32x4(pairs[0], pairs[1]);
        });
        *levels = to_bytes(clamp_to_bytes(fours));
    }
}

#[inline(always)]
fn promote(singles: v128) -> [v128; 2] {
    [f64x2_promote_low_f32x4(singles), f64x2_promote_low_f32x4(zip(8, singles, singles).1)]
}

#[inline(always)]
fn first_vector(bytes: &[u8]) -> v128 {
    from_bytes(&bytes.as_chunks().0[0])
}

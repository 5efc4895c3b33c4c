//! Adds one dense array to another. Broadcasting has been done by then, as a move.

use super::float16::Float16;
use crate::DType;
use crate::simd::*;

/// `sums[i] += addends[i]`, for whole blocks of 64 bytes. Integers wrap.
#[inline(never)]
#[allow(clippy::redundant_closure, reason = "an intrinsic does not implement `Fn`")]
pub fn add(dtype: DType, sums: &mut [u8], addends: &[u8]) {
    match (dtype, dtype.width()) {
        (DType::Float16, _) => {
            let float16 = Float16::new();
            combine::<1>(sums, addends, |a, b| {
                // NumPy adds in float32 too.
                let (a, b) = (float16.widen(a), float16.widen(b));
                float16.narrow([f32x4_add(a[0], b[0]), f32x4_add(a[1], b[1])])
            })
        }
        (DType::Float32, _) => combine::<4>(sums, addends, |a, b| f32x4_add(a, b)),
        (DType::Float64, _) => combine::<4>(sums, addends, |a, b| f64x2_add(a, b)),
        (_, 1) => combine::<4>(sums, addends, |a, b| u8x16_add(a, b)),
        (_, 2) => combine::<4>(sums, addends, |a, b| u16x8_add(a, b)),
        (_, 4) => combine::<4>(sums, addends, |a, b| i32x4_add(a, b)),
        _ => combine::<4>(sums, addends, |a, b| u64x2_add(a, b)),
    }
}

/// Takes `N` vectors at a time.
#[inline(always)]
fn combine<const N: usize>(sums: &mut [u8], addends: &[u8], add: impl Fn(v128, v128) -> v128) {
    let (sums, addends) =
        (sums.as_chunks_mut().0.as_chunks_mut::<N>().0, addends.as_chunks().0.as_chunks::<N>().0);
    for (sums, addends) in sums.iter_mut().zip(addends) {
        unrolled!(i in 0..N => sums[i] = to_bytes(add(from_bytes(&sums[i]), from_bytes(&addends[i]))));
    }
}

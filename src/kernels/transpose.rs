//! Transposes in squares of one vector a side.
//!
//! The plain loop is `for i in across { for j in along { dst[i][j] = src[j][i] } }`. A square of
//! `N` rows is turned by zipping row `k` with row `k + N/2`, log2(N) times over:
//!
//! ```text
//! a0 a1 a2 a3      a0 c0 a1 c1      a0 b0 c0 d0
//! b0 b1 b2 b3  ->  a2 c2 a3 c3  ->  a1 b1 c1 d1
//! c0 c1 c2 c3      b0 d0 b1 d1      a2 b2 c2 d2
//! d0 d1 d2 d3      b2 d2 b3 d3      a3 b3 c3 d3
//! ```

use super::Loop;
use crate::simd::{load, store, u64x2_splat, v128, zip};

/// # Safety
/// The loops are `along`, `across` and any third.
/// `width` must be 1, 2, 4 or 8, and equal `along.dst` and `across.src`. `along` must span at
/// least a vector, and `across` over half of one. Every element that the loops reach must be in bounds, with a vector of slack.
#[inline(never)]
pub(super) unsafe fn transpose(src: *const u8, dst: *mut u8, width: usize, loops: [Loop; 3]) {
    // SAFETY: the caller's duties are the same.
    unsafe {
        match width {
            1 => squares::<16>(src, dst, loops),
            2 => squares::<8>(src, dst, loops),
            4 => squares::<4>(src, dst, loops),
            _ => squares::<2>(src, dst, loops),
        }
    }
}

/// # Safety
/// As [`transpose`], for elements of `16 / N` bytes.
#[inline(always)]
unsafe fn squares<const N: usize>(src: *const u8, dst: *mut u8, [along, across, planes]: [Loop; 3]) {
    // The last square on each side moves back to overlap the one before.
    let whole = Loop { len: along.len / N, src: along.src * N as isize, dst: 16 };
    let (last_across, last_along) = (across.len.saturating_sub(N), along.len - N);
    for (src, dst) in planes.places(src, dst) {
        for i in 0..across.len.div_ceil(N) {
            let (src, dst) = across.at((i * N).min(last_across), src, dst);
            let (mut squares, mut has_more) = (whole.places(src, dst), !along.len.is_multiple_of(N));
            loop {
                for (src, dst) in squares {
                    // SAFETY: the square lies within `along`. If `across` is too short for it, the loads run
                    // into the slack, and the rows that come of that are not stored.
                    unsafe {
                        let mut rows = [u64x2_splat(0); N];
                        unrolled!(row in 0..N => rows[row] = load(src.offset(row as isize * along.src)));
                        unrolled!(_round in 0..N.ilog2() as usize => rows = interleave(rows));
                        unrolled!(row in 0..N => if row <= N / 2 || row < across.len { store(dst.offset(row as isize * across.dst), rows[row]) });
                    }
                }
                if !std::mem::take(&mut has_more) {
                    break;
                }
                let (src, dst) = along.at(last_along, src, dst);
                squares = Loop { len: 1, ..whole }.places(src, dst);
            }
        }
    }
}

#[inline(always)]
fn interleave<const N: usize>(rows: [v128; N]) -> [v128; N] {
    let mut zipped = rows;
    unrolled!(row in 0..N / 2 => (zipped[2 * row], zipped[2 * row + 1]) = zip(16 / N, rows[row], rows[row + N / 2]));
    zipped
}

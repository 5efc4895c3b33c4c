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
use crate::simd::{load, store, v128, zip};
use std::array::from_fn;

/// # Safety
/// `width` must be 1, 2, 4 or 8, and equal `along.dst` and `across.src`. Both loops must span at
/// least a vector, and every element that they reach must be in bounds.
#[inline(never)]
pub(super) unsafe fn transpose(src: *const u8, dst: *mut u8, width: usize, along: Loop, across: Loop) {
    // SAFETY: the caller's duties are the same.
    unsafe {
        match width {
            1 => squares::<16>(src, dst, along, across),
            2 => squares::<8>(src, dst, along, across),
            4 => squares::<4>(src, dst, along, across),
            _ => squares::<2>(src, dst, along, across),
        }
    }
}

/// # Safety
/// As [`transpose`], for elements of `16 / N` bytes.
#[inline(always)]
unsafe fn squares<const N: usize>(src: *const u8, dst: *mut u8, along: Loop, across: Loop) {
    // The last square on each side moves back to overlap the one before.
    for i in 0..across.len.div_ceil(N) {
        let (src, dst) = across.at((i * N).min(across.len - N), src, dst);
        for j in 0..along.len.div_ceil(N) {
            let (src, dst) = along.at((j * N).min(along.len - N), src, dst);
            // SAFETY: the square lies within both loops, and a vector is exactly one of its rows.
            unsafe {
                let mut rows: [v128; N] = from_fn(|row| load(src.offset(row as isize * along.src)));
                for _ in 0..N.ilog2() {
                    rows = interleave(rows);
                }
                for (row, vector) in rows.into_iter().enumerate() {
                    store(dst.offset(row as isize * across.dst), vector);
                }
            }
        }
    }
}

#[inline(always)]
fn interleave<const N: usize>(rows: [v128; N]) -> [v128; N] {
    let mut zipped = rows;
    for row in 0..N / 2 {
        (zipped[2 * row], zipped[2 * row + 1]) = zip(16 / N, rows[row], rows[row + N / 2]);
    }
    zipped
}

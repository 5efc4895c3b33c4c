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
use crate::simd::{from_bytes, i32x4_shuffle, load, store, u8x16_swizzle, u64x2_splat, v128, zip};
use std::array::from_fn;
use std::convert::identity;

/// # Safety
/// The loops are `along`, `across` and any third.
/// `width` must be 1, 2, 4 or 8, and equal `along.dst` and `across.src`. `along` must span at
/// least a vector, and `across` over half of one. Every element that the loops reach must be in bounds, with a vector of slack.
#[inline(never)]
pub(super) unsafe fn transpose(
    src: *const u8,
    dst: *mut u8,
    width: usize,
    [along, across, planes]: [Loop; 3],
) {
    // The inner loop goes down the source's rows, unless they are so few that starting it is most of the work.
    let swaps = along.len * width <= 64 && across.len > along.len;
    let (inner, pitch) = if swaps { (across, across.dst) } else { (along, along.src) };
    // With only one square across, no cache line is wanted twice.
    let band = if across.len * width > 16 { cached_rows(pitch) } else { along.len };
    for start in (0..inner.len).step_by(band) {
        // A last band that is too short for a square moves back.
        let start = start.min(inner.len - 16 / width);
        let (src, dst) = inner.at(start, src, dst);
        let part = Loop { len: band.min(inner.len - start), ..inner };
        let loops = if swaps { [along, part, planes] } else { [part, across, planes] };
        // SAFETY: the band lies within its loop, and spans a vector. The caller's duties are otherwise the same.
        unsafe {
            match width {
                1 => squares::<16>(src, dst, loops, 1, swaps, identity),
                2 => squares::<8>(src, dst, loops, 1, swaps, identity),
                4 if (along.src, across.len) == (12, 3) => triples(src, dst, loops),
                4 => squares::<4>(src, dst, loops, 1, swaps, identity),
                _ => squares::<2>(src, dst, loops, 1, swaps, identity),
            }
        }
    }
}

/// How many rows keep a line each in the first-level cache, until the squares beside these want
/// the rest of it. The cache has 8 ways of 4 KB, so rows that are 1 KB apart share only four sets.
/// Fewer than 32 would make the loops too short, and more than 128 gain nothing.
fn cached_rows(pitch: isize) -> usize {
    (8 * 4096) >> pitch.trailing_zeros().clamp(8, 10)
}

/// Splits pixels of three 32-bit channels. Three vectors hold four of them, where a square would read four.
///
/// # Safety
/// As [`transpose`], with three indices of `across`, and no gaps between those of `along`.
#[inline(always)]
unsafe fn triples(src: *const u8, dst: *mut u8, [along, across, planes]: [Loop; 3]) {
    for (src, dst) in planes.places(src, dst) {
        // SAFETY: the four pixels lie within `along`.
        along.each_block(
            4,
            [48, 16],
            src,
            dst,
            #[inline(always)]
            |src, dst| unsafe {
                // r0 g0 b0 r1, g1 b1 r2 g2, b2 r3 g3 b3. Each shuffle has its halves from one vector, as `shufps` does.
                let (first, second, third) = (load(src), load(src.add(16)), load(src.add(32)));
                let early = i32x4_shuffle::<1, 2, 4, 5>(first, second);
                let late = i32x4_shuffle::<2, 3, 5, 6>(second, third);
                store(dst, i32x4_shuffle::<0, 3, 4, 6>(first, late));
                store(dst.offset(across.dst), i32x4_shuffle::<0, 2, 5, 7>(early, late));
                store(dst.offset(2 * across.dst), i32x4_shuffle::<1, 3, 4, 7>(early, third));
            },
        );
    }
}

/// Splits small pixels into planes. A swizzle makes each load a row of a 4×4 square: `R0 G0 B0 R1 ..`
/// becomes `R0 R1 R2 R3`, `G0 G1 G2 G3` and `B0 B1 B2 B3`.
///
/// # Safety
/// As [`transpose`], but `width` is 1 or 2, and `across` has three or four indices and any stride.
/// All of them, at `4 / width` indices of `along`, must lie within one vector.
#[inline(never)]
pub(super) unsafe fn split(src: *const u8, dst: *mut u8, width: usize, loops: [Loop; 3]) {
    let ([along, across, _], group) = (loops, 4 / width);
    let first = (along.src * (group as isize - 1)).min(0) + (across.src * (across.len as isize - 1)).min(0);
    let table = from_bytes(&from_fn(|lane| {
        let (channel, pixel, byte) = (lane / 4, lane % 4 / width, lane % width);
        (channel as isize * across.src + pixel as isize * along.src + byte as isize - first) as u8
    }));
    // SAFETY: the caller's duties are the same. Each load starts at the first byte that it needs.
    unsafe { squares::<4>(src.offset(first), dst, loops, group, false, |row| u8x16_swizzle(row, table)) }
}

/// Merges planes into pixels, as [`split`] backwards. With three channels a row has 12 bytes, and the
/// next writes over the rest of its vector.
///
/// # Safety
/// `channels` must have three or four indices, which take under a vector. `pixels` must span at
/// least a vector of each, with no gaps on either side. Bounds are as for [`transpose`].
#[inline(never)]
pub(super) unsafe fn merge(src: *const u8, dst: *mut u8, width: usize, loops: [Loop; 3]) {
    if width == 4 {
        // SAFETY: the caller's duties are the same.
        return unsafe { merge_rows(src, dst, width, loops, identity) };
    }
    let pixel = loops[1].dst as usize;
    let table =
        from_bytes(&from_fn(|lane| (lane % pixel / width * 4 + lane / pixel * width + lane % width) as u8));
    // SAFETY: the caller's duties are the same.
    unsafe { merge_rows(src, dst, width, loops, |row| u8x16_swizzle(row, table)) }
}

/// # Safety
/// As [`merge`].
#[inline(always)]
unsafe fn merge_rows(
    src: *const u8,
    dst: *mut u8,
    width: usize,
    [channels, pixels, planes]: [Loop; 3],
    arrange: impl Fn(v128) -> v128,
) {
    let (side, row_bytes) = (16 / width, 4 * channels.len);
    let offsets = [0, 1, 2, channels.len as isize - 1].map(|channel| channel * channels.src);
    for (src, dst) in planes.places(src, dst) {
        let end = pixels.at(pixels.len, src, dst).1;
        // SAFETY: each square lies within `pixels`, and its last store ends in the slack at most.
        unsafe {
            // The last store spills onto bytes that another move may have written.
            let after = load(end);
            pixels.each_block(
                side,
                [16, 4 * row_bytes as isize],
                src,
                dst,
                #[inline(always)]
                |src, dst| {
                    let mut rows = [u64x2_splat(0); 4];
                    unrolled!(row in 0..4 => rows[row] = load(src.offset(offsets[row])));
                    rows = interleave(interleave(rows));
                    unrolled!(row in 0..4 => store(dst.add(row * row_bytes), arrange(rows[row])));
                },
            );
            store(end, after);
        }
    }
}

/// # Safety
/// As [`transpose`], for lanes of `16 / N` bytes that each hold `group` indices of `along`, once
/// `arrange` has made a load into a row. If it `swaps` the loops, `group` must be 1, and `across` span a vector.
#[inline(always)]
unsafe fn squares<const N: usize>(
    src: *const u8,
    dst: *mut u8,
    [along, across, planes]: [Loop; 3],
    group: usize,
    swaps: bool,
    arrange: impl Fn(v128) -> v128,
) {
    let (side, row_stride) = (N * group, along.src * group as isize);
    let (inner, outer) = if swaps { (across, along) } else { (along, across) };
    let last = outer.len.saturating_sub(N);
    for (src, dst) in planes.places(src, dst) {
        for i in 0..outer.len.div_ceil(N) {
            // On this side too, the last square moves back.
            let (src, dst) = outer.at((i * N).min(last), src, dst);
            // SAFETY: the square lies within the loops. If `across` is too short for it, the loads run
            // into the slack, and the rows that come of that are not stored. It has over `N / 2`.
            inner.each_block(side, [inner.src * side as isize, inner.dst * side as isize], src, dst, #[inline(always)] |src, dst| unsafe {
                let mut rows = [u64x2_splat(0); N];
                unrolled!(row in 0..N => rows[row] = arrange(load(src.offset(row as isize * row_stride))));
                unrolled!(_round in 0..N.ilog2() as usize => rows = interleave(rows));
                unrolled!(row in 0..N => if row <= N / 2 || row < across.len { store(dst.offset(row as isize * across.dst), rows[row]) });
            });
        }
    }
}

#[inline(always)]
pub(super) fn interleave<const N: usize>(rows: [v128; N]) -> [v128; N] {
    let mut zipped = rows;
    unrolled!(row in 0..N / 2 => (zipped[2 * row], zipped[2 * row + 1]) = zip(16 / N, rows[row], rows[row + N / 2]));
    zipped
}

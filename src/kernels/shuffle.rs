//! Runs the swizzle tables that [`crate::plan::shuffle`] builds.
//!
//! The plain loop is `for each repeat { for each step { store(swizzle(load ..) | ..) } }`. Here the
//! steps go outside, which keeps each one's tables in registers.

use super::Loop;
use crate::plan::shuffle::{Shuffle, Step};
use crate::simd::{from_bytes, load, store, u8x16_swizzle, u64x2_splat, v128_and, v128_or};

/// Repeats that every step runs before any goes on, so that they share first-level cache lines.
const BLOCK: usize = 128;

/// # Safety
/// `plan` must be for a walk whose loop at `plan.depth` is `along`. Each run of that walk, with a
/// vector of slack after it, must be readable from `src` and writable from `dst`.
#[inline(never)]
pub(super) unsafe fn shuffle(src: *const u8, dst: *mut u8, plan: &Shuffle, along: Loop) {
    let group = plan.group as usize;
    let block = if plan.steps.len() > 1 { BLOCK } else { along.len };
    let mut index = 0;
    while index < along.len {
        // A last, partial repeat moves back to overlap the one before, and writes the same bytes.
        index = index.min(along.len - group);
        let whole = (along.len - index) / group;
        // The last repeat has no next one to write over what it would spill.
        let spills = plan.spills && whole > 1;
        let len = (whole - usize::from(spills)).min(block);
        let repeats = Loop { len, src: along.src * group as isize, dst: along.dst * group as isize };
        let (src, dst) = along.at(index, src, dst);
        for step in plan.steps {
            // SAFETY: these repeats lie within `along`. Each load starts at a byte of a run, and
            // each store at or before one, so the slack covers the rest of the vector.
            unsafe {
                match (step.loads, step.blends() && !spills) {
                    (1, false) => repeat::<1, false>(src, dst, step, repeats),
                    (2, false) => repeat::<2, false>(src, dst, step, repeats),
                    (3, false) => repeat::<3, false>(src, dst, step, repeats),
                    (_, false) => repeat::<4, false>(src, dst, step, repeats),
                    (1, true) => repeat::<1, true>(src, dst, step, repeats),
                    (2, true) => repeat::<2, true>(src, dst, step, repeats),
                    (3, true) => repeat::<3, true>(src, dst, step, repeats),
                    (_, true) => repeat::<4, true>(src, dst, step, repeats),
                }
            }
        }
        index += len * group;
    }
}

/// # Safety
/// At each of `repeats`, the step's loads and its store must be in bounds.
#[inline(always)]
unsafe fn repeat<const LOADS: usize, const BLEND: bool>(
    src: *const u8,
    dst: *mut u8,
    step: &Step,
    repeats: Loop,
) {
    let (mut offsets, mut tables) = ([0; LOADS], [u64x2_splat(0); LOADS]);
    unrolled!(i in 0..LOADS => (offsets[i], tables[i]) = (step.offsets[i] as isize, from_bytes(&step.tables[i])));
    let keep = from_bytes(&step.keep);
    for (src, dst) in repeats.places(src, dst.wrapping_offset(step.dst as isize)) {
        // SAFETY: the caller vouches for each address.
        unsafe {
            let mut vector = if BLEND { v128_and(load(dst), keep) } else { u64x2_splat(0) };
            unrolled!(i in 0..LOADS => vector = v128_or(vector, u8x16_swizzle(load(src.offset(offsets[i])), tables[i])));
            store(dst, vector);
        }
    }
}

//! The loops that run inside the window. Those that only move bytes know widths, not dtypes.
//!
//! Each entry point is safe. One with unchecked loops first checks that everything it will touch
//! lies in the buffer, and panics otherwise, which would be a fault in the planner.

#![allow(unsafe_code)]

/// `for $index in 0..$count`, written out, for a constant count of up to 16. The crate is built for
/// size, so the compiler would leave the loop rolled, and the vectors that it indexes in memory.
macro_rules! unrolled {
    ($index:ident in 0..$count:expr => $body:expr) => {
        unrolled!($index in 0..$count => $body; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($index:ident in 0..$count:expr => $body:expr; $($each:literal)*) => {{
        $(
            let $index: usize = std::convert::identity($each);
            if $index < $count {
                $body;
            }
        )*
    }};
}

mod add;
mod convolve;
mod float16;
mod halve;
mod levels;
mod pack;
mod rows;
mod shuffle;
#[cfg(test)]
mod tests;
mod transpose;

pub use add::add;
pub use convolve::{Pass, convolve};
pub use levels::{denormalize, normalize, to_float16, to_gray};
pub use pack::pack_by_squares;
pub use rows::{Places, RowTable, copy_by_table};

use crate::plan::kernel::{Chosen, Kernel, VECTOR};
use crate::plan::walk::{Axis, Walk, for_each_offset};

/// Bytes past the end of a walk that a kernel may read, or write back unchanged.
pub const SLACK: usize = VECTOR as usize;

/// Runs a walk whose source and destination are both in `buffer`.
pub fn run(buffer: &mut [u8], chosen: &Chosen) {
    let (walk, kernel) = chosen.parts();
    assert!(fits(buffer, walk.src, walk, |axis| axis.src) && fits(buffer, walk.dst, walk, |axis| axis.dst));
    let base = buffer.as_mut_ptr();
    let inner_loops = match kernel {
        Kernel::Copy | Kernel::Halve | Kernel::Transpose | Kernel::Split | Kernel::Merge => 3,
        Kernel::Fill { .. } => 4,
        Kernel::Shuffle(shuffle) => shuffle.depth + 1,
    };
    let (run, loop_at) = (walk.run as usize, |depth| Loop::from(walk.axis(depth)));
    let loops = [loop_at(0), loop_at(1), loop_at(2)];
    for_each_offset(walk.outer(inner_loops), walk.src, walk.dst, &mut |src, dst| {
        // SAFETY: every run of the walk, with `SLACK` bytes after it, lies in `buffer` (checked
        // above). `choose` matched the kernel to the loops that it is given here.
        unsafe {
            let (src, dst) = (base.add(src as usize).cast_const(), base.add(dst as usize));
            match kernel {
                Kernel::Copy => rows::copy(src, dst, run, loops),
                Kernel::Fill { bytes } => {
                    rows::fill(src, dst, run, *bytes as usize, [loops[1], loops[2], loop_at(3)])
                }
                Kernel::Halve => halve::halve(src, dst, run, loops),
                Kernel::Transpose => transpose::transpose(src, dst, run, loops),
                Kernel::Split => transpose::split(src, dst, run, loops),
                Kernel::Merge => transpose::merge(src, dst, run, loops),
                Kernel::Shuffle(plan) => shuffle::shuffle(src, dst, plan, loop_at(plan.depth)),
            }
        }
    });
}

/// Whether one side of a walk, and the slack after it, lies in `buffer`.
#[inline(always)]
fn fits(buffer: &[u8], offset: i64, walk: &Walk, stride: fn(&Axis) -> i64) -> bool {
    // A negative stride reaches below the offset: three f32 from byte 8 by -4 span 0..12.
    let (mut low, mut high) = (offset, offset + walk.run);
    for axis in &walk.axes {
        let reach = (axis.len - 1) * stride(axis);
        low += reach.min(0);
        high += reach.max(0);
    }
    low >= 0 && high + SLACK as i64 <= buffer.len() as i64
}

/// An [`Axis`] that has been checked against a buffer, in the machine's own integers.
#[derive(Clone, Copy)]
struct Loop {
    len: usize,
    src: isize,
    dst: isize,
}

impl From<Axis> for Loop {
    fn from(axis: Axis) -> Self {
        Self { len: axis.len as usize, src: axis.src as isize, dst: axis.dst as isize }
    }
}

impl Loop {
    /// Both addresses at each index.
    #[inline(always)]
    fn places(self, src: *const u8, dst: *mut u8) -> LoopPlaces {
        LoopPlaces { rest: self, src, dst }
    }

    /// Visits both addresses of each block of `side` indices, which the loop must have room for. The
    /// last moves back to overlap the one before. `strides` are a block's, as constants where they can be.
    #[inline(always)]
    fn each_block(
        self,
        side: usize,
        strides: [isize; 2],
        src: *const u8,
        dst: *mut u8,
        mut visit: impl FnMut(*const u8, *mut u8),
    ) {
        let whole = Loop { len: self.len / side, src: strides[0], dst: strides[1] };
        let (mut blocks, mut has_more) = (whole.places(src, dst), !self.len.is_multiple_of(side));
        // One loop serves both, so that its body is compiled once.
        loop {
            for (src, dst) in blocks {
                visit(src, dst);
            }
            if !std::mem::take(&mut has_more) {
                return;
            }
            let (src, dst) = self.at(self.len - side, src, dst);
            blocks = Loop { len: 1, ..whole }.places(src, dst);
        }
    }

    /// Both addresses at one index.
    #[inline(always)]
    fn at(self, index: usize, src: *const u8, dst: *mut u8) -> (*const u8, *mut u8) {
        let index = index as isize;
        (src.wrapping_offset(index * self.src), dst.wrapping_offset(index * self.dst))
    }
}

struct LoopPlaces {
    rest: Loop,
    src: *const u8,
    dst: *mut u8,
}

impl Iterator for LoopPlaces {
    type Item = (*const u8, *mut u8);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.rest.len = self.rest.len.checked_sub(1)?;
        let places = (self.src, self.dst);
        (self.src, self.dst) = self.rest.at(1, self.src, self.dst);
        Some(places)
    }
}

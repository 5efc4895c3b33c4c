//! Picks the loop that runs a walk inside the window.

use super::shuffle::{Shuffle, Shuffles};
use super::walk::Walk;

/// Bytes in a SIMD vector.
pub const VECTOR: i64 = 16;

/// A kernel, with what it needs beside the walk.
#[derive(Debug, PartialEq, Eq)]
pub enum Kernel<'a> {
    /// Copies run by run.
    Copy,
    /// The innermost loop repeats one element over `bytes`.
    Fill { bytes: i64 },
    /// The innermost loop is contiguous in the destination, and the next one in the source.
    Transpose,
    /// Gathers several short runs into each vector.
    Shuffle(Shuffle<'a>),
}

/// A walk and a kernel that suits it. Only [`choose`] makes one, which the kernels' safety rests on.
pub struct Chosen<'a>(&'a Walk, Kernel<'a>);

impl<'a> Chosen<'a> {
    pub fn parts(&self) -> (&'a Walk, &Kernel<'a>) {
        (self.0, &self.1)
    }
}

/// Chooses the kernel for `walk`, and puts its loops in the order that the kernel wants.
/// Without `shuffles`, it chooses neither that kernel nor the transpose.
pub fn choose<'a>(walk: &'a mut Walk, shuffles: Option<&'a mut Shuffles>) -> Chosen<'a> {
    let kernel = kernel(walk, shuffles);
    Chosen(walk, kernel)
}

fn kernel<'a>(walk: &mut Walk, shuffles: Option<&'a mut Shuffles>) -> Kernel<'a> {
    let lane = matches!(walk.run, 1 | 2 | 4 | 8);
    let fill = walk.repeated_bytes().filter(|_| lane);
    if let Some(shuffles) = shuffles
        && fill.is_none_or(|bytes| bytes < VECTOR / 2)
    {
        if lane && order_for_transpose(walk) {
            return Kernel::Transpose;
        }
        if let Some(shuffle) = shuffles.plan(walk) {
            return Kernel::Shuffle(shuffle);
        }
    }
    if let Some(bytes) = fill {
        return Kernel::Fill { bytes };
    }
    // Starting a loop costs as much as a few runs, so a very short one goes outside.
    if walk.axis(0).len < 4 && walk.axis(1).len > walk.axis(0).len {
        walk.axes.swap(0, 1);
    }
    Kernel::Copy
}

/// Finds two loops that hold a square of one vector a side, or over half of one across, and makes them the innermost.
fn order_for_transpose(walk: &mut Walk) -> bool {
    let (run, along) = (walk.run, walk.axis(0));
    if along.dst != run || along.src.abs() <= run || along.len * run < VECTOR {
        return false;
    }
    let Some(depth) = walk.axes.iter().position(|axis| axis.src == run && axis.len * run > VECTOR / 2) else {
        return false;
    };
    walk.axes.swap(1, depth);
    true
}

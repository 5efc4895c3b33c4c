//! Picks the loop that runs a walk inside the window.

use super::shuffle::{self, Shuffle};
use super::walk::{Axis, Walk};

/// Bytes in a SIMD vector.
pub const VECTOR: i64 = 16;

/// A kernel, with what it needs beside the walk.
#[derive(Debug, PartialEq, Eq)]
pub enum Kernel {
    /// Copies run by run.
    Copy,
    /// The innermost loop repeats one element over `bytes`.
    Fill { bytes: i64 },
    /// The innermost loop is contiguous in the destination, and the next one in the source.
    Transpose,
    /// Gathers several short runs into each vector.
    Shuffle(Shuffle),
}

/// Chooses the kernel for `walk`, and puts its loops in the order that the kernel wants.
pub fn choose(walk: &mut Walk, vectors: bool) -> Kernel {
    let lane = matches!(walk.run, 1 | 2 | 4 | 8);
    let fill = walk.repeated_bytes().filter(|_| lane);
    if vectors && fill.is_none_or(|bytes| bytes < VECTOR / 2) {
        if lane && order_for_transpose(walk) {
            return Kernel::Transpose;
        }
        if let Some(shuffle) = shuffle::plan(walk) {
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

/// Finds two loops that hold a square of one vector a side, and makes them the innermost.
fn order_for_transpose(walk: &mut Walk) -> bool {
    let (run, along) = (walk.run, walk.axis(0));
    let fills_vector = |axis: &Axis| axis.len * run >= VECTOR;
    if along.dst != run || along.src.abs() <= run || !fills_vector(&along) {
        return false;
    }
    let Some(depth) = walk.axes.iter().position(|axis| axis.src.abs() == run && fills_vector(axis)) else {
        return false;
    };
    walk.axes.swap(1, depth);
    let across = &mut walk.axes[1];
    if across.src < 0 {
        // Vectors load forwards, so walk this loop from its other end.
        walk.src += (across.len - 1) * across.src;
        walk.dst += (across.len - 1) * across.dst;
        (across.src, across.dst) = (-across.src, -across.dst);
    }
    true
}

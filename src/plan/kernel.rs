//! Picks the loop that runs a walk inside the window.

use super::shuffle::{Shuffle, Shuffles};
use super::walk::{Axis, Walk};

/// Bytes in a SIMD vector.
pub const VECTOR: i64 = 16;

/// A kernel, with what it needs beside the walk.
#[derive(Debug, PartialEq, Eq)]
pub enum Kernel<'a> {
    /// Copies run by run.
    Copy,
    /// The innermost loop repeats one element over `bytes`.
    Fill { bytes: i64 },
    /// The innermost loop keeps every second element.
    Halve,
    /// The innermost loop is contiguous in the destination, and the next one in the source.
    Transpose,
    /// As `Transpose`, but the next loop is three or four channels of pixels that are small enough
    /// for one load to hold four bytes of each channel.
    Split,
    /// The reverse: the innermost loop is three or four channels, and the next writes pixel after pixel.
    Merge,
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
/// Without `shuffles`, it only copies and fills.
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
        let Axis { len, src, dst } = walk.axis(0);
        if lane && (src, dst) == (2 * walk.run, walk.run) && len * dst >= 2 * VECTOR {
            return Kernel::Halve;
        }
        if lane && let Some(kernel) = order_for_squares(walk) {
            return kernel;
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

/// Finds a loop that makes a square with the innermost, or over half of one, and puts it next.
fn order_for_squares(walk: &mut Walk) -> Option<Kernel<'static>> {
    let (run, along) = (walk.run, walk.axis(0));
    if along.dst != run || along.src.abs() <= run {
        return None;
    }
    let (depth, kernel) =
        (1..walk.axes.len()).find_map(|depth| Some((depth, square_kernel(run, along, walk.axes[depth])?)))?;
    walk.axes.swap(1, depth);
    Some(kernel)
}

fn square_kernel(run: i64, along: Axis, across: Axis) -> Option<Kernel<'static>> {
    let are_channels = |axis: Axis| matches!(axis.len, 3 | 4);
    if along.len * run < VECTOR {
        let writes_pixels = across.src == run && across.dst == along.len * run && across.len * run >= VECTOR;
        (are_channels(along) && writes_pixels).then_some(Kernel::Merge)
    } else if across.src == run && across.len * run > VECTOR / 2 {
        Some(Kernel::Transpose)
    } else {
        let load = || (4 / run - 1) * along.src.abs() + (across.len - 1) * across.src.abs() + run;
        (run <= 2 && are_channels(across) && load() <= VECTOR).then_some(Kernel::Split)
    }
}

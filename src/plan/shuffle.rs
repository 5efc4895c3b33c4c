//! Compiles a walk of short runs into swizzle tables.
//!
//! Such a walk repeats a small pattern. Taking one of three channels of bytes repeats every 16
//! pixels, which are one vector of the destination, and three loads:
//!
//! ```text
//! source    R0 G0 B0 R1 G1 B1 R2 G2 B2 R3 G3 B3 R4 G4 B4 R5 | G5 B5 R6 ..
//! load  0    0  3  6  9 12 15  -  -  -  -  -  -  -  -  -  -
//! load 18    -  -  -  -  -  -  0  3  6  9 12 15  -  -  -  -
//! load 36    -  -  -  -  -  -  -  -  -  -  -  -  0  3  6  9
//! vector    R0 R1 R2 R3 R4 R5 R6 R7 R8 R9 ..
//! ```
//!
//! Nothing here knows about channels. Mirrors, steps and narrow transposes come out the same way.

use super::kernel::VECTOR;
use super::walk::{Axis, Walk, for_each_offset};

/// The most loads that one [`Step`] combines.
pub const MAX_LOADS: usize = 4;
/// A table entry that selects no byte.
pub const NO_BYTE: u8 = 0x80;
/// The most destination bytes in a pattern.
const MAX_PATTERN: i64 = 256;
/// The most patterns that are kept.
const MAX_KEPT: usize = 16;
/// A pattern must repeat this often to pay for building its tables.
const MIN_REPEATS: i64 = 16;
/// One load for this many bytes is faster than two for a whole vector.
const MIN_SPILLING_BYTES: i64 = 10;

/// Writes one vector of the pattern.
#[derive(Debug, PartialEq, Eq)]
pub struct Step {
    /// Bytes from the start of the pattern.
    pub dst: i32,
    /// How many of `offsets` and `tables` are used.
    pub loads: usize,
    /// Where each load starts, in bytes from the pattern's source. Each starts at a byte it needs.
    pub offsets: [i32; MAX_LOADS],
    /// For each load, which of its bytes goes to each lane.
    pub tables: [[u8; 16]; MAX_LOADS],
    /// 0xff in the lanes that keep what the destination holds.
    pub keep: [u8; 16],
}

/// A pattern that covers the loops inside `depth`, and `group` indices of the loop at `depth`.
#[derive(Debug, PartialEq, Eq)]
pub struct Shuffle<'a> {
    pub depth: usize,
    pub group: i64,
    /// Whether it is one step, whose unused lanes all belong to the next repeat.
    pub spills: bool,
    pub steps: &'a [Step],
}

/// The last few patterns, with their steps. Each tile meets the same ones again, and so does the next call.
pub struct Shuffles(Vec<Compiled>);

struct Compiled {
    run: i64,
    axes: Vec<Axis>,
    /// None if copying run by run would be as fast.
    steps: Vec<Step>,
}

impl Shuffles {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// The pattern for `walk`, unless copying run by run would be as fast.
    pub fn plan(&mut self, walk: &Walk) -> Option<Shuffle<'_>> {
        let runs = walk.runs();
        if runs < 16 * MIN_REPEATS || walk.axis(0).dst > VECTOR / 2 {
            return None;
        }
        // Short loops go into the pattern, so that the kernel's own loop is a long one.
        let (mut depth, mut extent) = (0, walk.run);
        while let [axis, _, ..] = walk.outer(depth) {
            let grown = extent + (axis.len - 1) * axis.dst;
            if grown > MAX_PATTERN {
                break;
            }
            (depth, extent) = (depth + 1, grown);
        }
        let along = walk.axis(depth);
        let mut pattern = Walk::over(0, 0, walk.run, &walk.axes[..depth]);
        let in_one_load = (VECTOR - pattern.reach() + along.src.abs()) / along.src.abs().max(1);
        let in_one_step = in_one_load.min(VECTOR / along.dst);
        let gapless = extent == along.dst && extent == pattern.runs() * walk.run;
        let spills = gapless && in_one_step * extent >= MIN_SPILLING_BYTES;
        // Otherwise, enough indices to end on a whole vector, so that no store overlaps the next.
        let in_whole_vectors = if along.dst < VECTOR { VECTOR >> along.dst.trailing_zeros() } else { 1 };
        let group = if spills { in_one_step } else { in_whole_vectors };
        pattern.axes.push(Axis { len: group, ..along });
        if along.len < group || runs < MIN_REPEATS * pattern.runs() {
            return None;
        }

        let known =
            self.0.iter().position(|known| known.run == walk.run && known.axes[..] == pattern.axes[..]);
        let index = known.unwrap_or_else(|| {
            if self.0.len() == MAX_KEPT {
                self.0.remove(0);
            }
            self.0.push(Compiled { run: walk.run, axes: pattern.axes.to_vec(), steps: compile(&pattern) });
            self.0.len() - 1
        });
        let steps = &self.0[index].steps[..];
        (!steps.is_empty()).then_some(Shuffle { depth, group, spills, steps })
    }
}

fn compile(pattern: &Walk) -> Vec<Step> {
    let mut sources = [None; MAX_PATTERN as usize];
    for_each_offset(&pattern.axes, 0, 0, &mut |src, dst| {
        for byte in 0..pattern.run {
            sources[(dst + byte) as usize] = Some((src + byte) as i32);
        }
    });
    let mut steps = Vec::new();
    for (vector, lanes) in sources.chunks_exact_mut(16).enumerate() {
        while let Some(step) = take_step(lanes, 16 * vector as i32) {
            steps.push(step);
        }
    }
    // In half cycles: a load with its swizzle, a store, and a run of one piece or two.
    let shuffled: usize = steps.iter().map(|step| 2 * step.loads + 1 + usize::from(step.blends())).sum();
    if shuffled as i64 >= pattern.runs() * if pattern.run.count_ones() == 1 { 3 } else { 5 } {
        steps.clear();
    }
    steps
}

/// Serves as many of the lanes as one step can, and takes them off the list.
fn take_step(lanes: &mut [Option<i32>], dst: i32) -> Option<Step> {
    let mut step =
        Step { dst, loads: 0, offsets: [0; MAX_LOADS], tables: [[NO_BYTE; 16]; MAX_LOADS], keep: [0xff; 16] };
    while step.loads < MAX_LOADS
        && let Some(&first) = lanes.iter().flatten().min()
    {
        step.offsets[step.loads] = first;
        for (lane, source) in lanes.iter_mut().enumerate() {
            if let Some(offset) = source.take_if(|offset| *offset - first < 16) {
                step.tables[step.loads][lane] = (offset - first) as u8;
                step.keep[lane] = 0;
            }
        }
        step.loads += 1;
    }
    (step.loads > 0).then_some(step)
}

impl Step {
    /// Whether some lanes belong to another move or step.
    pub fn blends(&self) -> bool {
        self.keep != [0; 16]
    }
}

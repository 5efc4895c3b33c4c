//! Every kernel that moves bytes, beside a plain loop, on more layouts of pixels than the ops make.

use super::{SLACK, run};
use crate::plan::kernel::{Kernel, choose};
use crate::plan::shuffle::Shuffles;
use crate::plan::walk::{Axis, Walk, for_each_offset};
use fastrand::Rng;
use std::collections::HashSet;

/// The strides of a box of `[channels, pixels, rows]`, planar or not and perhaps with gaps, and its bytes.
fn layout(random: &mut Rng, sizes: [i64; 3], width: i64) -> ([i64; 3], i64) {
    let (mut strides, mut bytes) = ([0; 3], width);
    for axis in if random.bool() { [0, 1, 2] } else { [1, 2, 0] } {
        strides[axis] = bytes;
        bytes *= sizes[axis] + i64::from(random.u8(..4) == 0);
    }
    (strides, bytes)
}

/// A walk from one box to another just after it, and the bytes of both.
fn pixel_walk(random: &mut Rng) -> (Walk, i64) {
    // A power of two of channels has a transpose go in bands.
    let channels = if random.u8(..40) == 0 { 32 << random.u8(..4) } else { random.i64(1..=5) };
    let (sizes, width) = ([channels, random.i64(1..=200), random.i64(1..=3)], 1 << random.u8(..4));
    let ((from, source_bytes), (to, bytes)) = (layout(random, sizes, width), layout(random, sizes, width));
    let mut axes = [0, 1, 2].map(|axis| Axis {
        len: sizes[axis],
        src: from[axis] * [1, 1, 1, 1, -1, 0][random.usize(..6)],
        dst: to[axis],
    });
    axes.sort_by_key(|axis| axis.dst);
    let src = axes.iter().map(|axis| (1 - axis.len) * axis.src.min(0)).sum();
    (Walk::over(src, source_bytes, width, &axes), source_bytes + bytes)
}

#[test]
fn kernels_write_their_runs_and_nothing_else() {
    let (mut random, mut shuffles, mut seen) = (Rng::with_seed(1), Shuffles::new(), HashSet::new());
    for _ in 0..10_000 {
        let (mut walk, bytes) = pixel_walk(&mut random);
        let mut buffer = vec![0; bytes as usize + SLACK];
        random.fill(&mut buffer);
        let mut expected = buffer.clone();
        for_each_offset(&walk.axes, walk.src, walk.dst, &mut |src, dst| {
            expected.copy_within(src as usize..(src + walk.run) as usize, dst as usize);
        });
        let chosen = choose(&mut walk, Some(&mut shuffles));
        run(&mut buffer, &chosen);
        assert!(buffer == expected, "{:?}", chosen.parts());
        seen.insert(match chosen.parts().1 {
            Kernel::Shuffle(plan) => format!("Shuffle {}", plan.spills),
            Kernel::Fill { .. } => "Fill".into(),
            kernel => format!("{kernel:?}"),
        });
    }
    assert_eq!(seen.len(), 8, "every kernel, and a shuffle that spills: {seen:?}");
}

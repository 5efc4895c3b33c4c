//! The plans themselves: each rule where it fires, and where it just fails to.

use super::gather::{Gather, gather};
use super::kernel::{Kernel, choose};
use super::ragged::{self, Ragged};
use super::route::{Route, route};
use super::shuffle::{NO_BYTE, Shuffles};
use super::stage::{pays, stage};
use super::strips::Strips;
use super::taps::Taps;
use super::walk::{Axis, Walk};
use super::{Tuning, cost};
use crate::moves::{Direction, Moves, RaggedMove, Spread};
use crate::ops::{Pad, PadMode, PadOptions, View};
use crate::{DType, Extent, Filter, Layout, Op, Sampling, Scalar};

const BYTES: DType = DType::Uint8;
const FLOATS: DType = DType::Float32;

fn slice(dtype: DType, shape: &[i64], index: &str) -> View {
    View::slice(Layout::new(dtype, shape).unwrap(), index, false).unwrap()
}

fn transpose(dtype: DType, shape: &[i64], axes: &[i64]) -> View {
    View::transpose(Layout::new(dtype, shape).unwrap(), Some(axes)).unwrap()
}

fn pad(shape: &[i64], pads: &[[i64; 2]], mode: PadMode, value: i64) -> Pad {
    let options = PadOptions { mode, value: Scalar::Int(value), axes: None };
    Pad::new(Layout::new(FLOATS, shape).unwrap(), pads, &options).unwrap()
}

fn with_result<T>(op: &impl Op, inspect: impl Fn(Layout) -> T) -> T {
    let mut found = None;
    op.results(&mut |result| {
        found = Some(inspect(result));
        Ok(())
    })
    .unwrap();
    found.unwrap()
}

/// Every move of an op, over its whole result.
fn walks(op: &(impl Op + Moves)) -> Vec<Walk> {
    with_result(op, |result| {
        let (whole, mut walks) = (result.whole(), Vec::new());
        op.moves(&whole, &mut |mv| {
            let mut walk = Walk::new(0, 0, 0);
            walks.extend(walk.clip(mv, &whole, result.dtype().width() as i64).then_some(walk));
        });
        walks
    })
}

/// Loops are `[len, src, dst]`, innermost first.
fn walk(src: i64, dst: i64, run: i64, loops: &[[i64; 3]]) -> Walk {
    Walk { src, dst, run, axes: loops.iter().map(|&[len, src, dst]| Axis { len, src, dst }).collect() }
}

#[test]
fn axes_fold_only_where_both_sides_are_contiguous() {
    let image = |index| walks(&slice(BYTES, &[4, 6, 3], index)).remove(0);
    // Untouched, or cropped in rows: one run.
    assert_eq!(image(""), walk(0, 0, 72, &[]));
    assert_eq!(image("None, 1:3, ..., None"), walk(18, 0, 36, &[]));
    // Cropped in columns: a run for each row.
    assert_eq!(image(":, 1:"), walk(3, 0, 15, &[[4, 18, 15]]));
    // Rows and columns fold into one loop over pixels, forwards or backwards.
    assert_eq!(image("..., :2"), walk(0, 0, 2, &[[24, 3, 2]]));
    assert_eq!(image("::-1, ::-1"), walk(69, 0, 3, &[[24, -3, 3]]));
    assert_eq!(image(":, ::2"), walk(0, 0, 3, &[[12, 6, 3]]));
    // One direction each, or a step that doesn't divide the row: they don't.
    assert_eq!(image(":, ::-1"), walk(15, 0, 3, &[[6, -3, 3], [4, 18, 18]]));
    assert_eq!(image(":, ::4"), walk(0, 0, 3, &[[2, 12, 3], [4, 18, 6]]));
}

#[test]
fn a_pad_is_its_interior_and_two_borders_an_axis() {
    let expected = [
        walk(0, 20, 8, &[[2, 8, 16]]),
        walk(24, 16, 4, &[[2, 16, 16]]),
        walk(20, 28, 4, &[[2, 16, 16]]),
        walk(32, 0, 16, &[]),
        walk(16, 48, 16, &[]),
    ];
    assert_eq!(walks(&pad(&[2, 2], &[[1, 1], [1, 1]], PadMode::Reflect, 0)), expected);
    assert_eq!(walks(&pad(&[3; 8], &[[1, 1]; 8], PadMode::Edge, 0)).len(), 17);
    // Three elements double to a million in 19 moves.
    assert_eq!(walks(&pad(&[3], &[[0, 1_000_000]], PadMode::Wrap, 0)).len(), 1 + 19);
}

#[test]
fn staging_carries_small_gaps_and_skips_large_ones() {
    let staged = |op: View| {
        let (original, mut carry) = (walks(&op).remove(0), Walk::new(0, 0, 0));
        let mut rebased = original.clone();
        let bytes = stage(&mut rebased, &mut carry);
        (pays(&original, &carry), bytes, carry, rebased)
    };
    let drop_alpha = staged(slice(BYTES, &[100, 4], ":, :3"));
    assert_eq!(drop_alpha, (true, 399, walk(0, 0, 399, &[]), walk(0, 0, 3, &[[100, 4, 3]])));
    let column = staged(slice(FLOATS, &[100, 85], ":, 4"));
    assert_eq!(column, (false, 400, walk(16, 0, 4, &[[100, 340, 4]]), walk(0, 0, 4, &[[100, 4, 4]])));
    // Rows are packed, and read forwards whichever way the walk goes.
    let flipped = staged(slice(BYTES, &[10, 5000], "::-1, 99::-1"));
    assert_eq!(
        flipped,
        (true, 1000, walk(0, 0, 100, &[[10, 5000, 100]]), walk(999, 0, 1, &[[100, -1, 1], [10, -100, 100]]))
    );
    // A row keeps room for the gap after its last element, so that the next one continues it.
    let halved = staged(slice(FLOATS, &[10, 1000], "::2, ::2"));
    assert_eq!(
        (halved.2, halved.3),
        (walk(0, 0, 3996, &[[5, 8000, 4000]]), walk(0, 0, 4, &[[500, 8, 4], [5, 4000, 2000]]))
    );
    assert_eq!(staged(transpose(FLOATS, &[30, 20], &[1, 0])).2, walk(0, 0, 2400, &[]));
    // Rows that a transpose reads down are 17 cache lines apart, not 16.
    let mut carry = Walk::new(0, 0, 0);
    stage(&mut walk(0, 0, 4, &[[30, 8192, 4], [256, 4, 120]]), &mut carry);
    assert_eq!(carry, walk(0, 0, 1024, &[[30, 8192, 1088]]));
    assert!(!staged(slice(BYTES, &[10, 5000], ":, 10:")).0, "long runs go straight to their place");
}

#[test]
fn the_host_loops_over_many_short_runs() {
    for (run, runs, loops) in
        [(4, 9, true), (3, 3, true), (4, 2, false), (51, 9, true), (128, 9, true), (256, 9, false)]
    {
        assert_eq!(cost::loops(run, runs), loops, "{runs} runs of {run}");
    }
}

#[test]
fn a_list_moves_as_one_unless_its_items_have_many_long_runs() {
    assert!(cost::joins(1000, 549) && cost::joins(8, 1 << 20));
    assert!(!cost::joins(9, 550));
}

fn route_of(op: &(impl Op + Moves), zeroed: bool) -> Route {
    with_result(op, |result| {
        route(op, &result.whole(), result.dtype().width() as i64, zeroed, Tuning::DEFAULT)
    })
}

#[test]
fn long_runs_and_sparse_reads_skip_the_window() {
    assert_eq!(route_of(&slice(FLOATS, &[1, 128, 50_257], ":, -1"), true), Route::Direct);
    assert_eq!(route_of(&slice(FLOATS, &[25_200, 85], ":, 4"), true), Route::Direct);
    assert_eq!(route_of(&pad(&[480_000], &[[200, 200]], PadMode::Reflect, 0), true), Route::Direct);
    assert_eq!(
        route_of(&pad(&[40, 4000], &[[0, 0], [900, 900]], PadMode::Constant, 7), false),
        Route::Direct
    );
    // Zeros cost nothing in a new result, and a second transfer a row in `out`.
    let rows = pad(&[64, 200], &[[0, 0], [100, 100]], PadMode::Constant, 0);
    assert_eq!([route_of(&rows, true), route_of(&rows, false)], [Route::Direct, Route::OneTile]);
    // Far from the core, rows of under 2 KB are faster by way of the window.
    let crop = |rows, kept| route_of(&slice(FLOATS, &[rows, 600], &format!(":, :{kept}")), true);
    assert_eq!([crop(1000, 500), crop(2000, 512)], [Route::Direct, Route::Direct]);
    assert_eq!(crop(2000, 500), Route::Tiles(vec![65, 500]));
    // So are long rows with borders of many short runs.
    assert_eq!(route_of(&pad(&[30, 750], &[[0, 0], [24, 24]], PadMode::Reflect, 0), true), Route::OneTile);
    assert_eq!(route_of(&pad(&[30, 750], &[[0, 0], [8, 8]], PadMode::Reflect, 0), true), Route::Direct);
    // Up to a KB, nothing is priced.
    assert_eq!(route_of(&slice(BYTES, &[1024], ""), true), Route::OneTile);
    assert_eq!(route_of(&slice(BYTES, &[1025], ""), true), Route::Direct);
}

#[test]
fn tiles_are_ranges_of_the_result_unless_it_is_transposed() {
    let tiles = |op: View| route_of(&op, true);
    assert_eq!(tiles(slice(BYTES, &[720, 1280, 3], "..., ::-1")), Route::Tiles(vec![33, 1280, 3]));
    assert_eq!(tiles(slice(BYTES, &[100, 100, 3], "..., ::-1")), Route::OneTile);
    assert_eq!(tiles(transpose(FLOATS, &[640, 640, 3], &[2, 0, 1])), Route::Tiles(vec![3, 17, 640]));
    // Both sides need long runs, so this one is larger.
    assert_eq!(tiles(transpose(FLOATS, &[4096, 4096], &[1, 0])), Route::Tiles(vec![256, 512]));
    // So is one that has whole rows of one side, unless they are so few that the other's runs are long.
    assert_eq!(tiles(transpose(FLOATS, &[84, 8400], &[1, 0])), Route::Tiles(vec![1400, 84]));
    assert_eq!(tiles(transpose(FLOATS, &[8400, 84], &[1, 0])), Route::Tiles(vec![84, 1400]));
    assert_eq!(tiles(transpose(FLOATS, &[8, 8192], &[1, 0])), Route::Tiles(vec![4096, 8]));
}

/// The kernel's name, and for a shuffle its group and the loads of each step.
fn kernel(mut walk: Walk, vectors: bool) -> String {
    let mut shuffles = Shuffles::new();
    match choose(&mut walk, vectors.then_some(&mut shuffles)).parts().1 {
        Kernel::Shuffle(plan) => {
            format!("{} by {:?}", plan.group, plan.steps.iter().map(|step| step.loads).collect::<Vec<_>>())
        }
        other => format!("{other:?}"),
    }
}

#[test]
fn kernels_follow_from_the_runs() {
    let cases = [
        // One load and a store that spills, unless that would write under 10 bytes.
        (slice(BYTES, &[999, 4], ":, :3"), "4 by [1]"),
        (slice(BYTES, &[999, 3], ":, ::-1"), "5 by [1]"),
        (slice(BYTES, &[999, 5], ":, :3"), "16 by [2, 2, 2]"),
        (slice(DType::Int16, &[999, 3], ":, 0"), "8 by [3]"),
        (slice(FLOATS, &[999], "::-1"), "4 by [1]"),
        (slice(DType::Int16, &[999, 2], ":, 0"), "Halve"),
        (transpose(BYTES, &[999, 2], &[1, 0]), "Halve"),
        (transpose(BYTES, &[999, 3], &[1, 0]), "Split"),
        (transpose(DType::Int16, &[999, 4], &[1, 0]), "Split"),
        (transpose(BYTES, &[4, 999], &[1, 0]), "Merge"),
        (transpose(FLOATS, &[3, 4], &[1, 0]), "Merge"),
        // More than four loads take a second step on the same vector.
        (transpose(BYTES, &[999, 8], &[1, 0]), "16 by [4, 4]"),
        // Over half a vector across is worth a square.
        (transpose(BYTES, &[999, 9], &[1, 0]), "Transpose"),
        (transpose(FLOATS, &[4, 3], &[1, 0]), "Transpose"),
        (transpose(FLOATS, &[3, 3], &[1, 0]), "Copy"),
        // Too few runs to pay for tables, too long to share a vector, or too far apart.
        (slice(BYTES, &[255, 4], ":, :3"), "Copy"),
        (slice(BYTES, &[256, 4], ":, :3"), "4 by [1]"),
        (slice(BYTES, &[999, 10], ":, :9"), "Copy"),
        (slice(DType::Float64, &[9999], "::3"), "2 by [2]"),
        (slice(BYTES, &[999, 17], ":, :3"), "16 by [4, 2, 4, 2, 4, 2]"),
    ];
    for (op, expected) in cases {
        assert_eq!(kernel(walks(&op).remove(0), true), expected, "{op:?}");
    }
    assert_eq!(kernel(walks(&slice(BYTES, &[999, 4], ":, :3")).remove(0), false), "Copy");
    assert_eq!(kernel(walk(0, 0, 4, &[[2, 0, 4], [999, 0, 12]]), true), "Fill { bytes: 8 }");
    assert_eq!(kernel(walk(0, 0, 1, &[[2, 0, 1], [999, 0, 4]]), true), "4 by [1]");
    assert_eq!(kernel(walk(0, 0, 12, &[[99, 0, 12]]), true), "Copy");
}

#[test]
fn a_shuffle_keeps_the_lanes_that_are_not_its_own() {
    let (mut shuffles, n) = (Shuffles::new(), NO_BYTE);
    let add_alpha = walk(0, 0, 3, &[[999, 3, 4]]);
    let step = &shuffles.plan(&add_alpha).unwrap().steps[0];
    assert_eq!(step.tables[0], [0, 1, 2, n, 3, 4, 5, n, 6, 7, 8, n, 9, 10, 11, n]);
    assert_eq!(step.keep, [[0, 0, 0, 0xff]; 4].as_flattened());
}

#[test]
fn a_short_inner_loop_goes_outside() {
    for (inner, swapped) in [(3, true), (4, false)] {
        let mut walk = walk(0, 0, 32, &[[inner, 64, 32], [50, 1000, 500]]);
        assert_eq!(choose(&mut walk, None).parts().0.axis(0).len == 50, swapped);
    }
}

#[test]
fn a_gather_table_follows_echoes_and_fills() {
    let table = |op: Pad| with_result(&op, |result| gather(&op, result));
    assert_eq!(
        table(pad(&[3], &[[2, 1]], PadMode::Reflect, 0)),
        Gather { fill: 0, offsets: vec![16, 12, 8, 12, 16, 12] }
    );
    assert_eq!(
        table(pad(&[2], &[[1, 0]], PadMode::Constant, 1)),
        Gather { fill: 0x3f80_0000, offsets: vec![0, 8, 12] }
    );
}

#[test]
fn packs_go_by_rectangles_by_sequences_or_directly() {
    use ragged::Route::{Direct, Tiles};
    let first = |lengths: &[u32], order: Option<&[u32]>, row, spread| {
        let mv = RaggedMove { lengths, order, row, spread, direction: Direction::Pack };
        let stretch = Ragged::new(mv, 4, false, Tuning::DEFAULT).next().unwrap();
        (stretch.steps.end, stretch.route)
    };
    let (batch_first, time_first) = (Spread::BatchFirst { steps: 100 }, Spread::TimeFirst { steps: 100 });
    let swapped: Vec<u32> = (0..32).map(|rank| rank ^ 1).collect();
    assert_eq!(first(&[100; 32], None, 1, batch_first), (100, Tiles { ranks: 32, rectangle: true }));
    assert_eq!(
        first(&[100; 32], Some(&swapped), 1, batch_first),
        (100, Tiles { ranks: 32, rectangle: true })
    );
    assert_eq!(first(&[100; 32], Some(&swapped), 16, time_first), (64, Tiles { ranks: 32, rectangle: true }));
    // A tile that has only some steps, padding that isn't read, or separate buffers: one by one.
    assert_eq!(first(&[100; 32], None, 16, batch_first), (64, Tiles { ranks: 32, rectangle: false }));
    assert_eq!(first(&[80; 32], None, 1, batch_first), (80, Tiles { ranks: 32, rectangle: false }));
    assert_eq!(first(&[100; 32], None, 1, Spread::List), (100, Tiles { ranks: 32, rectangle: false }));
    // A little padding is carried along: up to an eighth of what is read.
    assert_eq!(first(&[89; 32], None, 1, batch_first).1, Tiles { ranks: 32, rectangle: true });
    assert_eq!(first(&[88; 32], None, 1, batch_first).1, Tiles { ranks: 32, rectangle: false });
    // A large batch is cut across, so that each sequence still crosses in one long run.
    assert_eq!(first(&[100; 5000], None, 1, batch_first), (100, Tiles { ranks: 1310, rectangle: true }));
    // Rows go direct once they cost less than the window's copies.
    assert_eq!(first(&[100; 2], None, 150, batch_first).1, Tiles { ranks: 2, rectangle: true });
    assert_eq!(first(&[100; 2], None, 200, batch_first).1, Direct);
    // Long rows, or whole steps that are already in order.
    assert_eq!(first(&[100; 32], None, 256, batch_first).1, Direct);
    assert_eq!(first(&[100; 32], None, 16, time_first).1, Direct);
}

#[test]
fn only_the_pixels_that_show_are_read() {
    let taps = |source, resized, offset, result, antialias| {
        Taps::new(
            Extent { source, resized, offset, result },
            Sampling { filter: Filter::Bilinear, antialias },
        )
    };
    assert_eq!(taps(40, 20, -8, 2, true).skip_unused(), [15, 16, 17, 18, 19, 20]);
    assert_eq!(taps(40, 4, 0, 4, false).skip_unused(), [4, 5, 14, 15, 24, 25, 34, 35]);
    assert_eq!(taps(40, 40, -8, 2, true).skip_unused(), [8, 9]);
}

#[test]
fn a_steep_shrink_gets_narrow_strips() {
    let width = |source, resized, taps_down, rows| {
        let across = Taps::new(Extent { source, resized, offset: 0, result: resized }, Sampling::default());
        Strips::new([across.most_taps(), taps_down], rows, 4, Tuning::DEFAULT).next_width(&across.footprints)
    };
    assert_eq!(width(8192, 8192, 2, 8192), 2048);
    assert_eq!(width(8192, 8192, 32_768, 32_768), 16);
    assert_eq!(width(8192, 8192, 2048, 8192), 127);
    // Across, the source pixels are the limit: 2,048 of them, or four filters' worth.
    assert_eq!(width(8192, 1024, 2, 8192), 255);
    assert_eq!(width(8192, 16, 2, 8192), 7);
}

//! Whether a result goes through the window, and in which tiles.

use super::stage::stage;
use super::walk::Walk;
use super::{Tuning, cost};
use crate::moves::{Move, Moves, Source, Span, Tile};
use crate::shape::PerAxis;

/// A result this small is one tile, since pricing its moves would take longer than running them.
const SMALL_BYTES: i64 = 1024;

/// A tile may be a wide one until its runs are this long on both sides. Longer ones gain nothing.
const WIDE_TILE_RUN: i64 = 4 * cost::LONG_RUN;

/// How many items of a list are priced.
const SAMPLE_ITEMS: usize = 8;

/// How a result gets written.
#[derive(Debug, PartialEq, Eq)]
pub enum Route {
    /// The host copies each move from the input to the result.
    Direct,
    /// Kernels build the whole result in the window.
    OneTile,
    /// Kernels build it in boxes with these sides.
    Tiles(Vec<i64>),
}

/// Prices both routes for the result `whole`, whose elements have `width` bytes.
/// `zeroed` says that it starts as zeros, so that the direct route can skip a fill of them.
pub fn route(work: &dyn Moves, whole: &Tile, width: i64, zeroed: bool, tuning: Tuning) -> Route {
    let bytes = whole.iter().map(|range| range.end).product::<i64>() * width;
    if bytes <= SMALL_BYTES.min(tuning.tile()) {
        return Route::OneTile;
    }
    let mut sample: PerAxis<_> = whole.iter().cloned().collect();
    let mut sample_bytes = bytes;
    if let Some((axis, end)) =
        work.sample(SAMPLE_ITEMS).filter(|&(axis, end)| (1..whole[axis].end).contains(&end))
    {
        sample_bytes = bytes / whole[axis].end * end;
        sample[axis].end = end;
    }
    let (mut direct, mut windowed) = (0, cost::tile(sample_bytes));
    let (mut lead, mut lead_bytes) = (PerAxis::new(), 0);
    let (mut walk, mut carry) = (Walk::new(0, 0, 0), Walk::new(0, 0, 0));
    work.moves(&sample, &mut |mv: Move| {
        if (zeroed && mv.writes_zeros()) || !walk.clip(mv, &sample, width) {
            return;
        }
        let moved = walk.runs() * walk.run;
        direct += match (mv.source, walk.repeated_bytes()) {
            (Source::Input { .. }, _) => cost::direct(&walk, bytes),
            (Source::Fill(_), Some(run)) => cost::border(run, moved / run),
            _ => cost::border(walk.run, walk.runs()),
        };
        if let Source::Input { .. } = mv.source {
            stage(&mut walk, &mut carry);
            let gaps = (carry.runs() * carry.run - moved).max(0);
            windowed += cost::carry(&carry) + cost::waiting(gaps, bytes);
            if moved > lead_bytes {
                lead_bytes = moved;
                lead.clear();
                lead.extend(mv.spans.iter().copied());
            }
        }
    });
    if tuning.direct && direct <= windowed { Route::Direct } else { tiles(whole, &lead, width, tuning) }
}

/// Chooses tiles that give long runs both out of the input and into the result.
///
/// `lead` is the move that reads the most. While it reads in the result's order, a tile is one
/// contiguous range. For a transpose it comes out square.
pub fn tiles(whole: &Tile, lead: &[Span], width: i64, tuning: Tuning) -> Route {
    let mut sides = vec![1; whole.len()];
    let mut bytes = width;
    loop {
        let Some(write_axis) = (0..whole.len()).rfind(|&axis| sides[axis] < whole[axis].end) else {
            return Route::OneTile;
        };
        let write_run = sides[write_axis..].iter().product::<i64>() * width;
        let (read_axis, read_run) =
            reading_edge(lead, &sides).map_or((write_axis, i64::MAX), |(axis, run)| (axis, run * width));
        let axis = if read_run < write_run.min(cost::LONG_RUN) { read_axis } else { write_axis };
        let short_runs = read_run.min(write_run) < WIDE_TILE_RUN.min(bytes);
        let budget = if short_runs { tuning.wide_tile() } else { tuning.tile() };
        let slab = bytes / sides[axis];
        let side = (2 * sides[axis]).min(whole[axis].end).min(budget / slab);
        if side <= sides[axis] {
            break;
        }
        (sides[axis], bytes) = (side, slab * side);
    }
    // Even sides leave no sliver at the end.
    for (side, range) in sides.iter_mut().zip(whole) {
        let count = (range.end as u64).div_ceil(*side as u64);
        *side = (range.end as u64).div_ceil(count) as i64;
    }
    Route::Tiles(sides)
}

/// The axis at which the tile cuts the lead's reading short, and the elements read up to there.
fn reading_edge(lead: &[Span], sides: &[i64]) -> Option<(usize, i64)> {
    let reads = || lead.iter().zip(sides).enumerate().filter(|(_, (span, _))| span.stride != 0);
    let (axis, (edge, _)) = reads()
        .filter(|(_, (span, side))| **side < span.len)
        .min_by_key(|(_, (span, _))| span.stride.abs())?;
    let inner = reads().filter(|(_, (span, _))| span.stride.abs() <= edge.stride.abs());
    Some((axis, inner.map(|(_, (span, side))| span.len.min(*side)).product()))
}

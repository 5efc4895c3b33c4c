//! Cuts a ragged move into stretches of steps, and picks a route for each.

use super::walk::{Axis, Walk};
use super::{Tuning, cost};
use crate::moves::{Direction, RaggedMove, Spread};
use std::ops::Range;

/// The most sequences in a tile, which bounds the table of their places.
const MAX_TILE_RANKS: i64 = 1 << 16;

/// As many sequences as a cache set has room for.
pub const GROUP: i64 = 8;

/// Consecutive steps at which the same sequences are still going.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Band {
    pub steps: Range<i64>,
    /// The batch size: ranks below this are going.
    pub live: i64,
    /// Bytes of the pack before the first step.
    pub packed: i64,
}

/// How one stretch of steps gets written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// The host copies rows between the pack and the sequences.
    Direct,
    /// Through the window, `ranks` sequences at a time. They cross as one rectangle of the padded
    /// tensor, or each by itself.
    Tiles { ranks: i64, rectangle: bool },
}

/// Consecutive steps that share a route.
#[derive(Debug, PartialEq, Eq)]
pub struct Stretch {
    pub steps: Range<i64>,
    /// Ranks below this have something to move or to fill.
    pub ranks: i64,
    pub bands: Vec<Band>,
    pub route: Route,
}

/// A ragged move in bytes. It yields its stretches in order.
pub struct Ragged<'a> {
    mv: RaggedMove<'a>,
    /// Bytes in one step of one sequence.
    pub row: i64,
    /// Bytes between steps, and between sequences that share a buffer, where they are spread.
    pub step_stride: i64,
    pub sequence_stride: i64,
    /// Whether the steps after a sequence's end must be written too.
    pub fills: bool,
    tuning: Tuning,
    /// What is left: its first step and its end, and the batch size and pack offset at the first.
    rest: Band,
}

impl<'a> Ragged<'a> {
    pub fn new(mv: RaggedMove<'a>, width: i64, fills: bool, tuning: Tuning) -> Self {
        let (row, batch) = (mv.row * width, mv.lengths.len() as i64);
        let (step_stride, sequence_stride, padded_steps) = match mv.spread {
            Spread::List => (row, 0, 0),
            Spread::BatchFirst { steps } => (row, steps * row, steps),
            Spread::TimeFirst { steps } => (batch * row, row, steps),
        };
        let rest = Band { steps: 0..padded_steps, live: batch, packed: 0 };
        let mut ragged = Self { mv, row, step_stride, sequence_stride, fills, tuning, rest };
        if !fills {
            ragged.rest.steps.end = ragged.length(0);
        }
        ragged
    }

    pub fn batch(&self) -> i64 {
        self.mv.lengths.len() as i64
    }

    pub fn sorted(&self) -> bool {
        self.mv.order.is_none()
    }

    pub fn time_first(&self) -> bool {
        matches!(self.mv.spread, Spread::TimeFirst { .. })
    }

    /// The place in the batch of the sequence at `rank`.
    pub fn sequence(&self, rank: i64) -> i64 {
        self.mv.order.map_or(rank, |order| order[rank as usize].into())
    }

    pub fn length(&self, rank: i64) -> i64 {
        self.mv.lengths[self.sequence(rank) as usize].into()
    }

    /// The buffer and the offset of one row where the sequences are spread.
    pub fn place(&self, sequence: i64, step: i64) -> (usize, i64) {
        let buffer = if self.mv.spread == Spread::List { sequence as usize } else { 0 };
        (buffer, sequence * self.sequence_stride + step * self.step_stride)
    }

    /// Bytes to skip after each [`GROUP`] of sequences in the window, when they lie batch first with `steps` each.
    ///
    /// A step reads one row of every sequence. At a pitch of 1 KB those share four cache sets, and
    /// each has left the cache before the next step wants the rest of its line.
    pub fn gap(&self, steps: i64) -> i64 {
        if !self.time_first() && self.row < 64 && steps * self.row % 512 == 0 { 64 } else { 0 }
    }

    /// Whether to pack `ranks` sequences by squares of vectors, rather than row by row.
    pub fn by_squares(&self, ranks: i64) -> bool {
        let packs = matches!(self.mv.direction, Direction::Pack);
        packs && self.tuning.vectors && matches!(self.row, 4 | 8) && !self.time_first() && ranks >= 4
    }

    /// Whether neighbouring ranks lie evenly apart in one buffer, so that one walk serves many.
    fn strided(&self) -> bool {
        self.sorted() && self.mv.spread != Spread::List
    }

    /// Visits walks from the spread side to the pack, with their buffer, that cover `ranks` of `band`.
    pub fn walks(&self, band: &Band, ranks: Range<i64>, visit: &mut dyn FnMut(usize, &mut Walk)) {
        let together = if self.strided() { ranks.end - ranks.start } else { 1 };
        let mut rank = ranks.start;
        while rank < ranks.end {
            let (buffer, offset) = self.place(self.sequence(rank), band.steps.start);
            let mut walk = Walk::new(offset, band.packed + rank * self.row, self.row);
            walk.push(Axis { len: together, src: self.sequence_stride, dst: self.row });
            walk.push(Axis {
                len: band.steps.end - band.steps.start,
                src: self.step_stride,
                dst: band.live * self.row,
            });
            visit(buffer, &mut walk);
            rank += together;
        }
    }

    /// Takes the band at the start of what is left, up to step `end` at most.
    fn take_band(&mut self, end: i64) -> Band {
        let Band { steps: Range { start, .. }, live, packed } = self.rest;
        let end = if live > 0 { end.min(self.length(live - 1)) } else { end };
        self.rest.steps.start = end;
        self.rest.packed += (end - start) * live * self.row;
        while self.rest.live > 0 && self.length(self.rest.live - 1) <= end {
            self.rest.live -= 1;
        }
        Band { steps: start..end, live, packed }
    }

    fn direct_cost(&self, band: &Band) -> i64 {
        let ranks = if self.fills { self.batch() } else { band.live };
        let (walks, each) = if self.strided() { (1, ranks) } else { (ranks, 1) };
        // It leaves out `cost::waiting`: in browsers, a large pack of long rows is slower through the window.
        let mut cost = 0;
        self.walks(band, 0..each, &mut |_, walk| cost = cost::carry(walk));
        walks * cost
    }
}

impl Iterator for Ragged<'_> {
    type Item = Stretch;

    fn next(&mut self) -> Option<Stretch> {
        let Range { start, end } = self.rest.steps;
        if start >= end {
            return None;
        }
        let (row, batch) = (self.row, self.batch());
        let ranks = if self.fills { batch } else { self.rest.live };
        // The ranks of an unsorted time-first batch are scattered, so its steps cross whole.
        let whole_steps = self.time_first() && !self.sorted();
        let across = if whole_steps { batch } else { ranks };

        // A tile holds all the sequences if it can, but a long run of each matters more.
        let wide = self.tuning.wide_tile();
        let long_enough = if self.time_first() { 1 } else { cost::LONG_RUN.min(wide / 64) / row };
        let count = (self.tuning.tile() / (across * row)).max(long_enough).clamp(1, end - start);
        let tile_ranks = (wide / (count * row + self.gap(count) / GROUP)).min(MAX_TILE_RANKS).min(across);

        let steps = start..start + count;
        let packed = self.rest.packed;
        let mut bands = Vec::new();
        while self.rest.steps.start < steps.end {
            bands.push(self.take_band(steps.end));
        }

        // A batch-first rectangle is worth its padding only if it is nearly one block.
        let skipped = self.sequence_stride - count * row;
        let one_block =
            self.mv.spread != Spread::List && (skipped == 0 || (!self.fills && skipped <= count * row / 8));
        let rectangle = self.time_first() || (one_block && (self.sorted() || tile_ranks == batch));
        let spread =
            if rectangle { across * count * row } else { ranks * (cost::CALL + cost::run(count * row)) };
        let windowed = spread + cost::tile(self.rest.packed - packed) + 2 * cost::CALL;
        let mut direct = 0;
        let within_budget = |band: &Band| {
            direct += self.direct_cost(band);
            direct <= windowed
        };
        let fits = tile_ranks >= if whole_steps { batch } else { 1 };
        let route = if !fits || (self.tuning.direct && bands.iter().all(within_budget)) {
            Route::Direct
        } else {
            Route::Tiles { ranks: tile_ranks, rectangle }
        };
        Some(Stretch { steps, ranks, bands, route })
    }
}

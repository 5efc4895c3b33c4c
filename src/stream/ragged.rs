//! Packs and unpacks sequences, stretch by stretch.
//!
//! In the window the spread rows lie in the source area and the packed ones in the tile area,
//! whichever way they go. Walks are written for packing, and reversed to unpack.

use super::host::Flow;
use super::{Buffer, SOURCE, Stream, TILE};
use crate::dtype::Element;
use crate::kernels::{Places, RowTable, copy_by_table, pack_by_squares};
use crate::moves::{Direction, RaggedMove, Spread};
use crate::plan::ragged::{Band, GROUP, Ragged, Route, Stretch};
use crate::plan::walk::{Axis, Walk};
use std::ops::Range;

impl Stream<'_> {
    /// Writes all of a pack, or all the sequences out of one. Elements have `width` bytes.
    pub(crate) fn write_ragged(&mut self, mv: RaggedMove, width: usize) {
        if mv.row == 0 {
            return;
        }
        let (packing, fill) = match mv.direction {
            Direction::Pack => (true, 0),
            Direction::Unpack { fill } => (false, fill),
        };
        let fills = !packing && mv.spread != Spread::List && !(fill == 0 && self.zeroed);
        let plan = Ragged::new(mv, width as i64, fills, self.tuning);
        let mut job =
            Job { stream: self, plan, packing, fill, width: width as i64, places: Places::default() };
        while let Some(stretch) = job.plan.next() {
            match stretch.route {
                Route::Direct => stretch.bands.iter().for_each(|band| job.directly(band)),
                Route::Tiles { ranks, rectangle } => {
                    for first in (0..stretch.ranks).step_by(ranks as usize) {
                        job.tile(&stretch, first..(first + ranks).min(stretch.ranks), rectangle);
                    }
                }
            }
        }
    }
}

struct Job<'a, 'b> {
    stream: &'a mut Stream<'b>,
    plan: Ragged<'a>,
    packing: bool,
    fill: Element,
    width: i64,
    /// For each rank of the tile, where its first row lies in the source area.
    places: Places,
}

/// Carries a packing walk, or its reverse. Each end is a tensor's number, or `None` for the window.
fn carry(stream: &mut Stream, packing: bool, from: Option<usize>, to: Option<usize>, walk: &mut Walk) {
    let (from, to) = if packing { (from, to) } else { (to, from) };
    if !packing {
        walk.reverse();
    }
    stream.carry(from.map_or(Buffer::WINDOW, Buffer::input), to.map_or(Buffer::WINDOW, Buffer::result), walk);
}

impl Job<'_, '_> {
    fn directly(&mut self, band: &Band) {
        let Self { stream, plan, .. } = self;
        plan.walks(band, 0..band.live, &mut |buffer, walk| {
            carry(stream, self.packing, Some(buffer), Some(0), walk)
        });
        if plan.fills {
            plan.walks(band, band.live..plan.batch(), &mut |buffer, walk| {
                walk.reverse();
                stream.fill_result(buffer, self.fill, self.width, walk);
            });
        }
    }

    fn tile(&mut self, stretch: &Stretch, ranks: Range<i64>, rectangle: bool) {
        let (plan, row) = (&self.plan, self.plan.row);
        let steps = stretch.steps.end - stretch.steps.start;
        // The source area is a small padded tensor: the batch's own order if that crosses as a
        // rectangle, and otherwise by rank.
        let by_sequence = rectangle && !plan.sorted();
        let columns = if by_sequence { 0..plan.batch() } else { ranks.clone() };
        let count = columns.end - columns.start;
        let (step_stride, column_stride) =
            if plan.time_first() { (count * row, row) } else { (row, steps * row) };
        let gap = plan.gap(steps);
        let place = |column: i64| column * column_stride + column / GROUP * gap;
        let column = |rank| if by_sequence { plan.sequence(rank) } else { rank - ranks.start };
        // Squares read the places four at a time.
        self.places.set(((ranks.end - ranks.start) as usize).next_multiple_of(4), |index| {
            place(column((ranks.start + index as i64).min(ranks.end - 1))) as u32
        });

        let spread = |job: &mut Self| {
            if rectangle {
                job.carry_rectangle(stretch, columns.clone(), step_stride, column_stride, gap);
            } else {
                job.carry_sequences(stretch, ranks.clone());
            }
        };
        if self.packing {
            spread(self);
        } else {
            self.carry_packed(stretch, ranks.clone());
            if rectangle || self.plan.fills {
                self.stream.fill_window(
                    self.fill,
                    self.width,
                    SOURCE,
                    (steps * step_stride).max(place(count)),
                );
            }
        }
        self.move_rows(stretch, &ranks, step_stride);
        if self.packing { self.carry_packed(stretch, ranks) } else { spread(self) }
    }

    /// Runs the kernel between the two areas of the window.
    fn move_rows(&mut self, stretch: &Stretch, ranks: &Range<i64>, step_stride: i64) {
        let mut table = RowTable {
            places: &self.places,
            count: self.places.offsets().len(),
            first: SOURCE as usize,
            step_stride: step_stride as usize,
            steps: (stretch.steps.end - stretch.steps.start) as usize,
            row: self.plan.row as usize,
            packed: TILE as usize,
            gather: self.packing,
        };
        let sizes =
            |band: &Band| (live_ranks(band, ranks) as usize, (band.steps.end - band.steps.start) as usize);
        let (window, mut bands) = (self.stream.window(), stretch.bands.iter().map(sizes));
        if self.plan.by_squares(ranks.end - ranks.start) {
            return pack_by_squares(window, &table, &mut bands);
        }
        for band in bands {
            (table.count, table.steps) = band;
            copy_by_table(window, &table);
            table.first += table.steps * table.step_stride;
            table.packed += table.steps * table.count * table.row;
        }
    }

    fn carry_rectangle(
        &mut self,
        stretch: &Stretch,
        columns: Range<i64>,
        step_stride: i64,
        column_stride: i64,
        gap: i64,
    ) {
        let plan = &self.plan;
        let (count, (_, offset)) =
            (columns.end - columns.start, plan.place(columns.start, stretch.steps.start));
        let group = if gap > 0 { GROUP } else { count };
        let (src, dst) = (group * plan.sequence_stride, group * column_stride + gap);
        // The whole groups, and then what is left.
        for (first, groups, len) in [(0, count / group, group), (count / group, 1, count % group)] {
            let mut axes = [
                Axis {
                    len: stretch.steps.end - stretch.steps.start,
                    src: plan.step_stride,
                    dst: step_stride,
                },
                Axis { len, src: plan.sequence_stride, dst: column_stride },
                Axis { len: groups, src, dst },
            ];
            if plan.time_first() {
                axes.swap(0, 1);
            }
            if groups * len > 0 {
                let mut walk = Walk::over(offset + first * src, SOURCE + first * dst, plan.row, &axes);
                carry(self.stream, self.packing, Some(0), None, &mut walk);
            }
        }
    }

    fn carry_sequences(&mut self, stretch: &Stretch, ranks: Range<i64>) {
        let (plan, Range { start, end }) = (&self.plan, stretch.steps.clone());
        let flow = if self.packing { Flow::Into(Buffer::WINDOW) } else { Flow::OutOf(Buffer::WINDOW) };
        for (rank, &place) in ranks.zip(self.places.offsets()) {
            let end = if plan.fills { end } else { end.min(plan.length(rank)) };
            let (buffer, offset) = plan.place(plan.sequence(rank), start);
            self.stream.window.carry_piece(
                flow,
                buffer,
                offset,
                SOURCE + i64::from(place),
                (end - start) * plan.row,
            );
        }
    }

    fn carry_packed(&mut self, stretch: &Stretch, ranks: Range<i64>) {
        let row = self.plan.row;
        let (Some(first), Some(last)) = (stretch.bands.first(), stretch.bands.last()) else { return };
        if ranks.start == 0 && ranks.end >= first.live {
            // Whole steps follow one another in the pack.
            let bytes = last.packed + (last.steps.end - last.steps.start) * last.live * row - first.packed;
            if self.packing && first.packed == 0 {
                self.stream.cover(0, bytes);
            }
            if bytes > 0 {
                carry(self.stream, self.packing, None, Some(0), &mut Walk::new(TILE, first.packed, bytes));
            }
            return;
        }
        let mut window = TILE;
        for band in &stretch.bands {
            let (run, steps) = (live_ranks(band, &ranks) * row, band.steps.end - band.steps.start);
            if run > 0 {
                let axis = Axis { len: steps, src: run, dst: band.live * row };
                let mut walk = Walk::over(window, band.packed + ranks.start * row, run, &[axis]);
                carry(self.stream, self.packing, None, Some(0), &mut walk);
                window += run * steps;
            }
        }
    }
}

/// How many of `ranks` are still going in `band`.
fn live_ranks(band: &Band, ranks: &Range<i64>) -> i64 {
    (band.live.min(ranks.end) - ranks.start).max(0)
}

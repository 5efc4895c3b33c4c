//! Writes a result from its moves: directly, or tile by tile.

use super::{Buffer, OPERAND, SOURCE, Stream, TILE};
use crate::dtype::Element;
use crate::kernels;
use crate::moves::{Move, Moves, Source, Tile};
use crate::plan::route::{Route, route, tiles};
use crate::plan::stage::{pays, stage};
use crate::plan::walk::{Axis, Walk};
use crate::shape::{Layout, PerAxis};
use std::ops::Range;

/// Enough for both sides of two axes.
const MAX_KEPT_FILLS: usize = 4;

impl Stream<'_> {
    /// Writes all of result number `result`.
    pub(crate) fn write(&mut self, result: usize, layout: Layout, work: &dyn Moves) {
        if layout.numel() == 0 {
            return;
        }
        let (whole, width) = (layout.whole(), layout.dtype().width() as i64);
        match route(work, &whole, width, self.zeroed, self.tuning) {
            Route::Direct => self.write_directly(result, work, &whole, width),
            route => {
                let mut fills = Vec::new();
                let mut kept = (route != Route::OneTile).then_some(&mut fills);
                self.write_tiles(result, layout, &route, &mut |stream, tile| {
                    stream.build(work, tile, width, TILE, kept.as_deref_mut())
                })
            }
        }
    }

    /// Writes the sum of two moves, each of which covers the whole result.
    pub(crate) fn write_sum(&mut self, layout: Layout, operands: [Move; 2]) {
        if layout.numel() == 0 {
            return;
        }
        let width = layout.dtype().width() as i64;
        let route = tiles(&layout.whole(), &[], width, self.tuning);
        // A broadcast operand is often the same in every tile, so it goes where it isn't overwritten.
        let repeats = |mv: &Move| mv.spans.iter().any(|span| span.len > 1 && span.stride == 0);
        let [first, second] = if repeats(&operands[0]) { [operands[1], operands[0]] } else { operands };
        let (mut held, mut wanted) = (Walk::new(0, 0, 0), Walk::new(0, 0, 0));
        self.write_tiles(0, layout, &route, &mut |stream, tile| {
            wanted.clip(second, tile, width);
            if wanted != held {
                stream.build(&second, tile, width, OPERAND, None);
                held.clip(second, tile, width);
            }
            stream.build(&first, tile, width, TILE, None);
            let (sums, addends) = stream.window()[TILE as usize..].split_at_mut((OPERAND - TILE) as usize);
            let bytes = ((wanted.runs() * wanted.run) as usize).next_multiple_of(64);
            kernels::add(layout.dtype(), &mut sums[..bytes], &addends[..bytes]);
        });
    }

    fn write_directly(&mut self, result: usize, work: &dyn Moves, whole: &Tile, width: i64) {
        let mut walk = Walk::new(0, 0, 0);
        work.moves(whole, &mut |mv| {
            if !(self.zeroed && mv.writes_zeros()) && walk.clip(mv, whole, width) {
                match mv.source {
                    Source::Input { index, .. } => {
                        self.carry(Buffer::input(index), Buffer::result(result), &walk)
                    }
                    Source::Echo { .. } => self.carry(Buffer::result(result), Buffer::result(result), &walk),
                    Source::Fill(element) => self.fill_result(result, element, width, &walk),
                }
            }
        });
    }

    /// Has `build` make each tile in the tile area, and carries it out.
    fn write_tiles(
        &mut self,
        result: usize,
        layout: Layout,
        route: &Route,
        build: &mut dyn FnMut(&mut Self, &Tile),
    ) {
        let (shape, width) = (layout.shape(), layout.dtype().width() as i64);
        let sides = if let Route::Tiles(sides) = route { sides } else { shape };
        let mut tile: PerAxis<Range<i64>> = sides.iter().map(|&side| 0..side).collect();
        loop {
            build(self, &tile);
            let mut out = Walk::new(TILE, 0, width);
            let (mut src, mut dst) = (width, width);
            for (range, size) in tile.iter().zip(shape).rev() {
                let len = range.end - range.start;
                out.dst += range.start * dst;
                out.push(Axis { len, src, dst });
                (src, dst) = (src * len, dst * size);
            }
            if out.dst == 0 {
                self.cover(result, out.run);
            }
            self.carry(Buffer::WINDOW, Buffer::result(result), &out);

            let Some(axis) = (0..shape.len()).rfind(|&axis| tile[axis].end < shape[axis]) else { return };
            tile[axis] = tile[axis].end..(tile[axis].end + sides[axis]).min(shape[axis]);
            (axis + 1..shape.len()).for_each(|inner| tile[inner] = 0..sides[inner]);
        }
    }

    /// Runs every move of one tile, to build it at offset `area` of the window.
    ///
    /// `fills` are the first few that the last tile had. No other move wrote their bytes, so if
    /// this tile has the same ones, they are still there.
    fn build(
        &mut self,
        work: &dyn Moves,
        tile: &Tile,
        width: i64,
        area: i64,
        mut fills: Option<&mut Vec<(Element, Walk)>>,
    ) {
        let (mut walk, mut filled) = (Walk::new(0, 0, 0), 0);
        work.moves(tile, &mut |mv| {
            if walk.clip(mv, tile, width) {
                walk.dst += area;
                match mv.source {
                    Source::Input { index, .. } => self.fetch(index, &walk),
                    Source::Fill(element) => {
                        filled += 1;
                        if let Some(fills) = fills.as_mut().filter(|_| filled <= MAX_KEPT_FILLS) {
                            if fills
                                .get(filled - 1)
                                .is_some_and(|(kept, place)| *kept == element && *place == walk)
                            {
                                return;
                            }
                            fills.truncate(filled - 1);
                            fills.push((element, walk.clone()));
                        }
                        self.run_fill(element, &mut walk);
                    }
                    Source::Echo { .. } => {
                        walk.src += area;
                        self.run(&mut walk);
                    }
                }
            }
        });
        if let Some(fills) = fills {
            fills.truncate(filled);
        }
    }

    /// Runs a walk from an input to the window.
    pub(super) fn fetch(&mut self, input: usize, walk: &Walk) {
        if walk.axes.is_empty() {
            return self.carry(Buffer::input(input), Buffer::WINDOW, walk);
        }
        let (mut staged, mut carry) = (Walk::new(walk.src, walk.dst, walk.run), Walk::new(0, 0, 0));
        walk.axes.iter().for_each(|&axis| staged.axes.push(axis));
        let bytes = stage(&mut staged, &mut carry);
        if self.tuning.direct && !pays(walk, &carry) {
            self.carry(Buffer::input(input), Buffer::WINDOW, walk);
        } else if bytes <= self.tuning.wide_tile() {
            carry.dst += SOURCE;
            self.carry(Buffer::input(input), Buffer::WINDOW, &carry);
            self.run(&mut Walk::over(staged.src + SOURCE, staged.dst, staged.run, &staged.axes));
        } else {
            // With the gaps that came along, or the padding of a full tile's rows, it overflows the
            // source area. So halve the widest loop.
            let widest = (0..walk.axes.len()).max_by_key(|&depth| walk.axes[depth].src.abs()).unwrap_or(0);
            let Axis { len, src, dst } = walk.axes[widest];
            for (start, len) in [(0, len / 2), (len / 2, len - len / 2)] {
                let mut half = Walk::new(walk.src + start * src, walk.dst + start * dst, walk.run);
                for (depth, &axis) in walk.axes.iter().enumerate() {
                    half.push(if depth == widest { Axis { len, ..axis } } else { axis });
                }
                self.fetch(input, &half);
            }
        }
    }
}

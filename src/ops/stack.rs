//! The moves that stack sequences along a new batch axis, each cut or padded to one length.

use super::Parts;
use crate::dtype::Element;
use crate::error::Result;
use crate::moves::{Item, Joined, Move, Moves, Source, Span, Tile, runs};
use crate::plan::cost;
use crate::shape::{OwnedLayout, PerAxis};
use crate::stream::Stream;
use crate::{DType, Layout};
use std::ops::Range;

/// One end of a sequence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Side {
    /// The end.
    #[default]
    Right,
    /// The start.
    Left,
}

#[derive(Debug)]
pub(super) struct Stack {
    pub parts: Parts,
    pub dtype: DType,
    /// 0, or 1 to go just after an axis 0 that the parts differ on.
    pub batch_axis: usize,
    pub length: i64,
    pub padding_side: Side,
    pub cut_side: Side,
    pub fill: Element,
}

impl Stack {
    pub fn layout(&self) -> Result<OwnedLayout> {
        let mut shape = self.parts.shape.clone();
        shape[self.parts.axis()] = self.length;
        shape.insert(self.batch_axis, self.parts.sizes.len() as i64);
        OwnedLayout::new(self.dtype, shape)
    }

    /// Where one sequence's data lies along the padded axis, and where its padding does.
    #[inline(always)]
    fn ranges(&self, index: usize) -> [Range<i64>; 2] {
        let kept = self.parts.sizes[index].min(self.length);
        match self.padding_side {
            Side::Right => [0..kept, kept..self.length],
            Side::Left => [self.length - kept..self.length, 0..self.length - kept],
        }
    }

    /// How much of one sequence is cut from its start.
    #[inline(always)]
    fn skipped(&self, index: usize) -> i64 {
        if self.cut_side == Side::Left { (self.parts.sizes[index] - self.length).max(0) } else { 0 }
    }

    /// A sequence's first run in the batch, were it batch first. The batch must have elements.
    #[inline(always)]
    pub fn item(&self, index: usize, (outer, inner): (i64, i64)) -> Item {
        let [data, _] = self.ranges(index);
        Item {
            start: ((index as i64 * outer * self.length + data.start) * inner) as u32,
            len: ((data.end - data.start) * inner) as u32,
            skip: (self.skipped(index) * inner) as u32,
        }
    }

    /// Writes the batch as result 0.
    pub fn write(&self, stream: &mut Stream, result: Layout) {
        let sizes = &self.parts.sizes;
        if result.numel() == 0 {
            return;
        }
        let (outer, inner) = self.parts.outer_and_inner();
        let joins = self.batch_axis == 0 || cost::joins(self.length, inner * self.dtype.width() as i64);
        if outer > 1 || !joins || !self.parts.all_have(self.dtype) {
            return stream.write(0, result, self);
        }
        let fill = sizes.iter().any(|&size| size < self.length).then_some(self.fill);
        let spans = runs(sizes.len() as i64, self.length, inner, self.batch_axis == 1);
        let items = (0..sizes.len()).map(|index| self.item(index, (outer, inner))).collect();
        stream.write_from_list(Joined { items, fill }, self.dtype, &spans);
    }
}

impl Moves for Stack {
    fn sample(&self, items: usize) -> Option<(usize, i64)> {
        Some((self.batch_axis, items as i64))
    }

    fn moves(&self, tile: &Tile, emit: &mut dyn FnMut(Move)) {
        let axis = self.parts.axis() + usize::from(self.batch_axis == 0);
        let mut spans: PerAxis<Span> = tile.iter().cloned().map(Span::over).collect();
        for place in tile[self.batch_axis].clone() {
            let index = place as usize;
            let [data, padding] = self.ranges(index);
            self.parts.read(index, &mut spans, Some(self.batch_axis));
            let stride = spans[axis].stride;
            // A part of another dtype gets zeros, for its owner to convert over.
            let readable = self.parts.dtype_of(index) == Some(self.dtype);
            let source = if readable {
                Source::Input { index, offset: self.skipped(index) * stride }
            } else {
                Source::Fill(0)
            };
            spans[self.batch_axis] = Span::over(place..place + 1);
            spans[axis] = Span { stride, ..Span::over(data) };
            emit(Move { source, spans: &spans });
            spans[axis] = Span::over(padding);
            emit(Move { source: Source::Fill(self.fill), spans: &spans });
        }
    }
}

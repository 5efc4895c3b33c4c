//! `numpy.concatenate`: one move from the joined inputs, or else a move for each.

use super::Parts;
use crate::error::Result;
use crate::moves::{Item, Joined, Move, Moves, Source, Span, Tile, runs};
use crate::plan::cost;
use crate::shape::{OwnedLayout, PerAxis};
use crate::stream::Stream;
use crate::{Layout, Op};

/// Joins tensors along the axis that they differ on.
#[derive(Debug)]
pub struct Concat {
    parts: Parts,
    /// Where each part ends along the axis.
    ends: Vec<i64>,
    result: OwnedLayout,
}

impl Concat {
    /// Joins `parts` in order.
    ///
    /// # Errors
    /// No parts, dtypes that differ, or a result that is too large.
    pub fn new(parts: Parts) -> Result<Self> {
        let dtype = parts.dtype()?;
        let (mut ends, mut end) = (parts.sizes.clone(), 0i64);
        for size in &mut ends {
            end = end.saturating_add(*size);
            *size = end;
        }
        let mut shape = parts.shape.clone();
        shape[parts.axis()] = end;
        Ok(Self { result: OwnedLayout::new(dtype, shape)?, ends, parts })
    }
}

impl Op for Concat {
    fn input_bytes(&self, index: usize) -> Option<usize> {
        self.parts.bytes(index)
    }

    fn results(&self, visit: &mut dyn FnMut(Layout) -> Result<()>) -> Result<()> {
        visit(self.result.get())
    }

    fn run(&self, stream: &mut Stream) {
        let (result, sizes) = (self.result.get(), &self.parts.sizes);
        if result.numel() == 0 {
            return;
        }
        let (outer, inner) = self.parts.outer_and_inner();
        let spans = if outer == 1 {
            runs(1, 1, result.numel() as i64, false)
        } else if sizes.iter().all(|&size| size == sizes[0])
            && cost::joins(outer, sizes[0] * inner * result.dtype().width() as i64)
        {
            runs(sizes.len() as i64, outer, sizes[0] * inner, true)
        } else {
            return stream.write(0, result, self);
        };
        let item = |(&size, &end): (&i64, &i64)| Item {
            start: ((end - size) * outer * inner) as u32,
            len: (size * outer * inner) as u32,
            skip: 0,
        };
        let items = sizes.iter().zip(&self.ends).map(item).collect();
        stream.write_from_list(Joined { items, fill: None }, result.dtype(), &spans);
    }
}

impl Moves for Concat {
    fn sample(&self, items: usize) -> Option<(usize, i64)> {
        Some((self.parts.axis(), *self.ends.get(items - 1)?))
    }

    fn moves(&self, tile: &Tile, emit: &mut dyn FnMut(Move)) {
        let axis = self.parts.axis();
        let mut spans: PerAxis<Span> = tile.iter().cloned().map(Span::over).collect();
        for index in self.ends.partition_point(|&end| end <= tile[axis].start)..self.ends.len() {
            self.parts.read(index, &mut spans, None);
            spans[axis].start = self.ends[index] - spans[axis].len;
            emit(Move { source: Source::Input { index, offset: 0 }, spans: &spans });
            if self.ends[index] >= tile[axis].end {
                break;
            }
        }
    }
}

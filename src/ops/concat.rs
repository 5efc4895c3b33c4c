//! `numpy.concatenate`: a move for each input.

use super::Parts;
use crate::error::Result;
use crate::moves::{Move, Moves, Source, Span, Tile};
use crate::op::moving_op;
use crate::shape::{OwnedLayout, PerAxis};

/// Joins tensors along the axis that they differ on.
#[derive(Debug)]
pub struct Concat {
    parts: Parts,
    /// Where each part ends along the axis.
    ends: Vec<i64>,
    result: OwnedLayout,
}

moving_op!(Concat, |op, index| op.parts.bytes(index));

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

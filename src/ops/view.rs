//! Ops that are one move: the input, read from an offset with other strides.

use crate::Layout;
use crate::error::{Result, ensure};
use crate::moves::{Move, Moves, Source, Span, Tile};
use crate::op::moving_op;
use crate::shape::{OwnedLayout, PerAxis, resolve_axes};

/// Copies a slice or a transpose of a tensor.
#[derive(Debug)]
pub struct View {
    input_bytes: usize,
    result: OwnedLayout,
    offset: i64,
    spans: Vec<Span>,
}

moving_op!(View);

impl Moves for View {
    fn moves(&self, _: &Tile, emit: &mut dyn FnMut(Move)) {
        emit(Move { source: Source::Input { index: 0, offset: self.offset }, spans: &self.spans });
    }
}

impl View {
    /// The caller vouches that `spans` stay within `x`.
    pub(super) fn new(x: Layout, offset: i64, spans: Vec<Span>) -> Result<Self> {
        let result = OwnedLayout::new(x.dtype(), spans.iter().map(|span| span.len).collect())?;
        Ok(Self { input_bytes: x.bytes(), result, offset, spans })
    }

    /// Reorders the axes, like `numpy.transpose`. `None` reverses them.
    ///
    /// # Errors
    /// `axes` must name each axis once.
    pub fn transpose(x: Layout, axes: Option<&[i64]>) -> Result<Self> {
        let (shape, strides) = (x.shape(), x.strides());
        let reversed: PerAxis<i64> = (0..shape.len() as i64).rev().collect();
        let axes = axes.unwrap_or(&reversed);
        ensure!(
            axes.len() == shape.len(),
            InvalidRank,
            "axes is {}, but shape {} has {} axes; name each of them once",
            axes,
            shape,
            rank = shape.len(),
        );
        let spans = resolve_axes(axes, shape.len())?
            .iter()
            .map(|&axis| Span::whole(shape[axis], strides[axis]))
            .collect();
        Self::new(x, 0, spans)
    }
}

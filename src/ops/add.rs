//! `numpy.add`: two broadcasting moves, summed.

use crate::error::{Result, ensure};
use crate::moves::{Move, Source, Span};
use crate::shape::OwnedLayout;
use crate::stream::Stream;
use crate::{DType, Layout, Op};

/// Adds two tensors of one numeric dtype. Integers wrap.
#[derive(Debug)]
pub struct Add {
    input_bytes: [usize; 2],
    result: OwnedLayout,
    spans: [Vec<Span>; 2],
}

impl Add {
    /// Broadcasts `a` and `b` against each other.
    ///
    /// # Errors
    /// Dtypes that differ or are `bool`, or shapes that don't broadcast.
    pub fn new(a: Layout, b: Layout) -> Result<Self> {
        let dtype = a.dtype();
        ensure!(
            dtype == b.dtype(),
            InvalidDtype,
            "a is {} and b is {}; they must have one dtype",
            a = dtype,
            b = b.dtype()
        );
        ensure!(dtype != DType::Bool, InvalidDtype, "a and b are {}; they must have a numeric dtype", dtype);
        let rank = a.shape().len().max(b.shape().len());
        let mut spans = [broadcast(a, rank), broadcast(b, rank)];
        let [left, right] = &mut spans;
        for (left, right) in left.iter_mut().zip(right.iter_mut()) {
            ensure!(
                left.len == right.len || left.len == 1 || right.len == 1,
                InvalidShape,
                "shapes {} and {} don't broadcast; from the last axis back, sizes must be equal or 1",
                a = a.shape(),
                b = b.shape(),
            );
            let len = if left.len == 1 { right.len } else { left.len };
            (left.len, right.len) = (len, len);
        }
        let result = OwnedLayout::new(dtype, left.iter().map(|span| span.len).collect())?;
        Ok(Self { input_bytes: [a.bytes(), b.bytes()], result, spans })
    }
}

/// `x` with axes added in front, and a stride of 0 wherever it may be repeated.
#[inline(never)]
fn broadcast(x: Layout, rank: usize) -> Vec<Span> {
    let mut spans = vec![Span::whole(1, 0); rank];
    for (span, (&len, stride)) in
        spans[rank - x.shape().len()..].iter_mut().zip(x.shape().iter().zip(x.strides()))
    {
        *span = Span::whole(len, if len == 1 { 0 } else { stride });
    }
    spans
}

impl Op for Add {
    fn input_bytes(&self, index: usize) -> Option<usize> {
        self.input_bytes.get(index).copied()
    }

    fn results(&self, visit: &mut dyn FnMut(Layout) -> Result<()>) -> Result<()> {
        visit(self.result.get())
    }

    fn run(&self, stream: &mut Stream) {
        let operand = |index| Move { source: Source::Input { index, offset: 0 }, spans: &self.spans[index] };
        stream.write_sum(self.result.get(), [operand(0), operand(1)]);
    }
}

//! A list of tensors that differ only along one axis.

use crate::error::{Result, ensure, error};
use crate::moves::Span;
use crate::shape::resolve_axis;
use crate::{DType, Layout};

/// The inputs of an op that joins tensors. It keeps a size for each, and one shape.
#[derive(Debug)]
pub struct Parts {
    /// The first part's shape.
    pub(super) shape: Vec<i64>,
    /// The axis that they differ along: as given until there is a part, and then from 0.
    axis: i64,
    pub(super) sizes: Vec<i64>,
    /// Each part at which the dtype changes, with the new one. A list of token ids has none.
    pub(super) dtypes: Vec<(usize, Option<DType>)>,
}

impl Parts {
    /// An empty list of tensors that may differ along `axis`. Sequences differ along axis 0.
    pub fn new(axis: i64) -> Self {
        Self::with_capacity(axis, 0)
    }

    pub(crate) fn with_capacity(axis: i64, count: usize) -> Self {
        Self { shape: Vec::new(), axis, sizes: Vec::with_capacity(count), dtypes: Vec::new() }
    }

    /// Adds the next input.
    ///
    /// # Errors
    /// A shape that lacks the axis, or differs from the first along another.
    pub fn push(&mut self, part: Layout) -> Result<()> {
        self.push_shape(part.shape(), Some(part.dtype()))
    }

    pub(crate) fn push_shape(&mut self, shape: &[i64], dtype: Option<DType>) -> Result<()> {
        if self.sizes.is_empty() {
            self.axis = resolve_axis(self.axis, shape.len())? as i64;
            self.shape = shape.into();
        }
        let axis = self.axis();
        let matches = |(index, (a, b))| a == b || index == axis;
        ensure!(
            shape.len() == self.shape.len() && shape.iter().zip(&self.shape).enumerate().all(matches),
            InvalidShape,
            "the shape is {}, but the first item's is {}; they may differ only along axis {}",
            shape,
            first = &self.shape[..],
            axis,
        );
        if self.dtypes.last().is_none_or(|&(_, last)| last != dtype) {
            self.dtypes.push((self.sizes.len(), dtype));
        }
        self.sizes.push(shape[axis]);
        Ok(())
    }

    /// Adds a part that is like the last one in all but its size.
    #[cfg(target_arch = "wasm32")]
    #[inline(always)]
    pub(crate) fn push_alike(&mut self, size: i64) {
        self.sizes.push(size);
    }

    #[inline(always)]
    pub(super) fn dtype_of(&self, index: usize) -> Option<DType> {
        match self.dtypes[..] {
            [(_, only)] => only,
            _ => self.dtypes[self.dtypes.partition_point(|&(first, _)| first <= index) - 1].1,
        }
    }

    pub(super) fn all_have(&self, dtype: DType) -> bool {
        self.dtypes[..] == [(0, Some(dtype))]
    }

    pub(crate) fn axis(&self) -> usize {
        self.axis as usize
    }

    /// The dtype that every tensor has, or `int64` if there are only lists.
    pub(super) fn dtype(&self) -> Result<DType> {
        ensure!(!self.sizes.is_empty(), InvalidArgument, "the list is empty; it needs at least one item");
        let mut typed = self.dtypes.iter().filter_map(|&(index, dtype)| Some((index, dtype?)));
        let Some((first, expected)) = typed.next() else { return Ok(DType::Int64) };
        match typed.find(|&(_, dtype)| dtype != expected) {
            None => Ok(expected),
            Some((index, dtype)) => Err(error!(
                InvalidDtype,
                "item {} is {}, but item {} is {}; they must have one dtype (for integers, padBatch's dtype option converts them)",
                index,
                dtype,
                first,
                expected,
            )),
        }
    }

    /// Elements in a part for each index along the axis. It saturates where the parts are empty.
    pub(crate) fn row(&self) -> i64 {
        let others = self.shape.iter().enumerate().filter(|&(axis, _)| axis != self.axis());
        others.fold(1, |row, (_, &size)| (row as f64 * size as f64) as i64)
    }

    /// The elements outside the axis, and inside it. A part's other axes must have elements.
    pub(super) fn outer_and_inner(&self) -> (i64, i64) {
        let outer = self.shape[..self.axis()].iter().product();
        (outer, self.row() / outer)
    }

    pub(super) fn bytes(&self, index: usize) -> Option<usize> {
        Some((self.sizes.get(index)? * self.row()) as usize * self.dtype_of(index)?.width())
    }

    /// Sets `spans` to read all of one part, leaving out the one at `batch_axis`.
    /// The part's other axes must have elements.
    pub(super) fn read(&self, index: usize, spans: &mut [Span], batch_axis: Option<usize>) {
        let mut stride = 1;
        for (axis, &size) in self.shape.iter().enumerate().rev() {
            let size = if axis == self.axis() { self.sizes[index] } else { size };
            spans[axis + usize::from(batch_axis.is_some_and(|batch| batch <= axis))] =
                Span::whole(size, stride);
            stride *= size;
        }
    }
}

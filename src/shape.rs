//! Shapes of real tensors, and the limits on them.
//!
//! Sizes are `i64` everywhere, because `usize` has 32 bits in wasm. A [`Layout`] that has elements
//! is under 2 GiB, so offsets into it can't overflow. An empty one may have huge axes.

use crate::DType;
use crate::error::{Result, ensure, error};
use arrayvec::ArrayVec;
use std::ops::Range;

/// The most axes that a tensor may have.
pub const MAX_RANK: usize = 32;
/// The most bytes that a tensor may have: just under 2 GiB.
pub const MAX_BYTES: i64 = i32::MAX as i64;
/// As many elements as fit whatever their dtype.
pub(crate) const SAFE_ELEMENTS: i64 = MAX_BYTES / 8;
/// The longest axis, which only an empty tensor can have. JavaScript can count no further.
pub(crate) const MAX_SIZE: i64 = (1 << 53) - 1;

/// One value for each axis.
pub(crate) type PerAxis<T> = ArrayVec<T, MAX_RANK>;

/// The dtype and shape of a row-major tensor that is within the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout<'a> {
    dtype: DType,
    shape: &'a [i64],
    numel: i64,
}

impl<'a> Layout<'a> {
    /// Checks a shape.
    ///
    /// # Errors
    /// A negative size, a rank above [`MAX_RANK`], or more than [`MAX_BYTES`].
    pub fn new(dtype: DType, shape: &'a [i64]) -> Result<Self> {
        // Nearly every shape would fit even the widest dtype, which is quick to see.
        let (mut count, mut bits) = (1u64, 0);
        for &size in shape {
            count = count.wrapping_mul(size as u64);
            bits |= count | size as u64;
        }
        if bits <= SAFE_ELEMENTS as u64 && shape.len() <= MAX_RANK {
            return Ok(Self { dtype, shape, numel: count as i64 });
        }
        Self::near_limits(dtype, shape)
    }

    #[cold]
    fn near_limits(dtype: DType, shape: &'a [i64]) -> Result<Self> {
        let numel = numel(shape)?;
        ensure!(
            numel * dtype.width() as i64 <= MAX_BYTES,
            TooLarge,
            "a tensor of dtype {} and shape {} is too large; a tensor must be under 2 GiB",
            dtype,
            shape,
        );
        Ok(Self { dtype, shape, numel })
    }

    /// The layout of a part of a tensor, or of its elements in another shape, which needs no checks.
    #[inline(always)]
    pub(crate) fn part(dtype: DType, shape: &'a [i64]) -> Self {
        // Only a product with a 0 in it can wrap.
        Self { dtype, shape, numel: shape.iter().fold(1, |count, &size| count.wrapping_mul(size)) }
    }

    /// The element type.
    pub fn dtype(self) -> DType {
        self.dtype
    }

    /// The size of each axis.
    pub fn shape(self) -> &'a [i64] {
        self.shape
    }

    /// The number of elements.
    pub fn numel(self) -> usize {
        self.numel as usize
    }

    /// The number of bytes.
    pub fn bytes(self) -> usize {
        self.numel() * self.dtype.width()
    }

    /// The tile that is the whole tensor.
    #[inline(always)]
    pub(crate) fn whole(self) -> PerAxis<Range<i64>> {
        self.shape.iter().map(|&size| 0..size).collect()
    }

    /// Row-major strides in elements, or all 0 for an empty tensor, which is never read.
    #[inline(always)]
    pub(crate) fn strides(self) -> PerAxis<i64> {
        let mut stride = self.numel as u32;
        let next = |&size: &i64| {
            stride /= (size as u32).max(1);
            i64::from(stride)
        };
        self.shape.iter().map(next).collect()
    }
}

/// A [`Layout`] that owns its shape: what an op keeps of its result.
#[derive(Debug)]
pub(crate) struct OwnedLayout {
    dtype: DType,
    shape: Vec<i64>,
    numel: i64,
}

impl OwnedLayout {
    pub fn new(dtype: DType, shape: Vec<i64>) -> Result<Self> {
        let numel = Layout::new(dtype, &shape)?.numel;
        Ok(Self { dtype, shape, numel })
    }

    pub fn get(&self) -> Layout<'_> {
        Layout { dtype: self.dtype, shape: &self.shape, numel: self.numel }
    }
}

pub(crate) fn check_rank(rank: usize) -> Result<()> {
    ensure!(
        rank <= MAX_RANK,
        TooLarge,
        "a shape of rank {} is too large; a tensor has at most 32 axes",
        rank
    );
    Ok(())
}

/// The number of elements in a shape.
///
/// # Errors
/// A negative size, a rank above [`MAX_RANK`], or a size or count above 2^53 - 1.
pub fn numel(shape: &[i64]) -> Result<i64> {
    check_rank(shape.len())?;
    // Exact up to `MAX_SIZE`; 32 larger factors may reach infinity, and a later 0 makes that NaN.
    let (mut count, mut longest) = (1.0, 0);
    for &size in shape {
        ensure!(size >= 0, InvalidShape, "shape {} has a negative size; sizes must be 0 or more", shape);
        count *= size as f64;
        longest = longest.max(size);
    }
    let count = count as i64;
    ensure!(
        count.max(longest) <= MAX_SIZE,
        TooLarge,
        "shape {} is too large; a tensor must be under 2 GiB",
        shape,
    );
    Ok(count)
}

/// Row-major strides in elements.
///
/// # Errors
/// As [`numel`], for the shape and each of its tails.
pub fn strides(shape: &[i64]) -> Result<Vec<i64>> {
    numel(shape)?;
    (1..=shape.len()).map(|axis| numel(&shape[axis..])).collect()
}

/// An axis number, where negatives count from the end.
pub(crate) fn resolve_axis(axis: i64, rank: usize) -> Result<usize> {
    let count = rank as i64;
    ensure!(rank > 0, InvalidRank, "axis {} does not exist in a tensor of rank {}", axis, rank);
    ensure!(
        (-count..count).contains(&axis),
        InvalidRank,
        "axis {} does not exist in a tensor of rank {}; axes must lie in [{}, {}]",
        axis,
        rank,
        min = -count,
        max = count - 1,
    );
    Ok(if axis < 0 { axis + count } else { axis } as usize)
}

/// Distinct axis numbers, as [`resolve_axis`] reads them.
pub(crate) fn resolve_axes(axes: &[i64], rank: usize) -> Result<PerAxis<usize>> {
    let mut resolved = PerAxis::new();
    for &axis in axes {
        let axis = resolve_axis(axis, rank)?;
        if resolved.contains(&axis) {
            return Err(error!(InvalidArgument, "axes {} names axis {} twice; name each once", axes, axis));
        }
        resolved.push(axis);
    }
    Ok(resolved)
}

//! Index arithmetic that moves no data.

use crate::Layout;
use crate::error::{Result, ensure};
use crate::shape::{check_rank, numel};

/// The shape that `numpy.reshape` gives, with a `-1` worked out.
///
/// # Errors
/// A shape that doesn't hold the same number of elements, or whose `-1` has no single answer.
pub fn reshape(x: Layout, shape: &[i64]) -> Result<Vec<i64>> {
    check_rank(shape.len())?;
    ensure!(
        shape.iter().filter(|&&size| size < 0).count() <= 1 && shape.iter().all(|&size| size >= -1),
        InvalidShape,
        "shape {} may have one -1, and no other negative size",
        shape,
    );
    let mut resolved: Vec<i64> = shape.iter().map(|size| size.abs()).collect();
    let elements = x.numel() as i64;
    if let Some(open) = shape.iter().position(|&size| size == -1) {
        let rest = numel(&resolved)?;
        ensure!(
            rest > 0,
            InvalidShape,
            "the -1 in shape {} could be any size beside a 0; write the size",
            shape
        );
        resolved[open] = elements / rest;
    }
    ensure!(
        numel(&resolved)? == elements,
        InvalidShape,
        "shape {} can't hold the {} elements of a tensor of shape {}",
        shape,
        elements,
        from = x.shape(),
    );
    Ok(resolved)
}

/// Where one element lies, counted in elements. Negative indices count from the end.
///
/// # Errors
/// Too many or too few indices, or one outside its own axis.
pub fn element_offset(x: Layout, indices: &[i64]) -> Result<usize> {
    let shape = x.shape();
    ensure!(
        indices.len() == shape.len(),
        InvalidRank,
        "indices is {}, but shape {} has {} axes; give one index for each",
        indices,
        shape,
        rank = shape.len(),
    );
    let mut offset = 0;
    for (axis, ((&index, &size), stride)) in indices.iter().zip(shape).zip(x.strides()).enumerate() {
        ensure!(
            (-size..size).contains(&index),
            OutOfBounds,
            "index {} is out of bounds for axis {} of shape {}, which has {} elements",
            index,
            axis,
            shape,
            size,
        );
        offset += if index < 0 { index + size } else { index } * stride;
    }
    Ok(offset as usize)
}

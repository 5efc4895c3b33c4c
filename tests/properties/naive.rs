//! The obvious loop: every element of a result, looked up by its index.

use tensorprep::{DType, Tensor};

pub fn build<'a>(dtype: DType, shape: &[i64], mut element: impl FnMut(&[i64]) -> &'a [u8]) -> Tensor {
    let (mut data, mut index) = (Vec::new(), vec![0; shape.len()]);
    for mut flat in 0..shape.iter().product() {
        for (place, size) in index.iter_mut().zip(shape).rev() {
            (*place, flat) = (flat % size, flat / size);
        }
        data.extend_from_slice(element(&index));
    }
    Tensor { dtype, shape: shape.into(), data }
}

/// One element, unless the index is outside the tensor.
pub fn at(tensor: &Tensor, index: impl IntoIterator<Item = i64>) -> Option<&[u8]> {
    let mut flat = 0;
    for (place, &size) in index.into_iter().zip(&tensor.shape) {
        flat = flat * size + Some(place).filter(|place| (0..size).contains(place))?;
    }
    Some(&tensor.data[flat as usize * tensor.dtype.width()..][..tensor.dtype.width()])
}

/// `list`, with the entry at `axis` replaced by `entries`.
pub fn splice(list: &[i64], axis: usize, entries: &[i64]) -> Vec<i64> {
    [&list[..axis], entries, &list[axis + 1..]].concat()
}

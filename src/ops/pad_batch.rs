//! A model's batch: sequences stacked batch first, and a mask of where their data lies.

use super::Parts;
use super::pad_to::round_up;
use super::stack::{Side, Stack};
use crate::dtype::Element;
use crate::error::{Result, ensure};
use crate::shape::OwnedLayout;
use crate::stream::Stream;
use crate::{DType, Layout, Op, Scalar};

/// The options of [`PadBatch::new`].
#[derive(Clone, Copy, Debug)]
pub struct PadBatchOptions {
    /// The fill.
    pub padding_value: Scalar,
    /// Where the fill goes.
    pub padding_side: Side,
    /// The padded length. Without it, that is the longest sequence's.
    pub length: Option<i64>,
    /// Rounds the longest sequence's length up to a multiple of this.
    pub multiple_of: Option<i64>,
    /// Then cuts that length down to this.
    pub max_length: Option<i64>,
    /// The end to cut from a longer sequence. Without it, a longer one is an error.
    pub truncate: Option<Side>,
    /// The mask's dtype. The default is `int64`.
    pub mask_dtype: DType,
}

impl Default for PadBatchOptions {
    fn default() -> Self {
        Self {
            padding_value: Scalar::default(),
            padding_side: Side::Right,
            length: None,
            multiple_of: None,
            max_length: None,
            truncate: None,
            mask_dtype: DType::Int64,
        }
    }
}

/// Pads sequences to one length. Its results are the batch and a `[batch, length]` mask.
#[derive(Debug)]
pub struct PadBatch {
    stack: Stack,
    padded: OwnedLayout,
    mask: OwnedLayout,
    /// 1, in the mask's dtype.
    one: Element,
    /// Each sequence's length, after cutting. The mask has a row as long, so it is under 2^31.
    pub(crate) kept: Vec<u32>,
}

impl PadBatch {
    /// Stacks `sequences`, padding the axis that they differ on.
    ///
    /// # Errors
    /// No sequences, dtypes that differ, an inexact value, or a sequence that is too long.
    pub fn new(sequences: Parts, options: &PadBatchOptions) -> Result<Self> {
        Self::converting(sequences, None, options)
    }

    /// As [`Self::new`], but integer parts may differ from `dtype`. The caller must then write
    /// those itself: see `conversions`.
    pub(crate) fn converting(parts: Parts, dtype: Option<DType>, options: &PadBatchOptions) -> Result<Self> {
        let dtype = match dtype {
            Some(dtype) if !parts.sizes.is_empty() => dtype,
            _ => parts.dtype()?,
        };
        for &(index, own) in &parts.dtypes {
            let own = own.unwrap_or(dtype);
            ensure!(
                own == dtype || (own != DType::Bool && own.range().is_some()),
                InvalidDtype,
                "item {} is {}, but dtype is {}; only integers are converted, so make the tensor with that dtype",
                index,
                own,
                dtype,
            );
        }
        let length = padded_length(&parts.sizes, options)?;
        let mask = OwnedLayout::new(options.mask_dtype, vec![parts.sizes.len() as i64, length])?;
        let kept = parts.sizes.iter().map(|&size| size.min(length) as u32).collect();
        let stack = Stack {
            parts,
            dtype,
            batch_axis: 0,
            length,
            padding_side: options.padding_side,
            cut_side: options.truncate.unwrap_or_default(),
            fill: options.padding_value.encode(dtype, "paddingValue")?,
        };
        Ok(Self {
            padded: stack.layout()?,
            stack,
            mask,
            kept,
            one: Scalar::Int(1).encode(options.mask_dtype, "mask")?,
        })
    }

    /// Each sequence's length, after cutting.
    pub fn lengths(&self) -> impl ExactSizeIterator<Item = i64> {
        self.kept.iter().map(|&length| length.into())
    }

    /// Where the caller must convert parts to, in elements. It finds zeros there.
    ///
    /// A part is rows, one for each index of the axes before the padded one. The list starts with the
    /// rows in a part and the length of one in the batch. Then it has, for each part, the source,
    /// destination and length of its first run, and the length of its own rows; or zeros, if it needs none.
    #[cfg(any(test, target_arch = "wasm32"))]
    pub(crate) fn conversions(&self) -> Vec<u32> {
        let Stack { parts, dtype, length, .. } = &self.stack;
        if self.padded.get().numel() == 0 || parts.all_have(*dtype) {
            return Vec::new();
        }
        let (rows, inner) = parts.outer_and_inner();
        let mut list = vec![0; 2 + 4 * parts.sizes.len()];
        (list[0], list[1]) = (rows as u32, (length * inner) as u32);
        for (index, place) in list[2..].as_chunks_mut().0.iter_mut().enumerate() {
            if parts.dtype_of(index) != Some(*dtype) {
                let item = self.stack.item(index, (rows, inner));
                *place = [item.skip, item.start, item.len, (parts.sizes[index] * inner) as u32];
            }
        }
        list
    }

    /// Writes a result that has `data` over each sequence, and `padding` around it.
    fn write_mask(&self, stream: &mut Stream, result: usize, layout: Layout, [data, padding]: [Element; 2]) {
        if self.stack.padding_side == Side::Right {
            stream.write_mask(result, layout, [data, padding], &self.kept);
        } else {
            let starts: Vec<_> = self.kept.iter().map(|&kept| self.stack.length as u32 - kept).collect();
            stream.write_mask(result, layout, [padding, data], &starts);
        }
    }
}

fn padded_length(sizes: &[i64], options: &PadBatchOptions) -> Result<i64> {
    for (argument, value) in [("length", options.length), ("maxLength", options.max_length)] {
        let value = value.unwrap_or(0);
        ensure!(value >= 0, InvalidArgument, "{} is {}; it must be 0 or more", argument, value);
    }
    let longest = round_up(sizes.iter().copied().fold(0, i64::max), options.multiple_of.unwrap_or(1))?;
    let length = options.length.unwrap_or(longest.min(options.max_length.unwrap_or(longest)));
    if longest <= length || options.truncate.is_some() {
        return Ok(length);
    }
    for (index, &size) in sizes.iter().enumerate() {
        ensure!(
            size <= length,
            OutOfBounds,
            "sequence {} has length {}, but {} is {}; set truncate to \"left\" or \"right\" to cut it",
            index,
            size,
            argument = if options.length.is_some() { "length" } else { "maxLength" },
            length,
        );
    }
    Ok(length)
}

impl Op for PadBatch {
    fn input_bytes(&self, index: usize) -> Option<usize> {
        self.stack.parts.bytes(index)
    }

    fn results(&self, visit: &mut dyn FnMut(Layout) -> Result<()>) -> Result<()> {
        visit(self.padded.get())?;
        visit(self.mask.get())
    }

    fn run(&self, stream: &mut Stream) {
        let padded = self.padded.get();
        let converts_all = self.stack.parts.dtypes.iter().all(|&(_, own)| own != Some(padded.dtype()));
        if padded.shape().len() == 2 && converts_all {
            self.write_mask(stream, 0, padded, [0, self.stack.fill]);
        } else {
            self.stack.write(stream, padded);
        }
        self.write_mask(stream, 1, self.mask.get(), [self.one, 0]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_parts_of_another_dtype_are_left_to_convert() {
        let mut parts = Parts::new(1);
        for (size, dtype) in [(5, DType::Int8), (2, DType::Int64), (1, DType::Int32)] {
            parts.push(Layout::new(dtype, &[2, size, 3]).unwrap()).unwrap();
        }
        let (padding_side, truncate) = (Side::Left, Some(Side::Left));
        let options = PadBatchOptions { length: Some(4), padding_side, truncate, ..Default::default() };
        let op = PadBatch::converting(parts, Some(DType::Int64), &options).unwrap();
        assert_eq!(op.conversions(), [&[2, 12][..], &[3, 0, 12, 15], &[0; 4], &[0, 57, 3, 3]].concat());
    }
}

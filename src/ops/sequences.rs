//! The rules that the sequence ops share: limits, and lengths within a padded batch.

use super::Parts;
use crate::error::{Result, ensure};
use crate::{DType, Layout};

/// The most entries in a list of lengths, batch sizes or indices. JavaScript arrays end soon after.
pub const MAX_LIST: usize = 1 << 26;
/// The most tensors that one call returns.
pub const MAX_RESULTS: usize = 1 << 22;

#[inline(always)]
pub(super) fn check_count(what: &str, count: i64, max: usize) -> Result<()> {
    ensure!(count <= max as i64, TooLarge, "{} {} are too many; the most is {}", count, what, max);
    Ok(())
}

/// The dtype of parts that are sequences: they differ along their first axis.
pub(super) fn sequence_dtype(sequences: &Parts) -> Result<DType> {
    let dtype = sequences.dtype()?;
    ensure!(
        sequences.axis() == 0,
        InvalidArgument,
        "sequences differ along axis {}; it must be axis 0",
        axis = sequences.axis()
    );
    Ok(dtype)
}

/// The layouts of an op's results, when they differ only along their first axis.
#[doc(hidden)]
#[derive(Debug)]
pub struct Sequences {
    pub(crate) dtype: DType,
    /// The shape of one that is at least as long as any.
    pub(crate) shape: Vec<i64>,
    pub(crate) lengths: Vec<i64>,
}

impl Sequences {
    /// Elements in one step, or 0 if none has a step.
    pub(crate) fn row(&self) -> i64 {
        Layout::part(self.dtype, &self.shape).numel() as i64 / self.shape[0].max(1)
    }

    pub(super) fn visit(&self, visit: &mut dyn FnMut(Layout) -> Result<()>) -> Result<()> {
        let mut shape = self.shape.clone();
        self.lengths.iter().try_for_each(|&length| {
            shape[0] = length;
            visit(Layout::part(self.dtype, &shape))
        })
    }
}

/// A padded batch, with one length for each of its sequences.
pub(super) struct PaddedBatch<'a> {
    shape: &'a [i64],
    pub time_axis: usize,
}

impl<'a> PaddedBatch<'a> {
    pub fn new(x: Layout<'a>, batch_first: bool, lengths: usize) -> Result<Self> {
        let (shape, time_axis) = (x.shape(), usize::from(batch_first));
        ensure!(
            shape.len() >= 2,
            InvalidRank,
            "shape {} has too few axes; a padded batch has a time axis and a batch axis",
            shape
        );
        ensure!(
            lengths as i64 == shape[1 - time_axis],
            InvalidShape,
            "lengths has {} entries, but shape {} holds {} sequences along axis {}; batchFirst says which axis is the batch",
            lengths,
            shape,
            batch = shape[1 - time_axis],
            axis = 1 - time_axis,
        );
        Ok(Self { shape, time_axis })
    }

    pub fn steps(&self) -> i64 {
        self.shape[self.time_axis]
    }

    /// The shape of `rows` steps: of one sequence, or of a pack.
    pub fn rows(&self, rows: i64) -> Vec<i64> {
        let mut shape = self.shape[1..].to_vec();
        shape[0] = rows;
        shape
    }

    #[inline]
    pub fn check_length(&self, index: usize, length: i64) -> Result<()> {
        ensure!(
            length <= self.steps(),
            OutOfBounds,
            "lengths[{}] is {}, but time axis {} of shape {} has only {} steps",
            index,
            length,
            axis = self.time_axis,
            shape = self.shape,
            steps = self.steps(),
        );
        Ok(())
    }
}

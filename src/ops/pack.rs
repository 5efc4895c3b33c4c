//! `pack_padded_sequence` and `pack_sequence` of `torch.nn.utils.rnn`.

use super::Parts;
use super::sequences::{MAX_LIST, PaddedBatch, check_count, sequence_dtype};
use crate::error::{Result, ensure};
use crate::moves::{Direction, RaggedMove, Spread};
use crate::shape::OwnedLayout;
use crate::stream::Stream;
use crate::{Layout, Op};

/// The options of [`Pack::padded`].
#[derive(Clone, Copy, Debug)]
pub struct PackOptions {
    /// Whether the input is `[batch, steps, ..]` rather than `[steps, batch, ..]`.
    pub batch_first: bool,
    /// Whether lengths must already descend. This is the default.
    pub enforce_sorted: bool,
}

impl Default for PackOptions {
    fn default() -> Self {
        Self { batch_first: false, enforce_sorted: true }
    }
}

/// Packs sequences step by step, longest first. Equal lengths keep their order.
#[derive(Debug)]
pub struct Pack {
    result: OwnedLayout,
    spread: Spread,
    lengths: Vec<u32>,
    /// Whether the lengths descend as they are.
    in_order: bool,
    /// The sequence at each rank, and the rank of each sequence, if sorting was asked for.
    indices: Option<[Vec<u32>; 2]>,
}

impl Pack {
    /// Packs the first `lengths[i]` steps of each sequence of a padded batch.
    ///
    /// # Errors
    /// An empty input, or lengths that are below 1, past the time axis or out of order.
    pub fn padded(
        x: Layout,
        lengths: impl ExactSizeIterator<Item = i64>,
        options: &PackOptions,
    ) -> Result<Self> {
        let batch = PaddedBatch::new(x, options.batch_first, lengths.len())?;
        check_has_elements(x.numel() > 0, x.shape())?;
        let count = lengths.len();
        let mut checked = Vec::with_capacity(count);
        for (index, length) in lengths.take(count).enumerate() {
            check_not_empty(index, length)?;
            batch.check_length(index, length)?;
            checked.push(length as u32);
        }
        // An iterator can promise more than it gives.
        PaddedBatch::new(x, options.batch_first, checked.len())?;
        let steps = batch.steps();
        let spread =
            if options.batch_first { Spread::BatchFirst { steps } } else { Spread::TimeFirst { steps } };
        let result =
            OwnedLayout::new(x.dtype(), batch.rows(checked.iter().map(|&length| i64::from(length)).sum()))?;
        Self::new(result, spread, checked, options.enforce_sorted)
    }

    /// Packs sequences that differ along axis 0.
    ///
    /// # Errors
    /// No sequences, an empty one, dtypes that differ, or lengths out of order.
    pub fn sequences(sequences: &Parts, enforce_sorted: bool) -> Result<Self> {
        let dtype = sequence_dtype(sequences)?;
        check_has_elements(sequences.row() > 0, &sequences.shape)?;
        let mut shape = sequences.shape.clone();
        shape[0] = 0;
        for (index, &length) in sequences.sizes.iter().enumerate() {
            check_not_empty(index, length)?;
            shape[0] += length;
        }
        let lengths = sequences.sizes.iter().map(|&length| length as u32).collect();
        Self::new(OwnedLayout::new(dtype, shape)?, Spread::List, lengths, enforce_sorted)
    }

    fn new(result: OwnedLayout, spread: Spread, lengths: Vec<u32>, enforce_sorted: bool) -> Result<Self> {
        let longest = lengths.iter().copied().fold(0, u32::max);
        check_count("steps", longest.into(), MAX_LIST)?;
        let rise = lengths.windows(2).position(|pair| pair[0] < pair[1]);
        if let Some(index) = rise {
            ensure!(
                !enforce_sorted,
                InvalidArgument,
                "lengths must be in descending order, but sequence {} has length {} and the next has {}; sort them, or set enforceSorted: false",
                index,
                length = i64::from(lengths[index]),
                next = i64::from(lengths[index + 1]),
            );
        }
        let indices = (!enforce_sorted).then(|| sort(&lengths, longest));
        Ok(Self { result, spread, in_order: rise.is_none(), lengths, indices })
    }

    /// How many sequences have each step.
    pub fn batch_sizes(&self) -> impl ExactSizeIterator<Item = u32> {
        let (bands, mut band) = (self.bands(), 0);
        (0..bands[bands.len() - 1][1]).map(move |step| {
            band += usize::from(step == bands[band][1]);
            bands[band][0]
        })
    }

    /// Each batch size, with the step that it lasts until.
    pub(crate) fn bands(&self) -> Vec<[u32; 2]> {
        let (order, mut bands, mut end) = (self.sorted_indices(), Vec::new(), 0);
        for rank in (0..self.lengths.len()).rev() {
            let length = self.lengths[order.map_or(rank, |order| order[rank] as usize)];
            if length > end {
                end = length;
                bands.push([rank as u32 + 1, end]);
            }
        }
        bands
    }

    /// The sequence at each place of a step, or `None` under `enforce_sorted`.
    pub fn sorted_indices(&self) -> Option<&[u32]> {
        self.indices.as_ref().map(|[sorted, _]| &sorted[..])
    }

    /// The inverse of [`Self::sorted_indices`].
    pub fn unsorted_indices(&self) -> Option<&[u32]> {
        self.indices.as_ref().map(|[_, unsorted]| &unsorted[..])
    }

    /// Elements in one step of one sequence.
    fn row(&self) -> i64 {
        self.result.get().shape()[1..].iter().product()
    }
}

fn check_has_elements(has_elements: bool, shape: &[i64]) -> Result<()> {
    ensure!(has_elements, InvalidShape, "shape {} has no elements; an empty tensor can't be packed", shape);
    Ok(())
}

#[inline]
fn check_not_empty(index: usize, length: i64) -> Result<()> {
    ensure!(
        length >= 1,
        InvalidArgument,
        "sequence {} has length {}; lengths must be at least 1 to pack",
        index,
        length
    );
    Ok(())
}

/// The stable order of descending length, and its inverse.
///
/// A radix sort takes one pass for the usual lengths, and adds a tenth of what `sort_by_key` does
/// to the wasm.
fn sort(lengths: &[u32], longest: u32) -> [Vec<u32>; 2] {
    let mut order: Vec<u32> = (0..lengths.len() as u32).collect();
    let mut spare = vec![0; lengths.len()];
    for shift in (0..=longest.ilog2()).step_by(8) {
        let digit = |sequence: u32| usize::from(((longest - lengths[sequence as usize]) >> shift) as u8);
        let mut next = [0u32; 257];
        order.iter().for_each(|&sequence| next[digit(sequence) + 1] += 1);
        (0..(longest >> shift).min(255) as usize).for_each(|digit| next[digit + 1] += next[digit]);
        for &sequence in &order {
            let place = &mut next[digit(sequence)];
            spare[*place as usize] = sequence;
            *place += 1;
        }
        (order, spare) = (spare, order);
    }
    order.iter().zip(0..).for_each(|(&sequence, rank)| spare[sequence as usize] = rank);
    [order, spare]
}

impl Op for Pack {
    fn input_bytes(&self, index: usize) -> Option<usize> {
        let rows = match self.spread {
            Spread::List => i64::from(*self.lengths.get(index)?),
            Spread::BatchFirst { steps } | Spread::TimeFirst { steps } => {
                (index == 0).then_some(steps * self.lengths.len() as i64)?
            }
        };
        Some((rows * self.row()) as usize * self.result.get().dtype().width())
    }

    fn results(&self, visit: &mut dyn FnMut(Layout) -> Result<()>) -> Result<()> {
        visit(self.result.get())
    }

    fn run(&self, stream: &mut Stream) {
        let order = self.sorted_indices().filter(|_| !self.in_order);
        let mv = RaggedMove {
            lengths: &self.lengths,
            order,
            row: self.row(),
            spread: self.spread,
            direction: Direction::Pack,
        };
        stream.write_ragged(mv, self.result.get().dtype().width());
    }
}

//! `pad_packed_sequence` and `unpack_sequence` of `torch.nn.utils.rnn`, and the checks on a pack.

use super::sequences::{MAX_LIST, MAX_RESULTS, Sequences, check_count};
use crate::error::{Result, ensure};
use crate::moves::{Direction, RaggedMove, Spread};
use crate::shape::OwnedLayout;
use crate::stream::Stream;
use crate::{Layout, Op, Scalar};

/// A pack whose lists have been checked against its data and each other.
#[derive(Debug)]
pub struct Packed {
    data: OwnedLayout,
    /// By rank until there is an order, and by sequence from then on.
    lengths: Vec<u32>,
    order: Option<Vec<u32>>,
}

impl Packed {
    /// A pack of sequences that were already longest first.
    ///
    /// # Errors
    /// Batch sizes that are missing, below 1 or growing, or that don't add up to the data's rows.
    pub fn new(data: Layout, batch_sizes: &mut dyn Iterator<Item = i64>) -> Result<Self> {
        Self::from_repeats(data, batch_sizes.map(|size| (size, 1)))
    }

    /// As [`Self::new`], from pairs: a batch size, and how many steps in a row have it.
    pub(crate) fn from_repeats(
        data: Layout,
        batch_sizes: impl Iterator<Item = (i64, usize)>,
    ) -> Result<Self> {
        let shape = data.shape();
        ensure!(!shape.is_empty(), InvalidRank, "packed data has shape {}; it needs an axis of rows", shape);
        let (mut lengths, mut live) = (Vec::new(), i64::MAX);
        let (mut steps, mut rows) = (0usize, 0i64);
        for (size, repeats) in batch_sizes {
            ensure!(
                (1..=live).contains(&size),
                InvalidArgument,
                "batchSizes[{}] is {}; batch sizes must be at least 1, and never grow",
                index = steps,
                size,
            );
            rows = rows.saturating_add((size as f64 * repeats as f64) as i64);
            // Memory is spent only on a batch that the data bears out.
            if steps == 0 && size <= shape[0] {
                check_count("sequences", size, MAX_LIST)?;
                lengths = vec![0; size as usize];
            }
            if steps > 0
                && size < live
                && let Some(ended) = lengths.get_mut(size as usize..live as usize)
            {
                ended.fill(steps as u32);
            }
            (steps, live) = (steps + repeats, size);
            check_count("steps", steps as i64, MAX_LIST)?;
        }
        ensure!(steps > 0, InvalidArgument, "batchSizes is empty; a pack has at least one step");
        ensure!(
            rows == shape[0],
            InvalidShape,
            "batchSizes adds up to {} rows, but packed data has shape {}",
            rows,
            shape
        );
        lengths[..live as usize].fill(steps as u32);
        Ok(Self { data: OwnedLayout::new(data.dtype(), shape.into())?, lengths, order: None })
    }

    /// Says which sequence is at each place of a step.
    ///
    /// # Errors
    /// A list that is not a permutation of the batch, or that contradicts one given before.
    pub fn with_sorted_indices(self, indices: &mut dyn ExactSizeIterator<Item = i64>) -> Result<Self> {
        self.with_indices("sortedIndices", indices, true)
    }

    /// Says which place of a step each sequence is at.
    ///
    /// # Errors
    /// As [`Self::with_sorted_indices`].
    pub fn with_unsorted_indices(self, indices: &mut dyn ExactSizeIterator<Item = i64>) -> Result<Self> {
        self.with_indices("unsortedIndices", indices, false)
    }

    /// The list has a sequence for each rank if it is `by_rank`, and otherwise a rank for each sequence.
    fn with_indices(
        mut self,
        argument: &str,
        indices: &mut dyn ExactSizeIterator<Item = i64>,
        by_rank: bool,
    ) -> Result<Self> {
        let (batch, entries) = (self.lengths.len(), indices.len());
        ensure!(
            entries == batch,
            InvalidShape,
            "{} has {} entries, but batchSizes starts with {} sequences",
            argument,
            entries,
            batch
        );
        let first = self.order.is_none();
        let order = self.order.get_or_insert_with(|| vec![u32::MAX; batch]);
        // Every length is at least 1, so a 0 here marks a sequence that has no rank yet.
        let mut lengths = vec![0; if first { batch } else { 0 }];
        for position in 0..batch {
            let index = indices.next().unwrap_or(-1);
            ensure!(
                (0..batch as i64).contains(&index),
                OutOfBounds,
                "{}[{}] is {}; it must lie in [0, {}]",
                argument,
                position,
                index,
                max = batch - 1,
            );
            let (rank, sequence) =
                if by_rank { (position, index as usize) } else { (index as usize, position) };
            if first {
                let unused = order[rank] == u32::MAX && lengths[sequence] == 0;
                ensure!(
                    unused,
                    InvalidArgument,
                    "{} has {} twice; it must name each sequence once",
                    argument,
                    index
                );
                (order[rank], lengths[sequence]) = (sequence as u32, self.lengths[rank]);
            }
            ensure!(
                order[rank] as usize == sequence,
                InvalidArgument,
                "{}[{}] is {}, but sortedIndices and unsortedIndices must be inverses",
                argument,
                position,
                index,
            );
        }
        if first {
            self.lengths = lengths;
        }
        Ok(self)
    }
}

/// The options of [`Unpack::padded`].
#[derive(Clone, Copy, Debug, Default)]
pub struct UnpackOptions {
    /// Whether the result is `[batch, steps, ..]` rather than `[steps, batch, ..]`.
    pub batch_first: bool,
    /// The fill.
    pub padding_value: Scalar,
    /// The result's steps. The default is the longest sequence's.
    pub total_length: Option<i64>,
}

/// Puts packed sequences back in their own order.
#[derive(Debug)]
pub struct Unpack {
    packed: Packed,
    results: Unpacked,
    spread: Spread,
    direction: Direction,
}

#[derive(Debug)]
enum Unpacked {
    Padded(OwnedLayout),
    List(Sequences),
}

impl Unpack {
    /// Unpacks into one padded batch.
    ///
    /// # Errors
    /// A total length below the longest sequence, an inexact value, or a result that is too large.
    pub fn padded(packed: Packed, options: &UnpackOptions) -> Result<Self> {
        let (data, batch) = (packed.data.get(), packed.lengths.len() as i64);
        let longest = i64::from(packed.lengths.iter().copied().fold(0, u32::max));
        let steps = options.total_length.unwrap_or(longest);
        ensure!(
            steps >= longest,
            InvalidShape,
            "totalLength is {}, but the longest sequence has {} steps; it must be at least that",
            totalLength = steps,
            longest,
        );
        let mut shape = data.shape().to_vec();
        shape[0] = steps;
        shape.insert(usize::from(!options.batch_first), batch);
        Ok(Self {
            results: Unpacked::Padded(OwnedLayout::new(data.dtype(), shape)?),
            spread: if options.batch_first {
                Spread::BatchFirst { steps }
            } else {
                Spread::TimeFirst { steps }
            },
            direction: Direction::Unpack {
                fill: options.padding_value.encode(data.dtype(), "paddingValue")?,
            },
            packed,
        })
    }

    /// Unpacks into a result for each sequence.
    ///
    /// # Errors
    /// More than [`MAX_RESULTS`] sequences.
    pub fn sequences(packed: Packed) -> Result<Self> {
        check_count("sequences", packed.lengths.len() as i64, MAX_RESULTS)?;
        let (data, lengths) =
            (packed.data.get(), packed.lengths.iter().map(|&length| length.into()).collect());
        let results = Unpacked::List(Sequences { dtype: data.dtype(), shape: data.shape().into(), lengths });
        Ok(Self { packed, results, spread: Spread::List, direction: Direction::Unpack { fill: 0 } })
    }

    /// Each sequence's length.
    pub fn lengths(&self) -> &[u32] {
        &self.packed.lengths
    }
}

impl Op for Unpack {
    fn input_bytes(&self, index: usize) -> Option<usize> {
        (index == 0).then_some(self.packed.data.get().bytes())
    }

    fn results(&self, visit: &mut dyn FnMut(Layout) -> Result<()>) -> Result<()> {
        match &self.results {
            Unpacked::Padded(padded) => visit(padded.get()),
            Unpacked::List(sequences) => sequences.visit(visit),
        }
    }

    fn result_list(&self) -> Option<&Sequences> {
        if let Unpacked::List(sequences) = &self.results { Some(sequences) } else { None }
    }

    fn run(&self, stream: &mut Stream) {
        let data = self.packed.data.get();
        let order = self.packed.order.as_deref().filter(|order| !order.is_sorted());
        let row = data.numel() as i64 / data.shape()[0];
        let mv = RaggedMove {
            lengths: self.lengths(),
            order,
            row,
            spread: self.spread,
            direction: self.direction,
        };
        stream.write_ragged(mv, data.dtype().width());
    }
}

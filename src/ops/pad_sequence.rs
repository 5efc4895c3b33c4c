//! `pad_sequence` and `unpad_sequence` of `torch.nn.utils.rnn`.

use super::Parts;
use super::sequences::{MAX_RESULTS, PaddedBatch, Sequences, check_count, sequence_dtype};
use super::stack::{Side, Stack};
use crate::error::{Result, ensure};
use crate::moves::{Item, Joined, Move, Source, Span, runs};
use crate::plan::cost;
use crate::shape::OwnedLayout;
use crate::stream::Stream;
use crate::{Layout, Op, Scalar};

/// The options of [`PadSequence::new`].
#[derive(Clone, Copy, Debug, Default)]
pub struct PadSequenceOptions {
    /// Whether the result is `[batch, steps, ..]` rather than `[steps, batch, ..]`.
    pub batch_first: bool,
    /// The fill.
    pub padding_value: Scalar,
    /// Where the fill goes.
    pub padding_side: Side,
}

/// Stacks sequences, padded to the longest.
#[derive(Debug)]
pub struct PadSequence {
    stack: Stack,
    result: OwnedLayout,
}

impl PadSequence {
    /// Stacks `sequences`, which differ along axis 0.
    ///
    /// # Errors
    /// No sequences, dtypes that differ, an inexact value, or a result that is too large.
    pub fn new(sequences: Parts, options: &PadSequenceOptions) -> Result<Self> {
        let dtype = sequence_dtype(&sequences)?;
        let stack = Stack {
            dtype,
            batch_axis: usize::from(!options.batch_first),
            length: sequences.sizes.iter().copied().fold(0, i64::max),
            padding_side: options.padding_side,
            cut_side: Side::Right,
            fill: options.padding_value.encode(dtype, "paddingValue")?,
            parts: sequences,
        };
        Ok(Self { result: stack.layout()?, stack })
    }
}

impl Op for PadSequence {
    fn input_bytes(&self, index: usize) -> Option<usize> {
        self.stack.parts.bytes(index)
    }

    fn results(&self, visit: &mut dyn FnMut(Layout) -> Result<()>) -> Result<()> {
        visit(self.result.get())
    }

    fn run(&self, stream: &mut Stream) {
        self.stack.write(stream, self.result.get());
    }
}

/// A time-first batch is turned whole, padding and all, unless it is this many times its sequences.
const MAX_PADDING: i64 = 8;

/// Cuts each sequence out of a padded batch. There is a result for each.
#[derive(Debug)]
pub struct UnpadSequence {
    input_bytes: usize,
    /// Their shape has all of the padding.
    sequences: Sequences,
    batch_first: bool,
}

impl UnpadSequence {
    /// Keeps the first `lengths[i]` steps of sequence `i`.
    ///
    /// # Errors
    /// Lengths that don't match the batch, or one that is negative or past the time axis.
    pub fn new(
        padded: Layout,
        lengths: impl ExactSizeIterator<Item = i64>,
        batch_first: bool,
    ) -> Result<Self> {
        let batch = PaddedBatch::new(padded, batch_first, lengths.len())?;
        check_count("sequences", lengths.len() as i64, MAX_RESULTS)?;
        let mut checked = Vec::with_capacity(lengths.len());
        for (index, length) in lengths.enumerate() {
            ensure!(
                length >= 0,
                InvalidArgument,
                "lengths[{}] is {}; a length must be 0 or more",
                index,
                length
            );
            batch.check_length(index, length)?;
            checked.push(length);
        }
        let sequences =
            Sequences { dtype: padded.dtype(), shape: batch.rows(batch.steps()), lengths: checked };
        Ok(Self { input_bytes: padded.bytes(), sequences, batch_first })
    }
}

impl Op for UnpadSequence {
    fn input_bytes(&self, index: usize) -> Option<usize> {
        (index == 0).then_some(self.input_bytes)
    }

    fn results(&self, visit: &mut dyn FnMut(Layout) -> Result<()>) -> Result<()> {
        self.sequences.visit(visit)
    }

    fn result_list(&self) -> Option<&Sequences> {
        Some(&self.sequences)
    }

    fn run(&self, stream: &mut Stream) {
        if self.input_bytes == 0 {
            return;
        }
        let Sequences { dtype, ref shape, ref lengths } = self.sequences;
        let (batch, row) = (lengths.len() as i64, self.sequences.row());
        let steps = if self.batch_first { shape[0] } else { lengths.iter().copied().fold(0, i64::max) };
        let dense = batch * steps <= MAX_PADDING * lengths.iter().sum::<i64>();
        if self.batch_first || (dense && cost::joins(steps, row * dtype.width() as i64)) {
            let item = |(index, &length): (usize, &i64)| Item {
                start: (index as i64 * steps * row) as u32,
                len: (length * row) as u32,
                skip: 0,
            };
            let list = Joined { items: lengths.iter().enumerate().map(item).collect(), fill: None };
            let spans =
                if self.batch_first { runs(batch, steps, row, false) } else { runs(steps, batch, row, true) };
            return stream.write_to_list(list, dtype, &spans);
        }
        for (index, &length) in lengths.iter().enumerate() {
            let source = Source::Input { index: 0, offset: index as i64 * row };
            let spans = &[Span::whole(length, batch * row), Span::whole(row, 1)];
            let shape = [length, row];
            let layout = Layout::part(dtype, &shape);
            stream.write(index, layout, &Move { source, spans });
        }
    }
}

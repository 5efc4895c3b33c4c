//! `pad_sequence` and `unpad_sequence` of `torch.nn.utils.rnn`.

use super::Parts;
use super::sequences::{MAX_RESULTS, PaddedBatch, check_count, sequence_dtype};
use super::stack::{Side, Stack};
use crate::error::{Result, ensure};
use crate::moves::{Move, Source, Span};
use crate::shape::{OwnedLayout, PerAxis};
use crate::stream::Stream;
use crate::{DType, Layout, Op, Scalar};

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
        stream.write(0, self.result.get(), &self.stack);
    }
}

/// Takes a sequence's index, its layout, and the spans that read it.
type SequenceVisitor<'a> = dyn FnMut(usize, Layout, &[Span]) -> Result<()> + 'a;

/// Cuts each sequence out of a padded batch. There is a result for each.
#[derive(Debug)]
pub struct UnpadSequence {
    input_bytes: usize,
    dtype: DType,
    lengths: Vec<i64>,
    /// Reads the first sequence, padding and all.
    spans: Vec<Span>,
    sequence_stride: i64,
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
        let lengths: Vec<i64> = lengths.collect();
        for (index, &length) in lengths.iter().enumerate() {
            ensure!(
                length >= 0,
                InvalidArgument,
                "lengths[{}] is {}; a length must be 0 or more",
                index,
                length
            );
            batch.check_length(index, length)?;
        }
        let mut spans: Vec<_> = padded
            .shape()
            .iter()
            .zip(padded.strides())
            .map(|(&len, stride)| Span::whole(len, stride))
            .collect();
        let sequence_stride = spans.remove(1 - batch.time_axis).stride;
        Ok(Self { input_bytes: padded.bytes(), dtype: padded.dtype(), lengths, spans, sequence_stride })
    }

    fn each(&self, visit: &mut SequenceVisitor) -> Result<()> {
        let mut spans: PerAxis<Span> = self.spans.iter().copied().collect();
        let mut shape: PerAxis<i64> = spans.iter().map(|span| span.len).collect();
        for (index, &length) in self.lengths.iter().enumerate() {
            (shape[0], spans[0].len) = (length, length);
            visit(index, Layout::new(self.dtype, &shape)?, &spans)?;
        }
        Ok(())
    }
}

impl Op for UnpadSequence {
    fn input_bytes(&self, index: usize) -> Option<usize> {
        (index == 0).then_some(self.input_bytes)
    }

    fn results(&self, visit: &mut dyn FnMut(Layout) -> Result<()>) -> Result<()> {
        self.each(&mut |_, layout, _| visit(layout))
    }

    fn run(&self, stream: &mut Stream) {
        let written = self.each(&mut |index, layout, spans| {
            let source = Source::Input { index: 0, offset: index as i64 * self.sequence_stride };
            stream.write(index, layout, &Move { source, spans });
            Ok(())
        });
        debug_assert!(written.is_ok(), "a sequence is no larger than its batch");
    }
}

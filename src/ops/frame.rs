//! `tf.signal.frame`: overlapping windows along one axis.

use crate::dtype::Element;
use crate::error::{Result, ensure};
use crate::moves::{Move, Moves, Source, Span, Tile};
use crate::op::moving_op;
use crate::shape::{OwnedLayout, PerAxis, resolve_axis};
use crate::{Layout, Scalar};

/// The options of [`Frame::new`].
#[derive(Clone, Copy, Debug)]
pub struct FrameOptions {
    /// The axis to cut up. The default is the last.
    pub axis: i64,
    /// Whether to keep the frames that run past the end, and fill them up.
    pub pad_end: bool,
    /// The fill.
    pub value: Scalar,
}

impl Default for FrameOptions {
    fn default() -> Self {
        Self { axis: -1, pad_end: false, value: Scalar::default() }
    }
}

/// Turns one axis into `[frames, frame_length]`.
#[derive(Debug)]
pub struct Frame {
    input_bytes: usize,
    result: OwnedLayout,
    axis: usize,
    size: i64,
    hop: i64,
    /// The frames that need no padding.
    whole_frames: Vec<Span>,
    fill: Element,
}

moving_op!(Frame);

impl Frame {
    /// Starts a frame every `hop` elements.
    ///
    /// # Errors
    /// A length or hop below 1, an axis that the shape lacks, or an inexact value.
    pub fn new(x: Layout, frame_length: i64, hop: i64, options: &FrameOptions) -> Result<Self> {
        for (argument, value) in [("frameLength", frame_length), ("hop", hop)] {
            ensure!(value >= 1, InvalidArgument, "{} is {}; it must be at least 1", argument, value);
        }
        let (axis, strides) = (resolve_axis(options.axis, x.shape().len())?, x.strides());
        let size = x.shape()[axis];
        // A hop past the end is never taken, and could overflow a stride.
        let hop = hop.min(size.max(1));
        let whole = if size < frame_length { 0 } else { 1 + (size - frame_length) / hop };
        let mut whole_frames = Vec::new();
        for (index, (&len, &stride)) in x.shape().iter().zip(&strides).enumerate() {
            if index == axis {
                whole_frames.push(Span::whole(whole, hop * stride));
            }
            whole_frames.push(Span::whole(if index == axis { frame_length } else { len }, stride));
        }
        let mut shape: Vec<_> = whole_frames.iter().map(|span| span.len).collect();
        if options.pad_end {
            shape[axis] = (size + hop - 1) / hop;
        }
        let (result, fill) = (OwnedLayout::new(x.dtype(), shape)?, options.value.encode(x.dtype(), "value")?);
        Ok(Self { input_bytes: x.bytes(), result, axis, size, hop, whole_frames, fill })
    }
}

impl Moves for Frame {
    fn moves(&self, tile: &Tile, emit: &mut dyn FnMut(Move)) {
        emit(Move { source: Source::Input { index: 0, offset: 0 }, spans: &self.whole_frames });
        let mut spans: PerAxis<Span> = self.whole_frames.iter().copied().collect();
        let (frames, within) = (spans[self.axis], spans[self.axis + 1]);
        for frame in tile[self.axis].start.max(frames.len)..tile[self.axis].end {
            let left = self.size - frame * self.hop;
            spans[self.axis] = Span::over(frame..frame + 1);
            spans[self.axis + 1] = Span::whole(left, within.stride);
            emit(Move { source: Source::Input { index: 0, offset: frame * frames.stride }, spans: &spans });
            spans[self.axis + 1] = Span::over(left..within.len);
            emit(Move { source: Source::Fill(self.fill), spans: &spans });
        }
    }
}

//! The moves of a pad: a *core* from the input, and then borders from what is already written.
//!
//! Borders go on from the last axis to the first, each across the full width of the later axes, so
//! corners need no moves of their own. Reflecting `[[1, 2], [3, 4]]` by one before each axis:
//!
//! ```text
//! . . .      . . .      4 3 4
//! . 1 2  ->  2 1 2  ->  2 1 2
//! . 3 4      4 3 4      4 3 4
//! ```
//!
//! The core is the input itself, unless the tile cuts an axis. Then it is as much of that range as
//! the rest can be echoed from.

use super::pad::{Pad, PadMode};
use crate::moves::{Move, Moves, Source, Span, Tile};
use crate::shape::PerAxis;
use std::ops::Range;

/// One axis of the result, after cropping.
#[derive(Debug)]
pub(super) struct PaddedAxis {
    mode: PadMode,
    /// Where the kept elements start in the result, and how many there are.
    start: i64,
    kept: i64,
    /// How many were cropped before them.
    cropped: i64,
    stride: i64,
}

impl PaddedAxis {
    pub fn new(size: i64, stride: i64, [before, after]: [i64; 2], mode: PadMode) -> Self {
        let kept = (size + before.min(0) + after.min(0)).max(0);
        let mode = match mode {
            _ if before.max(after) <= 0 => PadMode::Constant,
            // Every way of repeating one element is the same, and reflect has no period for it.
            PadMode::Reflect | PadMode::Symmetric | PadMode::Wrap if kept == 1 => PadMode::Edge,
            mode => mode,
        };
        Self { mode, start: before.max(0), kept, cropped: (-before).max(0), stride }
    }

    /// How often the whole axis repeats.
    fn period(&self) -> Option<i64> {
        match self.mode {
            PadMode::Constant | PadMode::Edge => None,
            PadMode::Wrap => Some(self.kept),
            PadMode::Reflect => Some(2 * self.kept - 2),
            PadMode::Symmetric => Some(2 * self.kept),
        }
    }

    /// The part of `range` that is read from the input.
    fn core(&self, range: &Range<i64>) -> Range<i64> {
        let kept = self.start.max(range.start)..(self.start + self.kept).min(range.end);
        match self.period() {
            Some(period) if kept.end - kept.start < self.kept => {
                range.start..range.end.min(range.start + period)
            }
            None if kept.is_empty() && self.mode == PadMode::Edge => range.start..range.start + 1,
            _ => kept,
        }
    }

    /// The kept element at `index` of the core, the direction on from it, and how far that holds.
    fn source(&self, index: i64) -> (i64, i64, i64) {
        let (index, kept) = (index - self.start, self.kept);
        let Some(period) = self.period() else {
            let nearest = index.max(0).min(kept - 1);
            return (nearest, 1, kept - nearest);
        };
        match index.rem_euclid(period) {
            phase if phase < kept => (phase, 1, kept - phase),
            phase => (period - phase - i64::from(self.mode == PadMode::Symmetric), -1, period - phase),
        }
    }

    /// Calls `echo` with each piece of `range` outside `core`, and the start and step of its source.
    fn borders(&self, range: &Range<i64>, core: Range<i64>, echo: &mut dyn FnMut(Range<i64>, i64, i64)) {
        let Range { mut start, mut end } = core;
        let Some(period) = self.period() else {
            echo(range.start..start, start, 0);
            return echo(end..range.end, end - 1, 0);
        };
        if self.mode != PadMode::Wrap && (start, end) == (self.start, self.start + self.kept) {
            // Reflect leaves out the edge that it turns on.
            let skip = i64::from(self.mode == PadMode::Reflect);
            let before = (start - range.start).min(self.kept - skip);
            let after = (range.end - end).min(self.kept - skip);
            echo(start - before..start, start + skip + before - 1, -1);
            echo(end..end + after, end - 1 - skip, -1);
            (start, end) = (start - before, end + after);
        }
        // A whole period is written, or nothing is left. Each round doubles it at least.
        while (start, end) != (range.start, range.end) {
            let shift = (end - start) / period * period;
            let (before, after) = (shift.min(start - range.start), shift.min(range.end - end));
            echo(start - before..start, start - before + shift, 1);
            echo(end..end + after, end - shift, 1);
            (start, end) = (start - before, end + after);
        }
    }
}

impl Moves for Pad {
    fn moves(&self, tile: &Tile, emit: &mut dyn FnMut(Move)) {
        let mut spans = PerAxis::new();
        spans.extend(self.axes.iter().zip(tile).map(|(axis, range)| Span::over(axis.core(range))));
        if spans.iter().any(|span| span.len <= 0) {
            spans.iter_mut().zip(tile).for_each(|(span, range)| *span = Span::over(range.clone()));
            return emit(Move { source: Source::Fill(self.fill), spans: &spans });
        }
        self.read_core(0, 0, &mut spans, emit);
        for (index, (axis, range)) in self.axes.iter().zip(tile).enumerate().rev() {
            let core = spans[index].start..spans[index].start + spans[index].len;
            axis.borders(range, core, &mut |border, from, step| {
                if !border.is_empty() {
                    spans[index] = Span::over(border);
                    let source = match axis.mode {
                        PadMode::Constant => Source::Fill(self.fill),
                        _ => Source::Echo { axis: index, from, step },
                    };
                    emit(Move { source, spans: &spans });
                }
            });
            spans[index] = Span::over(range.clone());
        }
    }
}

impl Pad {
    /// Emits the box `spans`, split from axis `index` on wherever the input turns or wraps.
    fn read_core(&self, index: usize, offset: i64, spans: &mut [Span], emit: &mut dyn FnMut(Move)) {
        let Some(axis) = self.axes.get(index) else {
            return emit(Move { source: Source::Input { index: 0, offset }, spans });
        };
        let core = spans[index];
        let (mut start, end) = (core.start, core.start + core.len);
        while start < end {
            let (source, step, len) = axis.source(start);
            spans[index] = Span { start, len: len.min(end - start), stride: step * axis.stride };
            self.read_core(index + 1, offset + (axis.cropped + source) * axis.stride, spans, emit);
            start += len;
        }
        spans[index] = core;
    }
}

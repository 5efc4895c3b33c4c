//! Resamples one strip of a picture, a row at a time.
//!
//! ```text
//! input ─> RAW ─transpose─> COLUMNS ─across─> NARROWED ─transpose─> KEPT ─down─> a resized row
//! ```
//!
//! Sixteen source rows go through together. Turned on their side, they need the same kernel as the
//! downward pass, whatever the channels. A picture that keeps its width goes straight to `KEPT`,
//! and the nearest pixels are gathered there from `RAW`.

use super::{Buffer, COLUMNS, KEPT, SOURCE, Stream};
use crate::kernels::{self, Pass, Places, RowTable};
use crate::picture::PictureMove;
use crate::plan::strips::{GROUP, MAX_ACROSS, Strips};
use crate::plan::taps::{Footprint, Taps};
use crate::plan::walk::{Axis, Walk};
use std::ops::Range;

/// Bytes after each raw row. They keep rows out of each other's cache sets, and let kernels overrun.
const ROW_GAP: i64 = 64;
const RAW: i64 = SOURCE;
const NARROWED: i64 = RAW + GROUP * (4 * MAX_ACROSS + ROW_GAP);
/// The first byte of the source area that resampling leaves alone.
pub const FREE: i64 = NARROWED + GROUP * 4 * MAX_ACROSS + ROW_GAP;

/// What is the same for every strip of one picture.
pub struct Resampler<'a> {
    mv: PictureMove<'a>,
    pub across: Taps,
    /// Its footprints count in `rows`.
    down: Taps,
    /// The source rows that are read.
    rows: Vec<u32>,
    pub strips: Strips,
    /// Channels in a raw pixel, once it is gray if it should be.
    raw_channels: i64,
    /// Channels in a kept or a resized pixel. Alpha is still there if no horizontal pass dropped it.
    pub channels: i64,
}

/// One strip's place in its rows.
pub struct Strip<'a> {
    footprints: &'a [Footprint],
    /// Where each pixel lies in a raw row, if it is only a copy of the nearest.
    picks: Places,
    /// The entries of `rows` that are in `KEPT`.
    kept: Range<i64>,
}

impl<'a> Resampler<'a> {
    pub fn new(mv: PictureMove<'a>, stream: &Stream) -> Self {
        let (across, mut down) = (Taps::new(mv.x, mv.sampling), Taps::new(mv.y, mv.sampling));
        let rows = down.skip_unused();
        let raw_channels = if mv.encoding.channels == 1 { 1 } else { mv.source_channels };
        let channels =
            if mv.x.source == mv.x.resized { raw_channels } else { raw_channels.min(mv.encoding.channels) };
        let strips =
            Strips::new([across.most_taps(), down.most_taps()], rows.len() as i64, channels, stream.tuning);
        Self { mv, across, down, rows, strips, raw_channels, channels }
    }

    pub fn strip<'b>(&self, footprints: &'b [Footprint]) -> Strip<'b> {
        let picked = if self.across.weights.is_empty() && self.mv.x.source != self.mv.x.resized {
            footprints
        } else {
            &[]
        };
        let mut picks = Places::default();
        picks.set(picked.len(), |pixel| (picked[pixel].first - picked[0].first) * self.raw_channels as u32);
        Strip { footprints, picks, kept: 0..0 }
    }

    /// Bytes in one of the strip's rows.
    fn pitch(&self, strip: &Strip) -> i64 {
        strip.footprints.len() as i64 * self.channels
    }

    /// Writes some of the visible rows from `dst` on, and up to a vector past them. Rows come in order.
    pub fn resize_rows(&self, stream: &mut Stream, strip: &mut Strip, rows: Range<i64>, dst: i64) {
        let PictureMove { x, y, source_channels, .. } = self.mv;
        if x.source == x.resized && y.source == y.resized && self.channels == source_channels {
            return self.resize_across(
                stream,
                strip,
                &self.rows[rows.start as usize..rows.end as usize],
                dst,
            );
        }
        for row in rows.clone() {
            self.resize_row(stream, strip, row, dst + (row - rows.start) * self.pitch(strip));
        }
    }

    fn resize_row(&self, stream: &mut Stream, strip: &mut Strip, row: i64, dst: i64) {
        let (footprint, pitch) = (self.down.footprints[row as usize], self.pitch(strip));
        while strip.kept.end < footprint.end().into() {
            if strip.kept.end - strip.kept.start + GROUP >= self.strips.kept_rows {
                let start = |row: i64| (KEPT + (row - strip.kept.start) * pitch) as usize;
                stream
                    .window()
                    .copy_within(start(footprint.first.into())..start(strip.kept.end), KEPT as usize);
                strip.kept.start = footprint.first.into();
            }
            let end = (strip.kept.end + GROUP).min(self.rows.len() as i64);
            let dst = KEPT + (strip.kept.end - strip.kept.start) * pitch;
            self.resize_across(stream, strip, &self.rows[strip.kept.end as usize..end as usize], dst);
            strip.kept.end = end;
        }
        if footprint.taps == 1 {
            let src = (KEPT + (i64::from(footprint.first) - strip.kept.start) * pitch) as usize;
            return stream.window().copy_within(src..src + pitch as usize, dst as usize);
        }
        let pass = Pass {
            src: KEPT as usize,
            first: strip.kept.start as u32,
            src_stride: pitch as usize,
            dst: dst as usize,
            dst_stride: 0,
            vectors: (pitch as usize).div_ceil(16),
        };
        kernels::convolve(stream.window(), &pass, &[footprint], &self.down.weights);
    }

    /// Writes the strip's part of a group of source rows at `dst`, at its resized width.
    fn resize_across(&self, stream: &mut Stream, strip: &Strip, rows: &[u32], dst: i64) {
        let (footprints, pitch) = (strip.footprints, self.pitch(strip));
        let (first, end) =
            (i64::from(footprints[0].first), i64::from(footprints[footprints.len() - 1].end()));
        if self.mv.x.source == self.mv.x.resized {
            if self.raw_channels == self.mv.source_channels {
                return self.carry_rows(stream, rows, first..end, dst, pitch);
            }
            let raw_pitch = self.read_raw(stream, rows, first..end);
            return stream.run(&mut Walk::over(
                RAW,
                dst,
                pitch,
                &[Axis { len: GROUP, src: raw_pitch, dst: pitch }],
            ));
        }
        if !strip.picks.offsets().is_empty() {
            let table = RowTable {
                places: &strip.picks,
                count: footprints.len(),
                first: RAW as usize,
                step_stride: self.read_raw(stream, rows, first..end) as usize,
                steps: rows.len(),
                row: self.channels as usize,
                packed: dst as usize,
                gather: true,
            };
            return kernels::copy_by_table(stream.window(), &table);
        }
        let column = GROUP * self.raw_channels;
        for start in (first..end).step_by(self.strips.chunk as usize) {
            let pixels = self.strips.chunk.min(end - start);
            let raw_pitch = self.read_raw(stream, rows, start..start + pixels);
            let turn = [
                Axis { len: GROUP, src: raw_pitch, dst: 1 },
                Axis { len: pixels * self.raw_channels, src: 1, dst: GROUP },
            ];
            stream.run(&mut Walk::over(RAW, COLUMNS + (start - first) * column, 1, &turn));
        }
        let pass = Pass {
            src: COLUMNS as usize,
            first: first as u32,
            src_stride: column as usize,
            dst: NARROWED as usize,
            dst_stride: (GROUP * self.channels) as usize,
            vectors: self.channels as usize,
        };
        kernels::convolve(stream.window(), &pass, footprints, &self.across.weights);
        let turn_back = [Axis { len: pitch, src: GROUP, dst: 1 }, Axis { len: GROUP, src: 1, dst: pitch }];
        stream.run(&mut Walk::over(NARROWED, dst, 1, &turn_back));
    }

    /// Brings `pixels` of each row to `RAW`, gray if they should be, and returns their pitch there.
    fn read_raw(&self, stream: &mut Stream, rows: &[u32], pixels: Range<i64>) -> i64 {
        let (count, channels) = (pixels.end - pixels.start, self.mv.source_channels);
        let pitch = count * channels + ROW_GAP;
        self.carry_rows(stream, rows, pixels, RAW, pitch);
        if self.raw_channels != channels {
            for row in 0..rows.len() as i64 {
                kernels::to_gray(
                    &mut stream.window()[(RAW + row * pitch) as usize..],
                    count as usize,
                    channels as usize,
                );
            }
        }
        pitch
    }

    fn carry_rows(&self, stream: &mut Stream, rows: &[u32], pixels: Range<i64>, mut dst: i64, pitch: i64) {
        let channels = self.mv.source_channels;
        let (run, source_pitch) = ((pixels.end - pixels.start) * channels, self.mv.x.source * channels);
        for neighbours in rows.chunk_by(|above, below| above + 1 == *below) {
            let (src, len) =
                (i64::from(neighbours[0]) * source_pitch + pixels.start * channels, neighbours.len() as i64);
            let walk = Walk::over(src, dst, run, &[Axis { len, src: source_pitch, dst: pitch }]);
            stream.carry(Buffer::input(self.mv.index), Buffer::WINDOW, &walk);
            dst += len * pitch;
        }
    }
}

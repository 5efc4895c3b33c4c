//! Streams pictures into a model's tensor.
//!
//! Each tile is laid out as padded levels, in the result's own order, and only then
//! widened to floats. So every step but the last works on a quarter of the bytes.

use super::resample::{FREE, Resampler, Strip};
use super::{Buffer, LEVELS, Stream, TILE};
use crate::DType;
use crate::kernels;
use crate::picture::{Encoding, PictureMove};
use crate::plan::pixels::{Strides, walk_box};
use std::ops::Range;

/// Where the window holds a tile's resized rows.
const RESIZED: i64 = FREE;

impl Stream<'_> {
    /// Writes all of one image of result 0.
    pub(crate) fn write_picture(&mut self, mv: PictureMove) {
        let resampler = Resampler::new(mv, self);
        let (mut rest, mut start) = (&resampler.across.footprints[..], mv.x.offset.max(0));
        let mut left = 0;
        while !rest.is_empty() {
            let footprints;
            (footprints, rest) = rest.split_at(resampler.strips.next_width(rest));
            // The first and the last strip take the padding beside them.
            let picture = start..start + footprints.len() as i64;
            let right = if rest.is_empty() { mv.x.result } else { picture.end };
            start = picture.end;
            self.write_strip(mv, &resampler, resampler.strip(footprints), left..right, picture);
            left = right;
        }
    }

    /// Writes `columns` of the result. The picture has the columns `picture` of them.
    fn write_strip(
        &mut self,
        mv: PictureMove,
        resampler: &Resampler,
        mut strip: Strip,
        columns: Range<i64>,
        picture: Range<i64>,
    ) {
        let Encoding { dtype, channels, planar, color, .. } = *mv.encoding;
        let (width, across) = (dtype.width() as i64, columns.end - columns.start);
        let levels = if dtype == DType::Uint8 { TILE } else { LEVELS };
        let tile_rows = (self.tuning.tile() / (across * channels * width)).max(1);
        let whole = Strides::new(channels, planar, mv.y.result, mv.x.result);
        let (top, bottom) = (mv.y.offset.max(0), (mv.y.offset + mv.y.resized).min(mv.y.result));
        // How many rows the tile has, if it holds nothing but padding.
        let mut blank = 0;
        for first in (0..mv.y.result).step_by(tile_rows as usize) {
            let rows = tile_rows.min(mv.y.result - first);
            let tile = Strides::new(channels, planar, rows, across);
            let shown = first.max(top)..(first + rows).min(bottom);
            let shown_rows = (shown.end - shown.start).max(0);
            if shown_rows > 0 || blank != rows {
                if shown_rows < rows || columns != picture {
                    // Strides of 0 repeat one pixel of padding, or one byte if its levels are equal.
                    self.window()[RESIZED as usize..][..3].copy_from_slice(&mv.padding);
                    let pixel =
                        Strides { channel: i64::from(mv.padding != [mv.padding[0]; 3]), pixel: 0, row: 0 };
                    self.run(&mut walk_box([RESIZED, levels], [pixel, tile], [channels, rows, across], 1));
                }
                if shown_rows > 0 {
                    resampler.resize_rows(self, &mut strip, shown.start - top..shown.end - top, RESIZED);
                    let size = [channels, shown_rows, picture.end - picture.start];
                    let mut resized = Strides::new(resampler.channels, false, size[1], size[2]);
                    let src = RESIZED + resized.arrange(resampler.channels, color);
                    let dst = levels
                        + (shown.start - first) * tile.row
                        + (picture.start - columns.start) * tile.pixel;
                    self.run(&mut walk_box([src, dst], [resized, tile], size, 1));
                }
                self.widen_levels(mv.encoding, (rows * across) as usize);
                blank = if shown_rows == 0 { rows } else { 0 };
            }
            let image = mv.index as i64 * channels * mv.y.result * mv.x.result;
            let dst = (image + first * whole.row + columns.start * whole.pixel) * width;
            let out = walk_box([TILE, dst], [tile, whole], [channels, rows, across], width);
            if dst == 0 {
                self.cover(0, out.run);
            }
            self.carry(Buffer::WINDOW, Buffer::result(0), &out);
        }
    }

    /// Turns a tile of levels into the result's floats, if it has them.
    fn widen_levels(&mut self, encoding: &Encoding, pixels: usize) {
        if encoding.dtype == DType::Uint8 {
            return;
        }
        let (values, levels) = self.window()[TILE as usize..].split_at_mut((LEVELS - TILE) as usize);
        let scaling = &encoding.scaling[..encoding.channels as usize];
        let together = if encoding.planar { 1 } else { scaling.len() };
        for (plane, channels) in scaling.chunks(together).enumerate() {
            let (start, count) = (plane * pixels, (pixels * together).next_multiple_of(16));
            kernels::normalize(&levels[start..][..count], &mut values[4 * start..][..4 * count], channels);
        }
        if encoding.dtype == DType::Float16 {
            kernels::to_float16(&mut values[..(4 * pixels * scaling.len()).next_multiple_of(32)]);
        }
    }
}

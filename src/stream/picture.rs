//! Streams pictures into a model's tensor, and back out of one.
//!
//! Going in, each tile is laid out as padded levels, in the result's own order, and only then
//! widened to floats. So every step but the last works on a quarter of the bytes.

use super::resample::{FREE, Resampler, Strip};
use super::{Buffer, OPERAND, Stream, TILE};
use crate::DType;
use crate::kernels;
use crate::picture::{Color, Encoding, PictureMove};
use crate::plan::walk::{Axis, Walk};
use std::ops::Range;

/// Where the window holds a tile's resized rows, and its levels on their way to or from floats.
const RESIZED: i64 = FREE;
const LEVELS: i64 = OPERAND;

/// Strides in elements between the channels, the pixels and the rows of an image.
#[derive(Clone, Copy)]
struct Strides {
    channel: i64,
    pixel: i64,
    row: i64,
}

impl Strides {
    fn new(channels: i64, planar: bool, rows: i64, columns: i64) -> Self {
        match planar {
            true => Self { channel: rows * columns, pixel: 1, row: columns },
            false => Self { channel: 1, pixel: channels, row: columns * channels },
        }
    }

    /// Has the channels read in the order of `color`, or one repeated. Returns where the first is.
    fn arrange(&mut self, own_channels: i64, color: Color) -> i64 {
        self.channel *= if own_channels == 1 {
            0
        } else if color == Color::Bgr {
            -1
        } else {
            1
        };
        -2 * self.channel.min(0)
    }
}

/// A walk over a box of `[channels, rows, columns]`, in the order that it is written.
fn walk_box(
    [src, dst]: [i64; 2],
    [from, to]: [Strides; 2],
    [channels, rows, columns]: [i64; 3],
    width: i64,
) -> Walk {
    let axis = |len, src, dst| Axis { len, src: src * width, dst: dst * width };
    let (channel, pixel, row) = (
        axis(channels, from.channel, to.channel),
        axis(columns, from.pixel, to.pixel),
        axis(rows, from.row, to.row),
    );
    Walk::over(src, dst, width, &if to.pixel == 1 { [pixel, row, channel] } else { [channel, pixel, row] })
}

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
            self.carry(
                Buffer::WINDOW,
                Buffer::result(0),
                &walk_box([TILE, dst], [tile, whole], [channels, rows, across], width),
            );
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
            let (start, count) = (plane * pixels, (pixels * together).next_multiple_of(4));
            kernels::normalize(&levels[start..][..count], &mut values[4 * start..][..4 * count], channels);
        }
        if encoding.dtype == DType::Float16 {
            kernels::to_float16(&mut values[..(4 * pixels * scaling.len()).next_multiple_of(32)]);
        }
    }

    /// Writes result 0 as opaque RGBA, from the one image in input 0.
    pub(crate) fn write_rgba(&mut self, encoding: &Encoding, pixels: i64) {
        let Encoding { dtype, channels, planar, color, scaling } = *encoding;
        let (width, source) = (dtype.width() as i64, Strides::new(channels, planar, 1, pixels));
        let step = (self.tuning.tile() / (4 * width)).max(1);
        for first in (0..pixels).step_by(step as usize) {
            let count = step.min(pixels - first);
            let mut planes = Strides::new(channels, true, 1, count);
            let area = if dtype == DType::Uint8 { LEVELS } else { TILE };
            self.fetch(
                0,
                &walk_box(
                    [first * source.pixel * width, area],
                    [source, planes],
                    [channels, 1, count],
                    width,
                ),
            );
            if dtype != DType::Uint8 {
                let (values, levels) = self.window()[TILE as usize..].split_at_mut((LEVELS - TILE) as usize);
                for (start, &scaling) in
                    (0..(channels * count) as usize).step_by(count as usize).zip(&scaling)
                {
                    let levels = &mut levels[start..][..(count as usize).next_multiple_of(4)];
                    kernels::denormalize(dtype, &values[start * width as usize..], levels, scaling);
                }
            }
            self.fill_window(0xff, 1, TILE, 4 * count);
            let src = LEVELS + planes.arrange(channels, color);
            self.run(&mut walk_box(
                [src, TILE],
                [planes, Strides::new(4, false, 1, count)],
                [3, 1, count],
                1,
            ));
            self.carry(Buffer::WINDOW, Buffer::result(0), &Walk::new(TILE, 4 * first, 4 * count));
        }
    }
}

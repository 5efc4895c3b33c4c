//! Walks between boxes of pixels, whichever way each holds its channels.

use super::walk::{Axis, Walk};
use crate::picture::Color;

/// Strides in elements between the channels, the pixels and the rows of an image.
#[derive(Clone, Copy)]
pub struct Strides {
    pub channel: i64,
    pub pixel: i64,
    pub row: i64,
}

impl Strides {
    pub fn new(channels: i64, planar: bool, rows: i64, columns: i64) -> Self {
        match planar {
            true => Self { channel: rows * columns, pixel: 1, row: columns },
            false => Self { channel: 1, pixel: channels, row: columns * channels },
        }
    }

    /// Has the channels read in the order of `color`, or one repeated. Returns where the first is.
    pub fn arrange(&mut self, own_channels: i64, color: Color) -> i64 {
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
pub fn walk_box(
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

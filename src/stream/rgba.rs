//! Streams a model's tensor back into pixels: planes of values, then of levels, then RGBA.

use super::{Buffer, LEVELS, Stream, TILE};
use crate::picture::Encoding;
use crate::plan::pixels::{Strides, walk_box};
use crate::plan::walk::Walk;
use crate::{DType, kernels};

impl Stream<'_> {
    /// Writes result 0 as opaque RGBA, from the one image in input 0.
    pub(crate) fn write_rgba(&mut self, encoding: &Encoding, pixels: i64) {
        let Encoding { dtype, channels, planar, color, scaling } = *encoding;
        let (width, source) = (dtype.width() as i64, Strides::new(channels, planar, 1, pixels));
        let step = (self.tuning.tile() / (4 * width)).max(1);
        self.cover(0, 4 * step.min(pixels));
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
                    let levels = &mut levels[start..][..(count as usize).next_multiple_of(16)];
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

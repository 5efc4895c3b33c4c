//! From a model's tensor back to pixels.

use super::pixel_format::{ImageLayout, PixelFormat};
use super::placement::ImageSize;
use crate::error::{Result, ensure};
use crate::picture::{Color, Encoding};
use crate::shape::OwnedLayout;
use crate::stream::Stream;
use crate::{Code, DType, Layout, Op};

/// Undoes the normalisation of one image. The result is opaque RGBA: uint8 `[height, width, 4]`.
#[derive(Debug)]
pub struct ToImage {
    input_bytes: usize,
    encoding: Encoding,
    result: OwnedLayout,
}

impl ToImage {
    /// Reads an image of 1 or 3 channels, with or without a batch axis of 1.
    ///
    /// # Errors
    /// Another shape, a dtype that is neither a float nor `uint8`, or a bad normalisation.
    pub fn new(x: Layout, format: &PixelFormat) -> Result<Self> {
        let (dtype, shape) = (x.dtype(), x.shape());
        ensure!(
            dtype == DType::Uint8 || dtype.range().is_none(),
            InvalidDtype,
            "x is {}; it must be a float dtype or uint8",
            dtype
        );
        ensure!(
            matches!(shape.len(), 3 | 4),
            InvalidRank,
            "x has shape {}; it must have 3 axes, or 4 with a batch of 1; reshape adds an axis of 1",
            shape
        );
        let (batch, image) = shape.split_at(shape.len() - 3);
        ensure!(
            matches!(batch, [] | [1]),
            InvalidShape,
            "x has shape {}, which is not one image; slice one out of the batch",
            shape
        );
        let (layout, channels, height, width) = match format.layout {
            ImageLayout::Nchw => ("nchw", image[0], image[1], image[2]),
            ImageLayout::Nhwc => ("nhwc", image[2], image[0], image[1]),
        };
        ensure!(
            channels == 1 || (channels == 3 && format.color != Color::Gray),
            InvalidShape,
            "x has shape {}, which is {} channels in layout \"{}\"; it must have 1, or 3 if color is not \"gray\". Check the layout option; RGBA pixels go into new ImageData() as they are",
            shape,
            channels,
            layout,
        );
        ImageSize { width, height }.checked("the image", Code::InvalidShape)?;
        let result = OwnedLayout::new(DType::Uint8, vec![height, width, 4])?;
        Ok(Self { input_bytes: x.bytes(), encoding: format.encoding(dtype, channels)?, result })
    }
}

impl Op for ToImage {
    fn input_bytes(&self, index: usize) -> Option<usize> {
        (index == 0).then_some(self.input_bytes)
    }

    fn results(&self, visit: &mut dyn FnMut(Layout) -> Result<()>) -> Result<()> {
        visit(self.result.get())
    }

    fn run(&self, stream: &mut Stream) {
        stream.write_rgba(&self.encoding, self.result.get().numel() as i64 / 4);
    }
}

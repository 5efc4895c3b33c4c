//! How image ops describe their work: the counterpart of [`crate::moves`] for pixels.

use crate::DType;
use std::ops::Range;

/// The longest side of any image: given, resized or returned.
pub const MAX_SIDE: i64 = 32_768;

/// A resampling filter. Each gives Pillow 12's bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    /// The nearest pixel.
    Nearest,
    /// A triangle of radius 1.
    #[default]
    Bilinear,
    /// Keys' cubic of radius 2, with a = -0.5.
    Bicubic,
    /// A windowed sinc of radius 3.
    Lanczos,
}

/// How to resample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampling {
    /// The filter.
    pub filter: Filter,
    /// Whether to stretch the filter when shrinking. This is the default. Without it, bilinear is
    /// OpenCV's `INTER_LINEAR` to within one level.
    pub antialias: bool,
}

impl Default for Sampling {
    fn default() -> Self {
        Self { filter: Filter::Bilinear, antialias: true }
    }
}

/// The channels of a model's input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Color {
    /// Red, green, blue.
    #[default]
    Rgb,
    /// Blue, green, red.
    Bgr,
    /// One channel of luma, as Pillow's `convert("L")` makes it.
    Gray,
}

/// What happens to one side of an image, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// The length that it has.
    pub source: i64,
    /// The length that it is resized to.
    pub resized: i64,
    /// Where the resized picture starts in the result. It is negative for a crop.
    pub offset: i64,
    /// The length of the result.
    pub result: i64,
}

impl Extent {
    /// The resized pixels that land in the result. There is at least one.
    pub(crate) fn visible(self) -> Range<i64> {
        (-self.offset).max(0)..self.resized.min(self.result - self.offset)
    }
}

/// A level is `(value * std + mean) / scale`, and a value is `(level * scale - mean) / std`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scaling {
    pub scale: f64,
    pub mean: f64,
    pub std: f64,
}

/// How a tensor holds the pixels of its images.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Encoding {
    pub dtype: DType,
    pub channels: i64,
    /// Whether each channel is a plane of its own.
    pub planar: bool,
    pub color: Color,
    /// For each channel of a float dtype.
    pub scaling: [Scaling; 3],
}

/// Resamples one input into its place in result 0, and pads around it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PictureMove<'a> {
    /// The input, and also its place in the batch.
    pub index: usize,
    pub source_channels: i64,
    pub x: Extent,
    pub y: Extent,
    pub sampling: Sampling,
    pub encoding: &'a Encoding,
    /// The level of each channel outside the picture.
    pub padding: [u8; 3],
}

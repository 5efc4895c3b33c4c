//! From pixels to a resized image, or to a model's input.

use super::pixel_format::{ImageLayout, PixelFormat, per_channel};
use super::placement::{Fit, ImageSize, Resize};
use crate::error::{Result, ensure, error};
use crate::picture::{Color, Encoding, Extent, PictureMove, Sampling};
use crate::shape::OwnedLayout;
use crate::stream::Stream;
use crate::{DType, Layout, Op, Scalar};

/// The options of [`Resample::to_tensor`].
#[derive(Clone, Copy, Debug)]
pub struct ImageToTensorOptions<'a> {
    /// The geometry.
    pub fit: Fit,
    /// The filter.
    pub sampling: Sampling,
    /// The channels, their order and their normalisation.
    pub format: PixelFormat<'a>,
    /// Whole levels, normalised like any pixel: one, or one for each channel. The default is 0.
    pub padding_value: &'a [f64],
    /// `float32`, which is the default, `float16` or `uint8`.
    pub dtype: DType,
}

impl Default for ImageToTensorOptions<'_> {
    fn default() -> Self {
        let (fit, sampling, format) = Default::default();
        Self { fit, sampling, format, padding_value: &[0.0], dtype: DType::Float32 }
    }
}

impl ImageToTensorOptions<'_> {
    /// The result's encoding and its padding levels, if every option but the geometry is right.
    pub(crate) fn check(&self) -> Result<(Encoding, [u8; 3])> {
        let dtype = self.dtype;
        ensure!(
            matches!(dtype, DType::Float32 | DType::Float16 | DType::Uint8),
            InvalidDtype,
            "dtype is {}; it must be float32, float16 or uint8",
            dtype,
        );
        let encoding = self.format.encoding(dtype, if self.format.color == Color::Gray { 1 } else { 3 })?;
        let mut padding = [0; 3];
        for (level, value) in
            padding.iter_mut().zip(per_channel("paddingValue", self.padding_value, encoding.channels)?)
        {
            *level =
                Scalar::Float(value).encode(DType::Uint8, "paddingValue, a level before normalising,")? as u8;
        }
        Ok((encoding, padding))
    }
}

/// Resamples images in one pass, with Pillow 12's bytes. Images are uint8 `[height, width, channels]`,
/// with 1, 3 or 4 channels.
#[derive(Debug)]
pub struct Resample {
    /// The channels and the geometry of each image.
    images: Vec<(i64, [Extent; 2])>,
    sampling: Sampling,
    encoding: Encoding,
    padding: [u8; 3],
    result: OwnedLayout,
}

impl Resample {
    /// Resizes one image, each channel on its own.
    ///
    /// # Errors
    /// A tensor that is not an image, or a side outside the limits.
    pub fn resize(image: Layout, to: Resize, sampling: Sampling) -> Result<Self> {
        let (size, channels) = ImageSize::of(image)?;
        let extents @ [x, y] = Fit { resize: Some(to), ..Fit::default() }.place(size)?;
        let format = PixelFormat { layout: ImageLayout::Nhwc, ..PixelFormat::default() };
        Ok(Self {
            images: vec![(channels, extents)],
            sampling,
            encoding: format.encoding(DType::Uint8, channels)?,
            padding: [0; 3],
            result: OwnedLayout::new(DType::Uint8, vec![y.result, x.result, channels])?,
        })
    }

    /// Converts, resizes, crops or pads, and normalises images into one batch.
    ///
    /// # Errors
    /// As [`Self::resize`], a bad option, no images, or images that end at different sizes.
    pub fn to_tensor(images: &[Layout], options: &ImageToTensorOptions) -> Result<Self> {
        Self::from_sizes(&images.iter().copied().map(ImageSize::of).collect::<Result<Vec<_>>>()?, options)
    }

    /// As [`Self::to_tensor`], from what [`ImageSize::of`] gives.
    pub(crate) fn from_sizes(images: &[(ImageSize, i64)], options: &ImageToTensorOptions) -> Result<Self> {
        let (encoding, padding) = options.check()?;
        let mut placed: Vec<(i64, [Extent; 2])> = Vec::new();
        for (index, &(size, channels)) in images.iter().enumerate() {
            let extents @ [x, y] = options.fit.place(size)?;
            placed.push((channels, extents));
            let [first_x, first_y] = placed[0].1;
            ensure!(
                (x.result, y.result) == (first_x.result, first_y.result),
                InvalidShape,
                "image {} ends at {}×{} pixels, but image 0 at {}×{}; a batch needs one size, so set cropOrPad",
                index,
                width = x.result,
                height = y.result,
                firstWidth = first_x.result,
                firstHeight = first_y.result,
            );
        }
        let (_, [x, y]) = placed
            .first()
            .ok_or_else(|| error!(InvalidArgument, "the list is empty; it needs at least one image"))?;
        let mut shape = vec![placed.len() as i64, y.result, x.result];
        shape.insert(if encoding.planar { 1 } else { 3 }, encoding.channels);
        let result = OwnedLayout::new(encoding.dtype, shape)?;
        Ok(Self { images: placed, sampling: options.sampling, encoding, padding, result })
    }
}

impl Op for Resample {
    fn input_bytes(&self, index: usize) -> Option<usize> {
        self.images.get(index).map(|(channels, [x, y])| (channels * x.source * y.source) as usize)
    }

    fn results(&self, visit: &mut dyn FnMut(Layout) -> Result<()>) -> Result<()> {
        visit(self.result.get())
    }

    fn run(&self, stream: &mut Stream) {
        let Self { sampling, ref encoding, padding, .. } = *self;
        for (index, &(source_channels, [x, y])) in self.images.iter().enumerate() {
            stream.write_picture(PictureMove { index, source_channels, x, y, sampling, encoding, padding });
        }
    }
}

//! How a model wants its pixels: the options that both directions share.

use crate::DType;
use crate::error::{Result, ensure};
use crate::picture::{Color, Encoding, Scaling};

/// The order of an image tensor's axes, after the batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ImageLayout {
    /// Channels, height, width.
    #[default]
    Nchw,
    /// Height, width, channels.
    Nhwc,
}

/// A value is `(level * scale - mean) / std`. A `uint8` tensor holds levels, and takes none of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct PixelFormat<'a> {
    /// The channels.
    pub color: Color,
    /// The order of the axes.
    pub layout: ImageLayout,
    /// The default is 1/255.
    pub scale: Option<f64>,
    /// One number, or one for each of the tensor's channels. The default is 0.
    pub mean: Option<&'a [f64]>,
    /// Likewise. The default is 1.
    pub std: Option<&'a [f64]>,
}

/// One value for each channel, from one for all or one for each.
pub(super) fn per_channel(argument: &str, values: &[f64], channels: i64) -> Result<[f64; 3]> {
    ensure!(
        values.len() == 1 || values.len() as i64 == channels,
        InvalidArgument,
        "{} is {}; it must be one number, or one for each channel, of which the tensor has {}",
        argument,
        values,
        channels,
    );
    Ok([0, 1, 2].map(|channel| values[channel % values.len()]))
}

impl PixelFormat<'_> {
    pub(super) fn encoding(&self, dtype: DType, channels: i64) -> Result<Encoding> {
        ensure!(
            dtype != DType::Uint8 || (self.scale.is_none() && self.mean.is_none() && self.std.is_none()),
            InvalidArgument,
            "a {} tensor holds levels, so it takes no scale, mean or std; leave them out, or use a float dtype",
            dtype,
        );
        let scale = self.scale.unwrap_or(1.0 / 255.0);
        let mean = per_channel("mean", self.mean.unwrap_or(&[0.0]), channels)?;
        let std = per_channel("std", self.std.unwrap_or(&[1.0]), channels)?;
        let scaling = [0, 1, 2].map(|channel| Scaling { scale, mean: mean[channel], std: std[channel] });
        for Scaling { scale, mean, std } in scaling {
            for (argument, value) in [("scale", scale), ("std", std)] {
                ensure!(
                    value != 0.0 && value.is_finite(),
                    InvalidArgument,
                    "{} is {}; it must be a finite number other than 0",
                    argument,
                    value
                );
            }
            ensure!(
                (((255.0 * scale.abs() + mean.abs()) / std) as f32).is_finite(),
                InvalidArgument,
                "scale {}, mean {} and std {} give values that are not finite in float32",
                scale,
                mean,
                std,
            );
        }
        Ok(Encoding { dtype, channels, planar: self.layout == ImageLayout::Nchw, color: self.color, scaling })
    }
}

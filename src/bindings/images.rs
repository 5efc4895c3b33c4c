//! Exports for images.

use super::args::Args;
use super::{execute, exports};
use crate::error::{Result, ensure, error};
use crate::ops::{
    Align, Fit, ImageLayout, ImageSize, ImageToTensorOptions, PixelFormat, Resample, Resize, ToImage,
};
use crate::{Color, DType, Filter, Layout, Sampling};

/// An object that may have any of the four properties. Exactly one rule must be among them.
fn resize_rule(args: &mut Args) -> Result<Resize> {
    Ok(match [args.optional(), args.optional(), args.optional(), args.optional()] {
        [Some(width), Some(height), None, None] => Resize::Exactly(ImageSize { width, height }),
        [None, None, Some(edge), None] => Resize::ShortestEdge(edge),
        [None, None, None, Some(edge)] => Resize::LongestEdge(edge),
        _ => {
            return Err(error!(
                InvalidArgument,
                "a resize takes exactly one rule: both width and height, or shortestEdge, or longestEdge"
            ));
        }
    })
}

fn size(args: &mut Args) -> ImageSize {
    ImageSize { width: args.integer(), height: args.integer() }
}

fn sampling(args: &mut Args) -> Sampling {
    let filter = args.choice(&[Filter::Nearest, Filter::Bilinear, Filter::Bicubic, Filter::Lanczos]);
    Sampling { filter, antialias: args.flag() }
}

/// Room for the lists of mean, std and padding.
type Channels = [[f64; 4]; 3];

fn per_channel<'a>(args: &mut Args, argument: &str, room: &'a mut [f64; 4]) -> Result<Option<&'a [f64]>> {
    let Some(count) = args.optional().map(|count| count as usize) else { return Ok(None) };
    ensure!(
        count <= room.len(),
        InvalidArgument,
        "{} has {} numbers; it must have one, or one for each channel",
        argument,
        count
    );
    room[..count].fill_with(|| args.number());
    Ok(Some(&room[..count]))
}

fn format<'a>(args: &mut Args, mean: &'a mut [f64; 4], std: &'a mut [f64; 4]) -> Result<PixelFormat<'a>> {
    Ok(PixelFormat {
        color: args.choice(&[Color::Rgb, Color::Bgr, Color::Gray]),
        layout: args.choice(&[ImageLayout::Nchw, ImageLayout::Nhwc]),
        scale: Some(args.number()).filter(|scale| !scale.is_nan()),
        mean: per_channel(args, "mean", mean)?,
        std: per_channel(args, "std", std)?,
    })
}

fn options<'a>(args: &mut Args, [mean, std, padding]: &'a mut Channels) -> Result<ImageToTensorOptions<'a>> {
    Ok(ImageToTensorOptions {
        fit: Fit {
            resize: args.flag().then(|| resize_rule(args)).transpose()?,
            crop_or_pad: args.flag().then(|| size(args)),
            align: args.choice(&[Align::Center, Align::Start]),
        },
        sampling: sampling(args),
        format: format(args, mean, std)?,
        padding_value: per_channel(args, "paddingValue", padding)?.unwrap_or(&[0.0]),
        dtype: args.dtype(),
    })
}

exports! {
    fn resize(args) {
        execute(args.caller, &Resample::resize(args.tensor()?, resize_rule(args)?, sampling(args))?)
    }

    fn imageToTensor(args) {
        let mut room = Channels::default();
        let options = options(args, &mut room)?;
        let (mut images, count) = (Vec::new(), args.integer() as usize);
        for index in 0..count {
            // The wrapper sends no token lists here, so each has a dtype.
            args.item(index, count, &mut |dtype, shape| {
                ImageSize::of(Layout::new(dtype.unwrap_or(DType::Bool), shape)?).map(|image| images.push(image))
            })?;
        }
        execute(args.caller, &Resample::from_sizes(&images, &options)?)
    }

    fn imagePlacement(args) {
        let mut room = Channels::default();
        let options = options(args, &mut room)?;
        options.check()?;
        let source = if args.flag() { ImageSize::of(args.tensor()?)?.0 } else { size(args) };
        let [x, y] = options.fit.place(source)?;
        args.caller.reply_slice(&[x.offset, y.offset, x.resized, y.resized, x.source, y.source]);
        Ok(())
    }

    fn tensorToImage(args) {
        let [mut mean, mut std, _] = Channels::default();
        execute(args.caller, &ToImage::new(args.tensor()?, &format(args, &mut mean, &mut std)?)?)
    }
}

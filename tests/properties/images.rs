//! Each image op beside its naive loop: whole images, one pass after another, in plain arithmetic.

use super::draw::{Draw, layout};
use super::naive::{at, build};
use half::f16;
use std::f64::consts::PI;
use std::slice::from_ref;
use tensorprep::ops::{
    Align, Fit, ImageLayout, ImageSize, ImageToTensorOptions, PixelFormat, Resample, Resize, ToImage,
};
use tensorprep::{Color, DType, Filter, Sampling, Tensor};

/// Each level, as a slice that outlives any call.
static LEVELS: [u8; 256] = {
    let (mut levels, mut level) = ([0; 256], 0);
    while level < 256 {
        levels[level] = level as u8;
        level += 1;
    }
    levels
};

fn level(value: i64) -> &'static [u8] {
    from_ref(&LEVELS[value.clamp(0, 255) as usize])
}

fn level_at(image: &Tensor, index: [i64; 3]) -> i64 {
    at(image, index).unwrap()[0].into()
}

/// The taps of each resized pixel, with weights of 22 bits.
fn taps(from: i64, to: i64, Sampling { filter, antialias }: Sampling) -> Vec<Vec<(i64, i64)>> {
    let scale = from as f64 / to as f64;
    let sinc = |x: f64| if x == 0.0 { 1.0 } else { (x * PI).sin() / (x * PI) };
    let (radius, kernel): (f64, &dyn Fn(f64) -> f64) = match filter {
        Filter::Bilinear if from != to => (1.0, &|x| 1.0 - x),
        Filter::Bicubic if from != to => (2.0, &|x| {
            if x < 1.0 { (1.5 * x - 2.5) * x * x + 1.0 } else { (((x - 5.0) * x + 8.0) * x - 4.0) * -0.5 }
        }),
        Filter::Lanczos if from != to => (3.0, &|x| sinc(x) * sinc(x / 3.0)),
        _ => {
            let positions = std::iter::successors(Some(scale / 2.0), |position| Some(position + scale));
            return positions.take(to as usize).map(|position| vec![(position as i64, 1 << 22)]).collect();
        }
    };
    let stretch = if antialias { scale.max(1.0) } else { 1.0 };
    let pixel = |index: i64| {
        let centre = (index as f64 + 0.5) * scale;
        let span = ((centre - radius * stretch + 0.5) as i64).max(0)
            ..((centre + radius * stretch + 0.5) as i64).min(from);
        let weight = |tap: i64| {
            Some(((tap as f64 - centre + 0.5) * (1.0 / stretch)).abs())
                .filter(|&x| x < radius)
                .map_or(0.0, kernel)
        };
        let total: f64 = span.clone().map(weight).sum();
        span.map(|tap| (tap, (weight(tap) / total * f64::from(1 << 22)).round() as i64)).collect()
    };
    (0..to).map(pixel).collect()
}

fn resized(image: &Tensor, size: ImageSize, sampling: Sampling) -> Tensor {
    [(1, size.width), (0, size.height)].into_iter().fold(image.clone(), |image, (axis, to)| {
        let (taps, mut shape) = (taps(image.shape[axis], to, sampling), image.shape.clone());
        shape[axis] = to;
        build(DType::Uint8, &shape, |index| {
            let weighed = taps[index[axis] as usize].iter().map(|&(tap, weight)| {
                let mut source = [index[0], index[1], index[2]];
                source[axis] = tap;
                level_at(&image, source) * weight
            });
            level((weighed.sum::<i64>() + (1 << 21)) >> 22)
        })
    })
}

fn size(draw: &mut Draw) -> ImageSize {
    let (widest, tallest) = draw.pick(&[(5, 5), (45, 45), (200, 6), (6, 200)]);
    ImageSize { width: draw.int(1, widest), height: draw.int(1, tallest) }
}

/// An image, a size for it that may keep either side, and a way to get there.
fn job(draw: &mut Draw) -> (Tensor, ImageSize, Sampling) {
    let (own, new, channels) = (size(draw), size(draw), draw.pick(&[1, 3, 4]));
    let to = ImageSize {
        width: draw.pick(&[own.width, new.width, new.width]),
        height: draw.pick(&[own.height, new.height, new.height]),
    };
    let filter = draw.pick(&[Filter::Nearest, Filter::Bilinear, Filter::Bicubic, Filter::Lanczos]);
    (
        draw.tensor(DType::Uint8, &[own.height, own.width, channels]),
        to,
        Sampling { filter, antialias: !draw.one_in(3) },
    )
}

pub fn resize(draw: &mut Draw) {
    let (image, to, sampling) = job(draw);
    let op = Resample::resize(layout(&image), Resize::Exactly(to), sampling).unwrap();
    draw.check(&op, from_ref(&image), &[resized(&image, to, sampling)]);
}

/// Powers of two, so that the values are exact in float32 and there is one right answer.
const MEAN: [f64; 3] = [0.5, -3.25, 40.0];
const STD: [f64; 3] = [1.0, -0.5, 4.0];

fn format(draw: &mut Draw, dtype: DType, color: Color, channels: usize) -> PixelFormat<'static> {
    let (layout, floats) = (draw.pick(&[ImageLayout::Nchw, ImageLayout::Nhwc]), dtype != DType::Uint8);
    let (mean, std) = (floats.then_some(&MEAN[..channels]), floats.then_some(&STD[..channels]));
    PixelFormat { color, layout, scale: floats.then_some(0.125), mean, std }
}

fn encode(dtype: DType, level: f64, channel: usize) -> Vec<u8> {
    let value = (level * 0.125 - MEAN[channel]) / STD[channel] + 0.0;
    match dtype {
        DType::Uint8 => vec![level as u8],
        DType::Float16 => f16::from_f64(value).to_le_bytes().into(),
        DType::Float32 => (value as f32).to_le_bytes().into(),
        _ => value.to_le_bytes().into(),
    }
}

/// `[channel, y, x]` in the order of `layout`.
fn in_layout(layout: ImageLayout, [channel, y, x]: [i64; 3]) -> [i64; 3] {
    if layout == ImageLayout::Nchw { [channel, y, x] } else { [y, x, channel] }
}

pub fn to_tensor(draw: &mut Draw) {
    let ((image, to, sampling), result) = (job(draw), size(draw));
    let (color, align) =
        (draw.pick(&[Color::Rgb, Color::Bgr, Color::Gray]), draw.pick(&[Align::Center, Align::Start]));
    let (dtype, channels) = (
        draw.pick(&[DType::Float32, DType::Float16, DType::Uint8]),
        if color == Color::Gray { 1 } else { 3 },
    );
    let (format, padding) =
        (format(draw, dtype, color, channels), draw.pick(&[[0.0; 3], [114.0; 3], [1.0, 2.0, 255.0]]));
    let result = if draw.one_in(3) { to } else { result };

    let converted = build(DType::Uint8, &[image.shape[0], image.shape[1], channels as i64], |index| {
        let own = |channel: i64| level_at(&image, [index[0], index[1], channel % image.shape[2]]);
        level(match color {
            Color::Rgb => own(index[2]),
            Color::Bgr => own(2 - index[2]),
            Color::Gray => (19_595 * own(0) + 38_470 * own(1) + 7_471 * own(2) + 32_768) >> 16,
        })
    });
    let picture = resized(&converted, to, sampling);
    let margin = |outer: i64, inner: i64| if align == Align::Center { (outer - inner) / 2 } else { 0 };
    let values: Vec<_> =
        (0..channels * 256).map(|entry| encode(dtype, (entry % 256) as f64, entry / 256)).collect();
    let shape =
        [&[2], &in_layout(format.layout, [channels as i64, result.height, result.width])[..]].concat();
    let expected = build(dtype, &shape, |index| {
        let [y, x, channel] = if format.layout == ImageLayout::Nchw {
            [index[2], index[3], index[1]]
        } else {
            [index[1], index[2], index[3]]
        };
        let pixel =
            at(&picture, [y - margin(result.height, to.height), x - margin(result.width, to.width), channel]);
        &values[channel as usize * 256
            + pixel.map_or(padding[channel as usize] as usize, |pixel| pixel[0].into())]
    });
    let fit = Fit { resize: Some(Resize::Exactly(to)), crop_or_pad: Some(result), align };
    let options = ImageToTensorOptions { fit, sampling, format, padding_value: &padding[..channels], dtype };
    let op = Resample::to_tensor(&[layout(&image); 2], &options).unwrap();
    draw.check(&op, &[image.clone(), image], &[expected]);
}

pub fn to_image(draw: &mut Draw) {
    let (ImageSize { width, height }, channels) = (size(draw), draw.pick(&[1, 3]));
    let (dtype, color) = (
        draw.pick(&[DType::Uint8, DType::Float16, DType::Float32, DType::Float64]),
        draw.pick(&[Color::Rgb, Color::Bgr]),
    );
    let format = format(draw, dtype, color, channels as usize);
    let noise = draw.tensor(DType::Uint8, &in_layout(format.layout, [channels, height, width]));
    // Halves from -20 up to 362, for ties and for both clamps.
    let exact = |byte: usize| if dtype == DType::Uint8 { byte as f64 } else { byte as f64 * 1.5 - 20.0 };
    let values: Vec<_> = (0..3 * 256).map(|entry| encode(dtype, exact(entry % 256), entry / 256)).collect();
    let x = build(dtype, &noise.shape, |index| {
        let channel = index[if format.layout == ImageLayout::Nchw { 0 } else { 2 }];
        &values[(channel * 256 + level_at(&noise, [index[0], index[1], index[2]])) as usize]
    });
    let expected = build(DType::Uint8, &[height, width, 4], |index| {
        let channel = if color == Color::Bgr { 2 - index[2] } else { index[2] };
        let byte = || level_at(&noise, in_layout(format.layout, [channel % channels, index[0], index[1]]));
        level(if index[2] == 3 { 255 } else { exact(byte() as usize).round_ties_even() as i64 })
    });
    draw.check(&ToImage::new(layout(&x), &format).unwrap(), &[x], &[expected]);
}

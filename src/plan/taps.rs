//! Which source pixels each resized pixel is made of, and their weights.
//!
//! Pillow's bytes depend on every rounding here, so the positions, the polynomials and the sums
//! are worked out in Pillow's order.

use crate::picture::{Extent, Filter, Sampling};
use std::f64::consts::PI;
use std::ops::Range;

/// Weights are fixed point, with this many bits after the point.
pub const WEIGHT_BITS: u32 = 22;
/// SIMD128 multiplies pairs only in 16 bits, so a weight is split: `(high << LOW_BITS) + low`.
pub const LOW_BITS: u32 = 11;

/// The weights of two neighbouring taps. Each word has the first tap in its lower half.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WeightPair {
    pub high: u32,
    pub low: u32,
}

/// The taps of one resized pixel. Neither end ever goes back from one pixel to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint {
    /// The first source pixel.
    pub first: u32,
    /// A single tap is a copy, and has no weights.
    pub taps: u32,
    /// Where its weights start. An odd tap is paired with a weight of 0.
    pub weights: u32,
}

impl Footprint {
    pub fn end(self) -> u32 {
        self.first + self.taps
    }
}

/// The footprints of the visible pixels along one side.
#[derive(Debug)]
pub struct Taps {
    pub footprints: Vec<Footprint>,
    pub weights: Vec<WeightPair>,
}

impl Taps {
    pub fn new(side: Extent, sampling: Sampling) -> Self {
        let (visible, scale) = (side.visible(), side.source as f64 / side.resized as f64);
        let mut taps = Self {
            footprints: Vec::with_capacity((visible.end - visible.start) as usize),
            weights: Vec::new(),
        };
        let (radius, kernel): (f64, fn(f64) -> f64) = match sampling.filter {
            Filter::Bilinear if scale != 1.0 => (1.0, bilinear),
            Filter::Bicubic if scale != 1.0 => (2.0, bicubic),
            Filter::Lanczos if scale != 1.0 => (3.0, lanczos),
            _ => return taps.nearest(visible, scale, side.source),
        };
        let stretch = if sampling.antialias { scale.max(1.0) } else { 1.0 };
        let (reach, shrink) = (radius * stretch, 1.0 / stretch);
        let mut exact = Vec::new();
        for pixel in visible {
            let centre = (pixel as f64 + 0.5) * scale;
            // A cast to unsigned truncates, and stops at 0.
            let (first, end) =
                ((centre - reach + 0.5) as u32, ((centre + reach + 0.5) as u32).min(side.source as u32));
            exact.clear();
            (first..end).for_each(|tap| exact.push(kernel((f64::from(tap) - centre + 0.5) * shrink)));
            taps.push(first, &exact);
        }
        taps
    }

    /// Pillow adds up the position step by step, so its rounding errors depend on the way there.
    fn nearest(mut self, visible: Range<i64>, scale: f64, source: i64) -> Self {
        let mut position = scale * 0.5;
        for pixel in 0..visible.end {
            if pixel >= visible.start {
                self.footprints.push(Footprint {
                    first: (position as u32).min(source as u32 - 1),
                    taps: 1,
                    weights: 0,
                });
            }
            position += scale;
        }
        self
    }

    fn push(&mut self, first: u32, exact: &[f64]) {
        self.footprints.push(Footprint {
            first,
            taps: exact.len() as u32,
            weights: self.weights.len() as u32,
        });
        let total: f64 = exact.iter().sum();
        for taps in exact.chunks(2) {
            let mut pair = WeightPair::default();
            for (&weight, shift) in taps.iter().zip([0, 16]) {
                let weight = weight / total * f64::from(1 << WEIGHT_BITS);
                let fixed = (weight + 0.5f64.copysign(weight)) as i32;
                pair.high |= u32::from((fixed >> LOW_BITS) as u16) << shift;
                pair.low |= (fixed as u32 & ((1 << LOW_BITS) - 1)) << shift;
            }
            self.weights.push(pair);
        }
    }

    pub fn most_taps(&self) -> i64 {
        self.footprints.iter().fold(0, |most, footprint| most.max(footprint.taps.into()))
    }

    /// Lists the source pixels that some footprint has, and renumbers the footprints by that list.
    /// A shrink without antialiasing then reads only a few of its rows.
    pub fn skip_unused(&mut self) -> Vec<u32> {
        let (mut used, mut next) = (Vec::new(), 0);
        for footprint in &mut self.footprints {
            (next.max(footprint.first)..footprint.end()).for_each(|pixel| used.push(pixel));
            next = footprint.end();
            footprint.first = used.len() as u32 - footprint.taps;
        }
        used
    }
}

fn bilinear(x: f64) -> f64 {
    (1.0 - x.abs()).max(0.0)
}

fn bicubic(x: f64) -> f64 {
    match x.abs() {
        x @ ..1.0 => (1.5 * x - 2.5) * x * x + 1.0,
        x @ ..2.0 => -0.5 * (((x - 5.0) * x + 8.0) * x - 4.0),
        _ => 0.0,
    }
}

/// `sinc(x) * sinc(x / 3)`, from one sine: `sin(3a)` is `sin(a) * (3 - 4 * sin(a)^2)`.
///
/// A C library's sine is good to about 1e-16, as this is, and weights keep only 22 bits. The general
/// sine would take three times as long, and add 4 KB gzipped for angles that never come.
fn lanczos(x: f64) -> f64 {
    let x = x.abs();
    if x == 0.0 || x >= 3.0 {
        return f64::from(x == 0.0);
    }
    // Taylor's series, on the half of the arch where it converges quickly.
    let angle = x.min(3.0 - x) * (PI / 3.0);
    let sine = angle * SINE_TERMS.iter().fold(0.0, |sum, term| term - sum * (angle * angle));
    3.0 * sine * sine * (3.0 - 4.0 * sine * sine) / (PI * x * PI * x)
}

/// 1/21!, 1/19!, and so on up to 1/1!.
const SINE_TERMS: [f64; 11] = {
    let (mut terms, mut index) = ([1.0; 11], 1);
    while index < terms.len() {
        terms[10 - index] = terms[11 - index] / (2 * index * (2 * index + 1)) as f64;
        index += 1;
    }
    terms
};

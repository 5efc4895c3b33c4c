//! Element types, and how a number becomes an element.

use crate::error::{Fact, Result, ToFact, ensure};
use half::f16;

/// An element type, named as onnxruntime names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum DType {
    Bool,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int32,
    Uint32,
    Int64,
    Uint64,
    Float16,
    Float32,
    Float64,
}

impl DType {
    /// Every dtype, in the order of the declaration.
    pub const ALL: [Self; 12] = {
        use DType::*;
        [Bool, Int8, Uint8, Int16, Uint16, Int32, Uint32, Int64, Uint64, Float16, Float32, Float64]
    };

    /// The name, such as `float32`.
    pub fn name(self) -> &'static str {
        [
            "bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "float16",
            "float32", "float64",
        ][self as usize]
    }

    /// Bytes in one element.
    pub fn width(self) -> usize {
        [1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8][self as usize]
    }

    /// The least and greatest value of `bool` or an integer dtype.
    pub(crate) fn range(self) -> Option<(i64, u64)> {
        let unused_bits = 64 - 8 * self.width();
        match self {
            Self::Bool => Some((0, 1)),
            Self::Int8 | Self::Int16 | Self::Int32 | Self::Int64 => {
                Some((i64::MIN >> unused_bits, i64::MAX as u64 >> unused_bits))
            }
            Self::Uint8 | Self::Uint16 | Self::Uint32 | Self::Uint64 => Some((0, u64::MAX >> unused_bits)),
            Self::Float16 | Self::Float32 | Self::Float64 => None,
        }
    }
}

impl ToFact for DType {
    fn to_fact(&self) -> Fact {
        self.name().to_fact()
    }
}

/// A number that has no dtype yet, such as a fill value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    /// Exact in every integer dtype that holds it.
    Int(i64),
    /// For the upper half of `uint64`.
    Uint(u64),
    /// Rounded to the nearest in a float dtype. An integer dtype takes only whole ones.
    Float(f64),
}

impl Default for Scalar {
    fn default() -> Self {
        Self::Int(0)
    }
}

impl ToFact for Scalar {
    fn to_fact(&self) -> Fact {
        match *self {
            Self::Int(value) => Fact::Integer(value),
            Self::Uint(value) => Fact::Text(value.to_string()),
            Self::Float(value) => Fact::Float(value),
        }
    }
}

/// One element's little-endian bytes, in the low end.
pub(crate) type Element = u64;

impl Scalar {
    /// The element of `dtype` that stands for this number. `argument` names it in the error.
    pub(crate) fn encode(self, dtype: DType, argument: &str) -> Result<Element> {
        let Some((min, max)) = dtype.range() else {
            return Ok(self.round_to(dtype));
        };
        let exact = match self {
            Self::Int(value) => Some(i128::from(value)),
            Self::Uint(value) => Some(i128::from(value)),
            Self::Float(value) if value.trunc() != value => None,
            Self::Float(value) if value < 0.0 => (value >= i64::MIN as f64).then_some((value as i64).into()),
            // `u64::MAX as f64` is 2^64, one past the range.
            Self::Float(value) => (value < u64::MAX as f64).then_some((value as u64).into()),
        };
        let held = exact.filter(|value| (min.into()..=max.into()).contains(value));
        ensure!(
            held.is_some(),
            InvalidArgument,
            "{} is {}, but {} holds only whole numbers from {} to {}",
            argument,
            value = self,
            dtype,
            min,
            max = i64::try_from(max).map_or(Self::Uint(max), Self::Int),
        );
        Ok(held.unwrap_or(0) as u64 & u64::MAX >> (64 - 8 * dtype.width()))
    }

    fn round_to(self, dtype: DType) -> Element {
        // Each width is rounded from the number itself: rounding twice can miss the nearest.
        let (single, double) = match self {
            Self::Int(value) => (value as f32, value as f64),
            Self::Uint(value) => (value as f32, value as f64),
            Self::Float(value) => (value as f32, value),
        };
        match dtype {
            DType::Float16 => f16_bits(double).into(),
            DType::Float32 => single.to_bits().into(),
            _ => double.to_bits(),
        }
    }
}

/// The nearest float16, ties to even.
pub(crate) fn f16_bits(value: f64) -> u16 {
    // `half` ignores the low bits of an f64, so it takes values just past a tie for the tie.
    // Rounding to an odd f32 first keeps the side of the tie that they are on.
    let single = value as f32;
    let mut bits = single.to_bits();
    if single.is_finite() && f64::from(single) != value {
        bits = (bits - u32::from(f64::from(single).abs() > value.abs())) | 1;
    }
    f16::from_f32(f32::from_bits(bits)).to_bits()
}

#[cfg(test)]
mod tests {
    use super::{DType::*, Scalar::*};

    #[test]
    fn numbers_become_exact_or_nearest_elements() {
        let cases = [
            (Float(16_777_217.0), Int32, Some(16_777_217)),
            (Float(-1.0), Int16, Some(0xffff)),
            (Float(-0.0), Uint8, Some(0)),
            (Float(-0.0), Float32, Some(0x8000_0000)),
            (Float(-(2f64.powi(63))), Int64, Some(1 << 63)),
            (Uint(u64::MAX), Uint64, Some(u64::MAX)),
            // A tie goes to even, and the least step past it goes up.
            (Float(1.0 + 2f64.powi(-11)), Float16, Some(0x3c00)),
            (Float(1.0 + 2f64.powi(-11) + 2f64.powi(-50)), Float16, Some(0x3c01)),
            (Float(1.0 + 3.0 * 2f64.powi(-11) - 2f64.powi(-50)), Float16, Some(0x3c01)),
            (Float(65_520.0), Float16, Some(0x7c00)),
            // Through float64 this would be a tie, and round down.
            (Int((1 << 60) + (1 << 36) + 1), Float32, Some(0x5d80_0001)),
            (Int(2), Bool, None),
            (Int(128), Int8, None),
            (Int(-1), Uint64, None),
            (Float(0.5), Int32, None),
            (Float(f64::NAN), Int32, None),
            (Float(f64::NEG_INFINITY), Int64, None),
            (Float(2f64.powi(63)), Int64, None),
            (Float(2f64.powi(64)), Uint64, None),
        ];
        for (value, dtype, element) in cases {
            assert_eq!(value.encode(dtype, "value").ok(), element, "{value:?} as {dtype:?}");
        }
    }
}

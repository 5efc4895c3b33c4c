//! Sizes that may be names or unknown. Ops work out their shapes on these, so that one piece of
//! code serves a real tensor and a model's declared shape.

use crate::error::{Fact, Result, ToFact, ensure};
use crate::shape::{Layout, MAX_SIZE, PerAxis, check_rank};
use crate::{DType, text};
use std::fmt;

/// The size of an axis, or a bound on one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dim<'a> {
    /// A number.
    Known(i64),
    /// A name and an offset: `S-2` is `Named("S", -2)`. The name stands for a large number.
    Named(&'a str, i64),
    /// Any number.
    Unknown,
}

impl<'a> Dim<'a> {
    /// Reads a named size. A trailing `+n` or `-n` is an offset, and the rest is opaque.
    ///
    /// ```
    /// # use tensorprep::Dim;
    /// assert_eq!(Dim::parse("past + 1").unwrap(), Dim::Named("past", 1));
    /// assert_eq!(Dim::parse("batch-size").unwrap(), Dim::Named("batch-size", 0));
    /// ```
    ///
    /// # Errors
    /// Blank text, or an offset past 2^53 - 1.
    pub fn parse(text: &'a str) -> Result<Self> {
        let text = text::trim(text);
        ensure!(!text.is_empty(), InvalidArgument, "a size's name is empty; write null for an unknown size");
        if let Some(size) = text::integer(text) {
            return Ok(Self::Known(size));
        }
        let sign = text.bytes().rposition(|byte| matches!(byte, b'+' | b'-')).unwrap_or(0);
        let (name, offset) = text.split_at_checked(sign).unwrap_or_default();
        let Some(offset) = text::integer(offset) else {
            return Ok(Self::Named(text, 0));
        };
        ensure!(
            offset.abs() <= MAX_SIZE,
            TooLarge,
            "the offset in \"{}\" is too large; it must be under 2^53",
            size = text
        );
        Ok(Self::Named(text::trim(name), offset))
    }

    pub(crate) fn known(self) -> Option<i64> {
        match self {
            Self::Known(size) => Some(size),
            _ => None,
        }
    }

    pub(crate) fn plus(self, amount: i64) -> Self {
        match self {
            Self::Known(size) => Self::Known(size.saturating_add(amount)),
            Self::Named(name, offset) => Self::Named(name, offset.saturating_add(amount)),
            Self::Unknown => Self::Unknown,
        }
    }

    /// As `to_string`, without the formatter, which would add a KB to the wasm.
    pub(crate) fn text(self) -> String {
        match self {
            Self::Known(size) => size.to_string(),
            Self::Named(name, 0) => name.into(),
            Self::Named(name, offset) => {
                [name, if offset > 0 { "+" } else { "" }, &offset.to_string()].into_iter().collect()
            }
            Self::Unknown => "null".into(),
        }
    }
}

impl fmt::Display for Dim<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text())
    }
}

impl ToFact for Dim<'_> {
    fn to_fact(&self) -> Fact {
        match *self {
            Self::Known(size) => Fact::Integer(size),
            Self::Named(..) => Fact::Text(self.text()),
            Self::Unknown => Fact::Null,
        }
    }
}

/// A shape or a list of bounds, real or symbolic.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Dims<'a> {
    Real(&'a [i64]),
    Symbolic(&'a [Dim<'a>]),
}

impl<'a> Dims<'a> {
    pub fn len(self) -> usize {
        match self {
            Self::Real(sizes) => sizes.len(),
            Self::Symbolic(sizes) => sizes.len(),
        }
    }

    #[inline]
    pub fn get(self, index: usize) -> Dim<'a> {
        match self {
            Self::Real(sizes) => Dim::Known(sizes[index]),
            Self::Symbolic(sizes) => sizes[index],
        }
    }
}

impl ToFact for Dims<'_> {
    fn to_fact(&self) -> Fact {
        Fact::list(self.len(), &|index| self.get(index).to_fact())
    }
}

/// Refuses a shape that no tensor could have, whatever its dtype and its names stand for.
pub(crate) fn check_shape(shape: &[Dim]) -> Result<()> {
    check_rank(shape.len())?;
    // An unknown size may be 0, which makes the tensor small whatever the other sizes are.
    let least: PerAxis<i64> = shape.iter().map(|size| size.known().unwrap_or(0)).collect();
    Layout::new(DType::Uint8, &least)?;
    let exact =
        |size: &Dim| !matches!(size, Dim::Named(_, offset) if offset.unsigned_abs() > MAX_SIZE as u64);
    ensure!(shape.iter().all(exact), TooLarge, "shape {} is too large; offsets must be under 2^53", shape);
    Ok(())
}

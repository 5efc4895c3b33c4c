//! Padding to a size, as pads.

use super::{Pad, PadMode, PadOptions};
use crate::error::{Result, ensure};
use crate::shape::PerAxis;
use crate::{Layout, Scalar};

/// The size that one axis is brought to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TargetSize {
    /// The size that it has.
    Keep,
    /// This size.
    Exactly(i64),
    /// Its own size, rounded up to a multiple of this.
    MultipleOf(i64),
}

/// Where data sits in a longer or shorter axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Align {
    /// Padding and cropping are at the end.
    #[default]
    Start,
    /// They are at both ends, and the odd element is at the end.
    Center,
    /// They are at the start.
    End,
}

impl Align {
    /// The pad before the data, when the axis grows by `growth`. Both are negative for a crop.
    pub(crate) fn before(self, growth: i64) -> i64 {
        match self {
            Self::Start => 0,
            Self::Center => growth / 2,
            Self::End => growth,
        }
    }
}

/// The options of [`Pad::to`].
#[derive(Clone, Copy, Debug, Default)]
pub struct PadToOptions {
    /// What goes in the padding.
    pub mode: PadMode,
    /// The fill of [`PadMode::Constant`].
    pub value: Scalar,
    /// Where the data sits.
    pub align: Align,
    /// Whether an axis may be cut down to its size.
    pub crop: bool,
}

/// `size`, rounded up.
pub(super) fn round_up(size: i64, multiple_of: i64) -> Result<i64> {
    ensure!(
        multiple_of >= 1,
        InvalidArgument,
        "multipleOf is {}; it must be at least 1",
        multipleOf = multiple_of
    );
    Ok(size + (-size).rem_euclid(multiple_of))
}

impl Pad {
    /// Pads each axis to a size.
    ///
    /// # Errors
    /// As [`Pad::new`], and an axis that is longer than its size without `crop`.
    pub fn to(x: Layout, sizes: &[TargetSize], options: &PadToOptions) -> Result<Self> {
        let shape = x.shape();
        ensure!(
            sizes.len() == shape.len(),
            InvalidRank,
            "sizes has {} entries, but shape {} has {} axes; give one for each, with null to keep an axis",
            entries = sizes.len(),
            shape,
            rank = shape.len(),
        );
        let mut pads = PerAxis::new();
        for (axis, (&current, target)) in shape.iter().zip(sizes).enumerate() {
            let size = match *target {
                TargetSize::Keep => current,
                TargetSize::Exactly(size) => size,
                TargetSize::MultipleOf(multiple) => round_up(current, multiple)?,
            };
            ensure!(
                size >= 0,
                InvalidArgument,
                "sizes[{}] is {}; it must be 0 or more, or null to keep the axis",
                axis,
                size
            );
            ensure!(
                options.crop || size >= current,
                InvalidShape,
                "axis {} of shape {} is longer than its size of {}; set crop: true to cut it",
                axis,
                shape,
                size,
            );
            let before = options.align.before(size - current);
            pads.push([before, size - current - before]);
        }
        Self::new(x, &pads, &PadOptions { mode: options.mode, value: options.value, axes: None })
    }
}

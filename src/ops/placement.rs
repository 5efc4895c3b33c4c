//! The geometry of the image ops: what size a picture becomes, and where it lies in the result.

use super::Align;
use crate::error::{Result, ensure};
use crate::picture::{Extent, MAX_SIDE};
use crate::{Code, DType, Error, Layout};

/// A size in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct ImageSize {
    pub width: i64,
    pub height: i64,
}

impl ImageSize {
    /// `what` names the size in an error, and `code` is for a side below 1.
    pub(crate) fn checked(self, what: &str, code: Code) -> Result<Self> {
        let Self { width, height } = self;
        if width.min(height) < 1 {
            let facts: [(_, &dyn crate::error::ToFact); 3] =
                [("what", &what), ("width", &width), ("height", &height)];
            return Err(Error::new(code, "{} is {}×{} pixels; each side must be at least 1", &facts));
        }
        ensure!(
            width.max(height) <= MAX_SIDE,
            TooLarge,
            "{} is {}×{} pixels; each side must be at most 32768",
            what,
            width,
            height
        );
        Ok(self)
    }

    /// The size and the channels of an image.
    pub(crate) fn of(image: Layout) -> Result<(Self, i64)> {
        let (dtype, shape) = (image.dtype(), image.shape());
        ensure!(dtype == DType::Uint8, InvalidDtype, "the image is {}; it must be uint8", dtype);
        ensure!(
            shape.len() == 3,
            InvalidRank,
            "the image has shape {}; it must be decoded pixels, as [height, width, channels]",
            shape
        );
        let size = Self { width: shape[1], height: shape[0] }.checked("the image", Code::InvalidShape)?;
        ensure!(
            matches!(shape[2], 1 | 3 | 4),
            InvalidShape,
            "the image has shape {}; it must be [height, width, channels], with 1, 3 or 4 channels",
            shape,
        );
        Ok((size, shape[2]))
    }
}

/// The size to resize to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resize {
    /// This size.
    Exactly(ImageSize),
    /// The shorter side becomes this, and the other is rounded down.
    ShortestEdge(i64),
    /// The longer side becomes this, and the other is rounded to the nearest, ties to even.
    LongestEdge(i64),
}

impl Resize {
    fn apply(self, ImageSize { width, height }: ImageSize) -> Result<ImageSize> {
        let (argument, edge, side) = match self {
            Self::Exactly(size) => return size.checked("the new size", Code::InvalidArgument),
            Self::ShortestEdge(edge) => ("shortestEdge", edge, width.min(height)),
            Self::LongestEdge(edge) => ("longestEdge", edge, width.max(height)),
        };
        ensure!(edge >= 1, InvalidArgument, "{} is {}; it must be at least 1", argument, edge);
        // The product is exact, and the quotient too near the truth to round the wrong way.
        let scaled = |other: i64| match (self, edge as f64 * other as f64 / side as f64) {
            (Self::ShortestEdge(_), exact) => exact as i64,
            (_, exact) => (exact.round_ties_even() as i64).max(1),
        };
        ImageSize { width: scaled(width), height: scaled(height) }
            .checked("the new size", Code::InvalidArgument)
    }
}

/// How a picture is fitted into a result.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    /// Without it, the picture keeps its size.
    pub resize: Option<Resize>,
    /// The result's size: what is larger is cropped, and what is smaller is padded.
    pub crop_or_pad: Option<ImageSize>,
    /// Where the picture sits. The default is the centre.
    pub align: Align,
}

impl Default for Fit {
    fn default() -> Self {
        Self { resize: None, crop_or_pad: None, align: Align::Center }
    }
}

impl Fit {
    /// What happens to the width and to the height of a picture.
    ///
    /// # Errors
    /// A side below 1 or above [`MAX_SIDE`], at any step.
    pub fn place(&self, source: ImageSize) -> Result<[Extent; 2]> {
        source.checked("the image", Code::InvalidShape)?;
        let resized = self.resize.map_or(Ok(source), |resize| resize.apply(source))?;
        let result = self.crop_or_pad.unwrap_or(resized).checked("cropOrPad", Code::InvalidArgument)?;
        let extent = |source, resized, result| Extent {
            source,
            resized,
            offset: self.align.before(result - resized),
            result,
        };
        Ok([
            extent(source.width, resized.width, result.width),
            extent(source.height, resized.height, result.height),
        ])
    }
}

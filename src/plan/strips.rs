//! Cuts a picture into strips of columns whose rows fit the window.
//!
//! A strip keeps every source row that one resized row needs. That is thousands in a steep shrink,
//! so such a strip is narrow.

use super::Tuning;
use super::taps::Footprint;
use crate::picture::MAX_SIDE;

/// Rows go through the horizontal pass together, one in each byte of a vector.
pub const GROUP: i64 = 16;
/// The most pixels across a strip, and across the source pixels that are carried in at once.
pub const MAX_ACROSS: i64 = Tuning::MAX_TILE_BYTES as i64 / (4 * GROUP);
/// The most bytes of kept rows: every row of the tallest image, one vector of RGBA pixels wide.
pub const MAX_KEPT_BYTES: i64 = (MAX_SIDE + GROUP + 1) * 4 * 16;

/// The limits that one picture's strips are cut to.
#[derive(Debug, PartialEq, Eq)]
pub struct Strips {
    /// Rows that a strip has room to keep.
    pub kept_rows: i64,
    /// Source pixels to carry in at once.
    pub chunk: i64,
    /// The most resized pixels, and the most source pixels, across a strip.
    width: i64,
    span: i64,
}

impl Strips {
    /// `taps` is the most that one pixel has, across and then down. `rows` are read in all.
    pub fn new(taps: [i64; 2], rows: i64, kept_channels: i64, tuning: Tuning) -> Self {
        // Twice the taps means that making room copies each row once at most. A last group is
        // written whole, and an odd tap reads the row after it.
        let kept_rows = rows.min(2 * taps[1]) + GROUP + 1;
        let chunk = (tuning.tile() / (4 * GROUP)).max(1);
        let width = chunk.min(MAX_KEPT_BYTES / (kept_rows * kept_channels));
        // Neighbouring strips both read the pixels under a filter's width, so they are wider than that.
        Self { kept_rows, chunk, width, span: chunk.max(4 * taps[0]) }
    }

    /// How many of the remaining pixels go in the next strip.
    pub fn next_width(&self, rest: &[Footprint]) -> usize {
        let within = |footprint: &Footprint| i64::from(footprint.end() - rest[0].first) <= self.span;
        rest[..rest.len().min(self.width as usize)].partition_point(within)
    }
}

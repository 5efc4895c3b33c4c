//! The planner: pure functions from moves to what the host and the kernels should do.
//!
//! - [`walk`] turns a move into byte runs, dropping and merging axes.
//! - [`route`] sends a result straight from the input, or through the window in tiles.
//! - [`stage`] packs the bytes that a walk reads into the window.
//! - [`kernel`] picks the loop that runs a walk there, and [`shuffle`] builds that one's tables.
//! - [`ragged`] makes the same choices for packed sequences.
//! - [`taps`] and [`strips`] plan the resampling of a picture, and [`pixels`] its layout.
//! - `gather` flattens a tiny result to a table.
//! - [`cost`] has the prices behind the choices.

pub mod cost;
#[cfg(any(test, target_arch = "wasm32"))]
pub mod gather;
pub mod kernel;
pub mod pixels;
pub mod ragged;
pub mod route;
pub mod shuffle;
pub mod stage;
pub mod strips;
pub mod taps;
#[cfg(test)]
mod tests;
pub mod walk;

/// The settings that plans are made under. They change the speed, never the result.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Bytes in a tile, from 8 to 128 KiB. Tiles that cut two axes are up to four times as large.
    pub tile_bytes: usize,
    /// Whether to use the kernels that rearrange vectors. Without SIMD128 they run, but slowly.
    pub vectors: bool,
    /// Whether long runs may skip the window.
    pub direct: bool,
}

impl Tuning {
    /// A tile this large, and its source, stay in a core's second-level cache.
    pub(crate) const MAX_TILE_BYTES: usize = 128 << 10;
    /// How many times larger a tile may be when both of its sides need long runs.
    pub(crate) const WIDE_TILE: usize = 4;

    /// The fastest settings for this build.
    pub const DEFAULT: Self =
        Self { tile_bytes: Self::MAX_TILE_BYTES, vectors: cfg!(target_feature = "simd128"), direct: true };

    pub(crate) fn tile(self) -> i64 {
        self.tile_bytes.clamp(8, Self::MAX_TILE_BYTES) as i64
    }

    pub(crate) fn wide_tile(self) -> i64 {
        self.tile() * Self::WIDE_TILE as i64
    }
}

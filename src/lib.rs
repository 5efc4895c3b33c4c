//! Prepares tensors for ML models, with the same bytes as NumPy, PyTorch, TensorFlow and Pillow.
//!
//! This crate is the core of the `tensorprep` npm package, and an ordinary library on byte slices.
//! An [`Op`] is built from [`Layout`]s and arguments, which checks them, and then applied to data:
//!
//! ```
//! use tensorprep::ops::{Pad, PadMode, PadOptions};
//! use tensorprep::{DType, Layout, Op};
//!
//! let row = Layout::new(DType::Uint8, &[3])?;
//! let options = PadOptions { mode: PadMode::Reflect, ..Default::default() };
//! let padded = Pad::new(row, &[[2, 0]], &options)?.apply(&[&[1, 2, 3]])?;
//! assert_eq!(padded[0].data, [3, 2, 1, 2, 3]);
//! # Ok::<(), tensorprep::Error>(())
//! ```
//!
//! # The way through
//!
//! ```text
//! ops ──> moves ──> plan ──> stream ──> kernels ──> simd
//! ```
//!
//! - [`ops`] check arguments, give shapes, and describe their work as `moves`, or as a
//!   `picture` to resample.
//! - `plan` is pure. It merges axes, and picks routes, tiles and kernels.
//! - `stream` carries tiles between the data's owner and a fixed window.
//! - `kernels` run in the window, on SIMD128 or its portable twin in `simd`.
//! - `bindings` is the only part that knows about JavaScript.

#[cfg(target_arch = "wasm32")]
mod bindings;
mod dim;
mod dtype;
mod error;
mod kernels;
mod moves;
mod op;
pub mod ops;
mod picture;
mod plan;
mod shape;
mod simd;
mod stream;
mod text;

pub use dim::Dim;
pub use dtype::{DType, Scalar};
pub use error::{Code, Error, Fact, Result};
pub use op::{Op, Tensor};
pub use picture::{Color, Extent, Filter, MAX_SIDE, Sampling};
pub use plan::Tuning;
pub use shape::{Layout, MAX_BYTES, MAX_RANK, numel, strides};

//! The properties that the seeded tests check, for the fuzzer to drive.

#[path = "../tests/properties/draw.rs"]
pub mod draw;
#[path = "../tests/properties/images.rs"]
pub mod images;
#[path = "../tests/properties/naive.rs"]
mod naive;
#[path = "../tests/properties/sequences.rs"]
pub mod sequences;
#[path = "../tests/properties/tensors.rs"]
pub mod tensors;
#[path = "../tests/properties/text.rs"]
pub mod text;

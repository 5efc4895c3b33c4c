//! The narrowing instructions, as functions that `scripts/optimize-wasm.mjs` can find.
//!
//! Rust 1.96 compiles each to clamps and a shuffle, which V8 turns into about 20 instructions. The
//! package's build replaces these bodies with the one that is meant, and then inlines them.

#![allow(improper_ctypes_definitions, reason = "Rust's own ABI would pass the vectors through memory")]

use std::arch::wasm32::{self, v128};

#[inline(never)]
pub extern "C" fn i16x8_narrow_i32x4(a: v128, b: v128) -> v128 {
    wasm32::i16x8_narrow_i32x4(a, b)
}

#[inline(never)]
pub extern "C" fn u16x8_narrow_i32x4(a: v128, b: v128) -> v128 {
    wasm32::u16x8_narrow_i32x4(a, b)
}

#[inline(never)]
pub extern "C" fn u8x16_narrow_i16x8(a: v128, b: v128) -> v128 {
    wasm32::u8x16_narrow_i16x8(a, b)
}

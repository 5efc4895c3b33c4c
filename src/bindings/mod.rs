//! The edge with JavaScript. Each export reads its arguments, builds an op, and runs it.
//!
//! An export takes a [`caller::Caller`], which is the wrapper's own object and never a user's.
//! Errors go back through it as values, because an exception that unwinds wasm leaks its stack.

mod args;
mod caller;
mod images;
mod replay;
mod sequences;
mod shapes;
mod tensors;

use crate::error::Result;
use crate::plan::shuffle::Shuffles;
use crate::stream::{Stream, WINDOW_BYTES};
use crate::{Op, Tuning};
use args::Args;
use caller::Caller;
use std::cell::RefCell;

#[cfg(feature = "allocator")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Aligned to a cache line, and so to every element that JavaScript views it as.
#[repr(align(64))]
struct Window([u8; WINDOW_BYTES]);

thread_local! {
    static WINDOW: RefCell<Window> = const { RefCell::new(Window([0; WINDOW_BYTES])) };
    static SHUFFLES: RefCell<Shuffles> = const { RefCell::new(Shuffles::new()) };
    static SCRATCH: RefCell<args::Scratch> = const { RefCell::new(args::Scratch::new()) };
}

/// Runs the body of an export, and reports its error.
#[inline(never)]
fn serve(caller: &Caller, body: fn(&mut Args) -> Result<()>) {
    #[cfg(debug_assertions)]
    console_error_panic_hook::set_once();
    if let Err(error) = SCRATCH.with_borrow_mut(|scratch| body(&mut Args::new(caller, scratch))) {
        caller.report(&error);
    }
}

/// Has the caller allocate the results, or take `out`, and then writes them.
#[inline(never)]
fn execute(caller: &Caller, op: &dyn Op) -> Result<()> {
    let mut zeroed = Some(true);
    match op.result_list() {
        Some(sequences) => zeroed = caller.allocate_sequences(sequences),
        None => op.results(&mut |layout| {
            zeroed = zeroed.and_then(|_| caller.allocate_result(layout));
            Ok(())
        })?,
    }
    if let Some(zeroed) = zeroed {
        WINDOW.with_borrow_mut(|window| {
            SHUFFLES.with_borrow_mut(|shuffles| {
                op.run(&mut Stream::new(&mut { caller }, &mut window.0, shuffles, Tuning::DEFAULT, zeroed))
            })
        });
    }
    Ok(())
}

/// Declares exports whose bodies read their [`Args`] and may fail.
macro_rules! exports {
    ($(fn $name:ident($args:ident) $body:block)*) => {$(
        #[allow(non_snake_case, reason = "JavaScript calls it")]
        #[wasm_bindgen::prelude::wasm_bindgen]
        pub fn $name(caller: &super::Caller) {
            super::serve(caller, |$args| $body);
        }
    )*};
}

use exports;

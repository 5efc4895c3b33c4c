//! What Rust may ask of the JavaScript wrapper. `js/core/crossing.ts` is the other side.

use crate::ops::Sequences;
use crate::stream::{Flow, Host, Piece, Transfer};
use crate::{Error, Fact, Layout, MAX_RANK};
use js_sys::{JsString, Number};
use serde::ser::{Serialize, Serializer};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// One call in progress. None of its methods runs a user's code or throws.
    pub type Caller;

    /// Writes the next arguments to a block, and returns how many.
    #[wasm_bindgen(method, js_name = nextNumbers)]
    pub fn next_numbers(this: &Caller, block: *mut f64, capacity: usize) -> usize;

    #[wasm_bindgen(method, js_name = nextText)]
    pub fn next_text(this: &Caller) -> JsString;

    /// Returns 1 for a new array, 0 for `out`, and -1 for a failure.
    #[wasm_bindgen(method)]
    fn allocate(this: &Caller, dtype: u8, numel: usize, shape: *const f64, rank: usize) -> i32;

    /// Each of `lengths` takes the place of the first size, and has `row` elements for each step.
    #[wasm_bindgen(method, js_name = allocateList)]
    fn allocate_list(
        this: &Caller,
        dtype: u8,
        row: usize,
        shape: *const f64,
        rank: usize,
        lengths: *const i64,
        count: usize,
    ) -> bool;

    #[wasm_bindgen(method, js_name = skipClearing)]
    fn skip_clearing(this: &Caller, result: usize);

    #[wasm_bindgen(method, js_name = replyNumbers)]
    fn reply_numbers(this: &Caller, numbers: *const f64, count: usize);

    #[wasm_bindgen(method, js_name = replyIntegers)]
    fn reply_integers(this: &Caller, integers: *const u32, count: usize);

    #[wasm_bindgen(method, js_name = replyRepeats)]
    fn reply_pairs(this: &Caller, pairs: *const [u32; 2], length: u32);

    #[wasm_bindgen(method, js_name = replyValue)]
    fn reply_value(this: &Caller, value: JsValue);

    #[wasm_bindgen(method, js_name = carry)]
    fn carry_all(this: &Caller, window: *mut u8, transfers: *const Transfer, count: usize);

    #[wasm_bindgen(method, js_name = carryPieces)]
    fn carry_all_pieces(
        this: &Caller,
        window: *mut u8,
        joins: bool,
        buffer: i32,
        pieces: *const Piece,
        count: usize,
    );

    /// Where to keep a table, if the wrapper's last call like this one had the same arguments, or -1.
    #[wasm_bindgen(method, js_name = tableSlot)]
    pub fn table_slot(this: &Caller) -> i32;

    #[wasm_bindgen(method)]
    fn refuse(this: &Caller, code: &str, message: &str, details: JsValue);
}

impl Caller {
    /// Adds a result, and says whether it starts as zeros. `None` means that the caller could not; it
    /// holds the reason, and throws it on return.
    #[inline(never)]
    pub fn allocate_result(&self, layout: Layout) -> Option<bool> {
        let mut shape = [0.0; MAX_RANK];
        let rank = to_numbers(layout.shape(), &mut shape);
        let status = self.allocate(layout.dtype() as u8, layout.numel(), shape.as_ptr(), rank);
        (status >= 0).then_some(status == 1)
    }

    /// As [`Self::allocate_result`] for each sequence. They are always new.
    #[inline(never)]
    pub fn allocate_sequences(&self, sequences: &Sequences) -> Option<bool> {
        let mut shape = [0.0; MAX_RANK];
        let rank = to_numbers(&sequences.shape, &mut shape);
        let (row, lengths) = (sequences.row() as usize, &sequences.lengths);
        self.allocate_list(sequences.dtype as u8, row, shape.as_ptr(), rank, lengths.as_ptr(), lengths.len())
            .then_some(true)
    }

    /// Adds a list with at most one entry for each axis to the reply.
    #[inline(never)]
    pub fn reply_slice(&self, sizes: &[i64]) {
        let mut numbers = [0.0; MAX_RANK];
        let count = to_numbers(sizes, &mut numbers);
        self.reply_numbers(numbers.as_ptr(), count);
    }

    /// Adds a list of any length, whose entries are under 2^31.
    pub fn reply_list(&self, list: &[u32]) {
        self.reply_integers(list.as_ptr(), list.len());
    }

    /// Adds a list from pairs: an entry, and the index up to which it repeats.
    pub fn reply_repeats(&self, pairs: &[[u32; 2]]) {
        self.reply_pairs(pairs.as_ptr(), pairs.last().map_or(0, |[_, end]| *end));
    }

    /// Adds anything else to the reply.
    pub fn reply_fact(&self, fact: &Fact) {
        self.reply_value(to_js(fact));
    }

    #[cold]
    pub fn report(&self, error: &Error) {
        let message = error.message(|value| {
            Number::from(value).to_string_with_radix(10).map(String::from).unwrap_or_default()
        });
        self.refuse(error.code().name(), &message, to_js(&Details(error)));
    }
}

impl Host for &Caller {
    fn will_cover(&mut self, result: usize) {
        self.skip_clearing(result);
    }

    fn carry(&mut self, window: &mut [u8], transfers: &[Transfer]) {
        self.carry_all(window.as_mut_ptr(), transfers.as_ptr(), transfers.len());
    }

    fn carry_pieces(&mut self, window: &mut [u8], flow: Flow, pieces: &[Piece]) {
        let (Flow::Into(buffer) | Flow::OutOf(buffer)) = flow;
        let joins = matches!(flow, Flow::Into(_));
        self.carry_all_pieces(window.as_mut_ptr(), joins, buffer.0, pieces.as_ptr(), pieces.len());
    }
}

#[inline(always)]
fn to_numbers(sizes: &[i64], numbers: &mut [f64]) -> usize {
    numbers[..sizes.len()].iter_mut().zip(sizes).for_each(|(number, &size)| *number = size as f64);
    sizes.len()
}

fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or(JsValue::NULL)
}

impl Serialize for Fact {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Integer(value) => serializer.serialize_f64(*value as f64),
            Self::Float(value) => serializer.serialize_f64(*value),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items),
        }
    }
}

/// An error's facts, as an object.
struct Details<'a>(&'a Error);

impl Serialize for Details<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.facts().iter().map(|(name, fact)| (name, fact)))
    }
}

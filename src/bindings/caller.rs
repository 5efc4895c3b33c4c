//! What Rust may ask of the JavaScript wrapper. `js/core/crossing.ts` is the other side.

use crate::stream::{Host, Transfer};
use crate::{Error, Fact, Layout};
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

    /// Adds a result. Returns 1 for a new array, 0 for `out`, and -1 for a failure.
    #[wasm_bindgen(method)]
    fn allocate(this: &Caller, dtype: u8, shape: *const f64, rank: usize, numel: usize) -> i32;

    /// Starts a list in the reply.
    #[wasm_bindgen(method, js_name = replyList)]
    fn reply_list(this: &Caller, length: usize);

    /// Gives the next entries of that list.
    #[wasm_bindgen(method, js_name = replyNumbers)]
    fn reply_numbers(this: &Caller, numbers: *const f64, count: usize);

    #[wasm_bindgen(method, js_name = replyValue)]
    fn reply_value(this: &Caller, value: JsValue);

    #[wasm_bindgen(method, js_name = carry)]
    fn carry_all(this: &Caller, window: *mut u8, transfers: *const Transfer, count: usize);

    /// Whether the wrapper's last call like this one had the same arguments.
    #[wasm_bindgen(method, js_name = isRepeat)]
    pub fn is_repeat(this: &Caller) -> bool;

    #[wasm_bindgen(method)]
    fn refuse(this: &Caller, code: &str, message: &str, details: JsValue);
}

impl Caller {
    /// Adds a result, and says whether it starts as zeros. `None` means that the caller could not.
    pub fn allocate_result(&self, layout: Layout) -> Option<bool> {
        let mut shape = crate::shape::PerAxis::new();
        layout.shape().iter().for_each(|&size| shape.push(size as f64));
        let status = self.allocate(layout.dtype() as u8, shape.as_ptr(), shape.len(), layout.numel());
        (status >= 0).then_some(status == 1)
    }

    /// Adds a list to the reply.
    #[inline(never)]
    pub fn reply(&self, numbers: &mut dyn ExactSizeIterator<Item = i64>) {
        self.reply_list(numbers.len());
        let mut block = [0.0; 128];
        while numbers.len() > 0 {
            let count = numbers.len().min(block.len());
            block[..count].fill_with(|| numbers.next().unwrap_or(0) as f64);
            self.reply_numbers(block.as_ptr(), count);
        }
    }

    pub fn reply_slice(&self, numbers: &[i64]) {
        self.reply(&mut numbers.iter().copied());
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
    fn carry(&mut self, window: &mut [u8], transfers: &[Transfer]) {
        self.carry_all(window.as_mut_ptr(), transfers.as_ptr(), transfers.len());
    }
}

fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or(JsValue::NULL)
}

impl Serialize for Fact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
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
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.facts().iter().map(|(name, fact)| (name, fact)))
    }
}

//! What Rust may ask of the JavaScript wrapper. `js/call.ts` is the other side.

use crate::plan::walk::Walk;
use crate::stream::{Buffer, Host, Transfer};
use crate::{Error, Fact, Layout};
use arrayvec::ArrayVec;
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

    /// Adds numbers to the last list of the reply, or starts a new one with them.
    #[wasm_bindgen(method, js_name = replyNumbers)]
    fn reply_numbers(this: &Caller, numbers: *const f64, count: usize, starts: bool);

    #[wasm_bindgen(method, js_name = replyValue)]
    fn reply_value(this: &Caller, value: JsValue);

    /// A [`Transfer`]. Buffer 0 is this memory; inputs count up from 1, and results down from -1.
    #[wasm_bindgen(method, js_name = carry)]
    #[allow(clippy::too_many_arguments, reason = "plain numbers cross fastest")]
    fn carry_numbers(
        this: &Caller,
        from: i32,
        to: i32,
        src: i32,
        dst: i32,
        run: i32,
        word: i32,
        inner_len: i32,
        inner_src: i32,
        inner_dst: i32,
        outer_len: i32,
        outer_src: i32,
        outer_dst: i32,
    );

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
    #[inline]
    pub fn reply(&self, numbers: impl IntoIterator<Item = impl Into<i64>>) {
        let (mut block, mut starts) = (ArrayVec::<f64, 1024>::new(), true);
        for number in numbers {
            if block.is_full() {
                self.reply_numbers(block.as_ptr(), block.len(), starts);
                block.clear();
                starts = false;
            }
            block.push(number.into() as f64);
        }
        self.reply_numbers(block.as_ptr(), block.len(), starts);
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

/// A walk of at most one loop, as the wrapper reads it.
pub fn walk_numbers(walk: &Walk) -> [i64; 6] {
    let axis = walk.axis(0);
    [walk.src, walk.dst, walk.run, axis.len, axis.src, axis.dst]
}

impl Host for &Caller {
    fn carry(&mut self, window: &mut [u8], transfer: &Transfer) {
        let window = window.as_mut_ptr().expose_provenance() as i32;
        let end = |buffer, offset: i64| match buffer {
            Buffer::Window => (0, window + offset as i32),
            Buffer::Input(index) => (1 + index as i32, offset as i32),
            Buffer::Result(index) => (-1 - index as i32, offset as i32),
        };
        let ((from, src), (to, dst)) = (end(transfer.from, transfer.src), end(transfer.to, transfer.dst));
        let [inner, outer] = transfer.loops.map(|axis| [axis.len as i32, axis.src as i32, axis.dst as i32]);
        let (run, word) = (transfer.run as i32, transfer.word.unwrap_or(0) as i32);
        self.carry_numbers(
            from, to, src, dst, run, word, inner[0], inner[1], inner[2], outer[0], outer[1], outer[2],
        );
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

//! Repeats a tiny call from its [`gather`] table. `js/core/replay.ts` keeps the tables.
//!
//! The window then holds, in order: the table, the fill, the input and the result.

use super::{Caller, WINDOW, execute};
use crate::Op;
use crate::error::Result;
use crate::kernels::{Places, RowTable, copy_by_table};
use crate::moves::Moves;
use crate::plan::gather::{INPUT, gather};
use wasm_bindgen::prelude::wasm_bindgen;

/// The most elements in a result that is worth a table.
const MAX_ELEMENTS: usize = 1024;
/// The largest input that is cheap to carry in whole.
const MAX_INPUT_BYTES: usize = 8192;
const TABLE_BYTES: usize = 4 * MAX_ELEMENTS;
/// From the end of the table.
const RESULT: usize = INPUT + MAX_INPUT_BYTES;

/// As [`execute`]. If the wrapper has seen this call before, it is also given the table to repeat it by.
pub fn execute_repeatable(caller: &Caller, op: &(impl Op + Moves)) -> Result<()> {
    if caller.is_repeat() {
        reply_table(caller, op, op)?;
    }
    execute(caller, op)
}

#[inline(never)]
fn reply_table(caller: &Caller, op: &dyn Op, work: &dyn Moves) -> Result<()> {
    op.results(&mut |result| {
        if (1..=MAX_ELEMENTS).contains(&result.numel()) && op.input_bytes(0) <= Some(MAX_INPUT_BYTES) {
            let mut table = gather(work, result);
            let fill = WINDOW.with_borrow(|window| window.0.as_ptr().expose_provenance()) + TABLE_BYTES;
            // The table ends where the fill starts, so that one copy brings both.
            let addresses = [fill - 4 * result.numel(), fill + INPUT, fill + RESULT];
            caller.reply(&mut addresses.iter().map(|&address| address as i64));
            table.offsets.extend_from_slice(&[table.fill as u32, (table.fill >> 32) as u32]);
            caller.reply(&mut table.offsets.iter().map(|&word| word.into()));
        }
        Ok(())
    })
}

/// Gathers `count` elements of `width` bytes, once the wrapper has put the table and the input in place.
#[wasm_bindgen]
pub fn replay(count: usize, width: usize) {
    WINDOW.with_borrow_mut(|window| {
        let (table, data) = window.0.split_at_mut(TABLE_BYTES);
        let places = Places::new(bytemuck::cast_slice(&table[TABLE_BYTES - 4 * count..]));
        copy_by_table(
            data,
            &RowTable {
                places,
                first: 0,
                step_stride: 0,
                steps: 1,
                row: width,
                packed: RESULT,
                gather: true,
            },
        );
    });
}

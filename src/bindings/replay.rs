//! Repeats a tiny call from its [`gather`] table. `js/core/replay.ts` knows which call a table is for.
//!
//! The window then holds, in order: the fill, the input and the result.

use super::{Caller, WINDOW, execute};
use crate::Op;
use crate::dtype::Element;
use crate::error::Result;
use crate::kernels::{Places, RowTable, copy_by_table};
use crate::moves::Moves;
use crate::plan::gather::{INPUT, gather};
use std::cell::RefCell;
use wasm_bindgen::prelude::wasm_bindgen;

/// As many as the wrapper has.
const SLOTS: usize = 64;
/// The most elements in a result that is worth a table.
const MAX_ELEMENTS: usize = 2048;
/// The largest input that is cheap to carry in whole.
const MAX_INPUT_BYTES: usize = 16 << 10;
const RESULT: usize = INPUT + MAX_INPUT_BYTES;

struct Table {
    places: Places,
    fill: Element,
    width: usize,
}

thread_local! {
    /// By the wrapper's slot.
    static TABLES: RefCell<Vec<Table>> = const { RefCell::new(Vec::new()) };
}

/// As [`execute`]. If the wrapper has seen this call before, a table is kept to repeat it by.
pub fn execute_repeatable(caller: &Caller, op: &(impl Op + Moves)) -> Result<()> {
    if let Ok(slot) = caller.table_slot().try_into() {
        keep_table(caller, slot, op, op)?;
    }
    execute(caller, op)
}

/// Replies with the addresses of the input and the result, if the call is small enough.
#[inline(never)]
fn keep_table(caller: &Caller, slot: usize, op: &dyn Op, work: &dyn Moves) -> Result<()> {
    op.results(&mut |result| {
        if (1..=MAX_ELEMENTS).contains(&result.numel()) && op.input_bytes(0) <= Some(MAX_INPUT_BYTES) {
            let table = gather(work, result);
            TABLES.with_borrow_mut(|tables| {
                // All at once, so that memory stays level from then on.
                tables.resize_with(SLOTS, || Table {
                    places: Places::with_capacity(MAX_ELEMENTS),
                    fill: 0,
                    width: 0,
                });
                let kept = &mut tables[slot];
                kept.places.set(table.offsets.len(), |index| table.offsets[index]);
                (kept.fill, kept.width) = (table.fill, result.dtype().width());
            });
            let window = WINDOW.with_borrow(|window| window.0.as_ptr().expose_provenance());
            caller.reply_list(&[(window + INPUT) as u32, (window + RESULT) as u32]);
        }
        Ok(())
    })
}

/// Gathers a result by the table in `slot`, once the wrapper has put the input in place.
#[wasm_bindgen]
pub fn replay(slot: usize) {
    TABLES.with_borrow(|tables| {
        let Table { ref places, fill, width } = tables[slot];
        let count = places.offsets().len();
        let rows = RowTable {
            places,
            count,
            first: 0,
            step_stride: 0,
            steps: 1,
            row: width,
            packed: RESULT,
            gather: true,
        };
        WINDOW.with_borrow_mut(|window| {
            window.0[..INPUT].copy_from_slice(&fill.to_le_bytes());
            copy_by_table(&mut window.0, &rows);
        });
    });
}

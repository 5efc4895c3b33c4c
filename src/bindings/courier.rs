//! The [`Host`] whose tensors are JavaScript's typed arrays.

use super::Caller;
use crate::stream::{Buffer, Host, Transfer};
use arrayvec::ArrayVec;

/// Queues transfers, since a call to JavaScript costs as much as a short one does.
pub struct Courier<'a> {
    caller: &'a Caller,
    /// Both buffers, both offsets, the run and the word, then each loop's length and strides.
    /// Buffer 0 is this memory; inputs count up from 1, and results down from -1.
    queue: ArrayVec<[i32; 12], 64>,
}

impl<'a> Courier<'a> {
    #[inline(always)]
    pub fn new(caller: &'a Caller) -> Self {
        Self { caller, queue: ArrayVec::new() }
    }
}

impl Host for Courier<'_> {
    fn carry(&mut self, window: &mut [u8], transfer: &Transfer) {
        let address = window.as_mut_ptr().expose_provenance() as i64;
        let end = |buffer, offset: i64| match buffer {
            Buffer::Window => (0, (address + offset) as i32),
            Buffer::Input(index) => (1 + index as i32, offset as i32),
            Buffer::Result(index) => (-1 - index as i32, offset as i32),
        };
        let ((from, src), (to, dst)) = (end(transfer.from, transfer.src), end(transfer.to, transfer.dst));
        let (run, word, [a, b]) = (transfer.run as i32, transfer.word.unwrap_or(0) as i32, &transfer.loops);
        #[rustfmt::skip]
        self.queue.push([
            from, to, src, dst, run, word,
            a.len as i32, a.src as i32, a.dst as i32,
            b.len as i32, b.src as i32, b.dst as i32,
        ]);
        if self.queue.is_full() {
            self.finish(window);
        }
    }

    fn finish(&mut self, window: &mut [u8]) {
        if !self.queue.is_empty() {
            // JavaScript reaches the window by its address.
            window.as_mut_ptr().expose_provenance();
            self.caller.carry(self.queue.as_ptr().cast(), self.queue.len());
            self.queue.clear();
        }
    }
}

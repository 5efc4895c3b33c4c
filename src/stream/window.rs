//! The window's bytes, and the transfers to and from them that are still to be done.
//!
//! Transfers wait in a queue, since a call to JavaScript costs as much as a short one does. The
//! bytes are private to this file, so that nothing can see them before the queue is empty.

use super::host::{Buffer, Host, Transfer};
use crate::dtype::Element;
use crate::plan::cost;
use crate::plan::walk::{Walk, for_each_offset};

/// One element over and over, for the host to copy fills from.
#[derive(Clone, Copy)]
pub struct Pattern {
    pub element: Element,
    /// The same element is other bytes at another width.
    pub width: i64,
    pub bytes: i64,
}

pub struct Window<'a> {
    host: &'a mut dyn Host,
    bytes: &'a mut [u8],
    queue: [Transfer; 32],
    queued: usize,
    /// What the source area holds. Anything that may write to the window clears it.
    pub pattern: Option<Pattern>,
}

impl<'a> Window<'a> {
    #[inline(always)]
    pub fn new(host: &'a mut dyn Host, bytes: &'a mut [u8]) -> Self {
        Self { host, bytes, queue: [Transfer::default(); 32], queued: 0, pattern: None }
    }

    #[inline(never)]
    pub fn bytes(&mut self) -> &mut [u8] {
        self.flush();
        self.pattern = None;
        self.bytes
    }

    #[inline(never)]
    fn flush(&mut self) {
        if self.queued > 0 {
            self.host.carry(self.bytes, &self.queue[..self.queued]);
            self.queued = 0;
        }
    }

    /// Has the host copy `walk`, by the time that the bytes are next seen or the window is dropped.
    pub fn carry(&mut self, from: Buffer, to: Buffer, walk: &Walk) {
        let (run, by_words) = (walk.run as i32, cost::loops(walk.run, walk.runs()).into());
        let (inner, outer) = (walk.axis(0), walk.axis(1));
        let loops = [
            [inner.len as i32, inner.src as i32, inner.dst as i32],
            [outer.len as i32, outer.src as i32, outer.dst as i32],
        ];
        let mut enqueue = |src: i64, dst: i64| {
            self.enqueue(Transfer { from, to, src: src as i32, dst: dst as i32, run, by_words, loops });
        };
        match walk.outer(2) {
            [] => enqueue(walk.src, walk.dst),
            outer => for_each_offset(outer, walk.src, walk.dst, &mut enqueue),
        }
    }

    /// As [`Self::carry`], for a walk of one run.
    #[inline(never)]
    pub fn carry_run(&mut self, from: Buffer, to: Buffer, src: i64, dst: i64, run: i64) {
        let (src, dst, run) = (src as i32, dst as i32, run as i32);
        self.enqueue(Transfer { from, to, src, dst, run, by_words: 0, loops: [[1, 0, 0]; 2] });
    }

    #[inline(always)]
    fn enqueue(&mut self, transfer: Transfer) {
        if self.queued == self.queue.len() {
            self.flush();
        }
        if transfer.to == Buffer::WINDOW {
            self.pattern = None;
        }
        self.queue[self.queued] = transfer;
        self.queued += 1;
    }
}

impl Drop for Window<'_> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.flush();
        }
    }
}

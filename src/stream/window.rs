//! The window's bytes, and the transfers to and from them that are still to be done.
//!
//! Transfers wait in a queue, since a call to JavaScript costs as much as a short one does. The
//! bytes are private to this file, so that nothing can see them before the queue is empty.

use super::host::{Buffer, Flow, Host, Piece, Transfer};
use crate::dtype::Element;
use crate::plan::cost;
use crate::plan::walk::{Walk, for_each_offset};
use arrayvec::ArrayVec;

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
    /// At most one of the two queues has entries, so that they are carried in order.
    transfers: ArrayVec<Transfer, 32>,
    pieces: ArrayVec<Piece, 256>,
    /// The way that the pieces go, while there are any.
    flow: Option<Flow>,
    /// What the source area holds. Anything that may write to the window clears it.
    pub pattern: Option<Pattern>,
}

impl<'a> Window<'a> {
    #[inline(always)]
    pub fn new(host: &'a mut dyn Host, bytes: &'a mut [u8]) -> Self {
        Self { host, bytes, transfers: ArrayVec::new(), pieces: ArrayVec::new(), flow: None, pattern: None }
    }

    #[inline(never)]
    pub fn bytes(&mut self) -> &mut [u8] {
        self.flush();
        self.pattern = None;
        self.bytes
    }

    #[inline(never)]
    fn flush(&mut self) {
        if let Some(flow) = self.flow.take() {
            self.host.carry_pieces(self.bytes, flow, &self.pieces);
            self.pieces.clear();
        } else if !self.transfers.is_empty() {
            self.host.carry(self.bytes, &self.transfers);
            self.transfers.clear();
        }
    }

    #[inline(always)]
    pub fn will_cover(&mut self, result: usize) {
        self.host.will_cover(result);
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

    /// As [`Self::carry`], for one run of one item of a list.
    #[inline(always)]
    pub fn carry_piece(&mut self, flow: Flow, item: usize, own: i64, joined: i64, run: i64) {
        if self.flow != Some(flow) || self.pieces.is_full() {
            self.start_pieces(flow);
        }
        let piece = Piece { item: item as u32, own: own as i32, joined: joined as i32, run: run as i32 };
        // There is room, and unlike `push`, this is inlined.
        let _ = self.pieces.try_push(piece);
    }

    #[inline(never)]
    fn start_pieces(&mut self, flow: Flow) {
        self.flush();
        self.flow = Some(flow);
        if flow == Flow::Into(Buffer::WINDOW) {
            self.pattern = None;
        }
    }

    #[inline(always)]
    fn enqueue(&mut self, transfer: Transfer) {
        if self.flow.is_some() || self.transfers.is_full() {
            self.flush();
        }
        if transfer.to == Buffer::WINDOW {
            self.pattern = None;
        }
        self.transfers.push(transfer);
    }
}

impl Drop for Window<'_> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.flush();
        }
    }
}

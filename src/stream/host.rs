//! The owner of the tensors. Ops never see the data; they ask a host to carry pieces of it.

use crate::plan::walk::{Axis, for_each_offset};

/// One end of a [`Transfer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Buffer {
    Window,
    Input(usize),
    Result(usize),
}

/// Copies `run` bytes at each index of two loops. Offsets and strides are in bytes, and are whole
/// elements of the tensor at either end.
#[derive(Debug)]
pub struct Transfer {
    pub from: Buffer,
    pub to: Buffer,
    pub src: i64,
    pub dst: i64,
    pub run: i64,
    /// The inner loop, then the outer.
    pub loops: [Axis; 2],
    /// For short runs, the size of word that a host with costly block copies should loop over.
    #[cfg_attr(not(target_arch = "wasm32"), expect(dead_code, reason = "slices have cheap block copies"))]
    pub word: Option<i64>,
}

pub trait Host {
    /// Transfers happen in order, but may wait until [`Self::finish`].
    fn carry(&mut self, window: &mut [u8], transfer: &Transfer);

    fn finish(&mut self, _window: &mut [u8]) {}
}

/// Tensors in plain slices.
pub struct Slices<'a, 'b> {
    pub inputs: &'a [&'a [u8]],
    pub results: &'a mut [&'b mut [u8]],
}

impl Host for Slices<'_, '_> {
    fn carry(&mut self, window: &mut [u8], transfer: &Transfer) {
        let run = transfer.run as usize;
        for_each_offset(&transfer.loops, transfer.src, transfer.dst, &mut |src, dst| {
            let (src, dst) = (src as usize..src as usize + run, dst as usize..dst as usize + run);
            match (transfer.from, transfer.to) {
                (Buffer::Input(from), Buffer::Window) => window[dst].copy_from_slice(&self.inputs[from][src]),
                (Buffer::Input(from), Buffer::Result(to)) => {
                    self.results[to][dst].copy_from_slice(&self.inputs[from][src]);
                }
                (Buffer::Window, Buffer::Result(to)) => self.results[to][dst].copy_from_slice(&window[src]),
                (Buffer::Result(from), Buffer::Result(to)) if from == to => {
                    self.results[to].copy_within(src, dst.start);
                }
                ends => unreachable!("no plan carries {ends:?}"),
            }
        });
    }
}

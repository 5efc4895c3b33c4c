//! The owner of the tensors. Ops never see the data; they ask a host to carry pieces of it.

/// One end of a [`Transfer`]. Inputs count up from 1, and results down from -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Buffer(pub(crate) i32);

impl Buffer {
    pub const WINDOW: Self = Self(0);

    pub fn input(index: usize) -> Self {
        Self(1 + index as i32)
    }

    pub fn result(index: usize) -> Self {
        Self(-1 - index as i32)
    }
}

/// Copies `run` bytes at each index of two loops. Offsets and strides are in bytes, and are whole
/// elements of the tensor at either end. `js/core/carry.ts` reads these fields in place.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Transfer {
    pub from: Buffer,
    pub to: Buffer,
    pub src: i32,
    pub dst: i32,
    pub run: i32,
    /// 1 if the runs are so short that a host with costly block copies should loop over words, or else 0.
    pub by_words: i32,
    /// The length, source stride and destination stride of the inner loop, then of the outer.
    pub loops: [[i32; 3]; 2],
}

impl Transfer {
    /// A transfer of one run.
    fn once(from: Buffer, to: Buffer, src: i32, dst: i32, run: i32) -> Self {
        Self { from, to, src, dst, run, by_words: 0, loops: [[1, 0, 0]; 2] }
    }
}

/// One run of one tensor of a list. It is a [`Transfer`] without the fields that its neighbours share.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Piece {
    pub item: u32,
    /// Its offsets in bytes: in the item, and in the buffer that has all the pieces.
    pub own: i32,
    pub joined: i32,
    pub run: i32,
}

/// Which way some pieces go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// From the inputs to the window or result 0.
    Into(Buffer),
    /// From the window or input 0 to the results.
    OutOf(Buffer),
}

pub trait Host {
    /// Carries out `transfers`, in order.
    fn carry(&mut self, window: &mut [u8], transfers: &[Transfer]);

    /// Says that transfers will write every byte of a new result, so that it need not start as zeros.
    fn will_cover(&mut self, _result: usize) {}

    /// Carries `pieces`, which do not overlap where they are written.
    fn carry_pieces(&mut self, window: &mut [u8], flow: Flow, pieces: &[Piece]) {
        for &Piece { item, own, joined, run } in pieces {
            let transfer = match flow {
                Flow::Into(to) => Transfer::once(Buffer::input(item as usize), to, own, joined, run),
                Flow::OutOf(from) => Transfer::once(from, Buffer::result(item as usize), joined, own, run),
            };
            self.carry(window, &[transfer]);
        }
    }
}

/// Tensors in plain slices.
pub struct Slices<'a, 'b> {
    pub inputs: &'a [&'a [u8]],
    pub results: &'a mut [&'b mut [u8]],
}

impl Host for Slices<'_, '_> {
    fn carry(&mut self, window: &mut [u8], transfers: &[Transfer]) {
        for &Transfer { from, to, src, dst, run, loops: [inner, outer], .. } in transfers {
            for (i, o) in (0..outer[0]).flat_map(|o| (0..inner[0]).map(move |i| (i, o))) {
                let bytes = |start: i32, side: usize| {
                    let start = (start + o * outer[side] + i * inner[side]) as usize;
                    start..start + run as usize
                };
                let (src, dst) = (bytes(src, 1), bytes(dst, 2));
                let index = |buffer: Buffer| buffer.0.unsigned_abs() as usize - 1;
                match (from.0, to.0) {
                    (1.., 0) => window[dst].copy_from_slice(&self.inputs[index(from)][src]),
                    (1.., ..0) => {
                        self.results[index(to)][dst].copy_from_slice(&self.inputs[index(from)][src])
                    }
                    (0, ..0) => self.results[index(to)][dst].copy_from_slice(&window[src]),
                    (..0, _) if from == to => self.results[index(to)].copy_within(src, dst.start),
                    ends => unreachable!("no plan carries {ends:?}"),
                }
            }
        }
    }
}

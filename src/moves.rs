//! How ops describe their work. Everything here counts in elements, and nothing touches data.

use crate::dtype::Element;
use std::ops::Range;

/// A box of the result: one range of indices for each axis.
pub(crate) type Tile = [Range<i64>];

/// One axis of a [`Move`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    /// The first index written along this axis of the result.
    pub start: i64,
    pub len: i64,
    /// How far the input advances for each index. 0 repeats; only [`Source::Input`] reads it.
    pub stride: i64,
}

impl Span {
    /// A whole axis.
    pub fn whole(len: i64, stride: i64) -> Self {
        Self { start: 0, len, stride }
    }

    /// A range that reads no input.
    pub fn over(range: Range<i64>) -> Self {
        Self { start: range.start, len: range.end - range.start, stride: 0 }
    }
}

/// Where a [`Move`] gets its elements.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Source {
    /// An input. `offset` is the element that goes to the first corner of the box.
    Input { index: usize, offset: i64 },
    /// One value.
    Fill(Element),
    /// What earlier moves wrote in this tile: the same box, but starting at index `from` along
    /// `axis` and going by `step` (1 repeats, -1 mirrors, 0 smears). It must lie within the tile.
    Echo { axis: usize, from: i64, step: i64 },
}

/// Writes one box of the result. The planner clips it to the tile, and ignores an empty one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move<'a> {
    pub source: Source,
    pub spans: &'a [Span],
}

impl Move<'_> {
    /// Whether a result that starts as zeros can do without it. A float's -0 has a bit set.
    pub fn writes_zeros(self) -> bool {
        matches!(self.source, Source::Fill(0))
    }
}

/// The work behind one result.
pub(crate) trait Moves {
    /// Emits moves that together write all of `tile`, each element once: the stream counts on
    /// that to keep a fill from one tile to the next. The result has elements.
    fn moves(&self, tile: &Tile, emit: &mut dyn FnMut(Move));

    /// For work that has moves for each item of a list: an axis, and where the first `items` end on
    /// it. The planner prices those for all, since pricing a short item costs as much as moving it.
    fn sample(&self, _items: usize) -> Option<(usize, i64)> {
        None
    }
}

impl Moves for Move<'_> {
    fn moves(&self, _: &Tile, emit: &mut dyn FnMut(Move)) {
        emit(*self);
    }
}

/// A list of tensors, seen as one flat tensor that has each of them somewhere, in order.
#[derive(Debug)]
pub(crate) struct Joined {
    pub items: Vec<Item>,
    /// What the gaps between the items read as, if there are any.
    pub fill: Option<Element>,
}

/// The part of one tensor that is in a [`Joined`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Item {
    /// Where it lies in the whole.
    pub start: u32,
    pub len: u32,
    /// Where it lies in its own tensor.
    pub skip: u32,
}

impl Joined {
    pub fn first_ending_after(&self, element: i64) -> usize {
        self.items.partition_point(|item| item.start + item.len <= element as u32)
    }
}

/// Spans that read `[a, b, run]` as it lies, or as `[b, a, run]`.
pub(crate) fn runs(a: i64, b: i64, run: i64, swapped: bool) -> [Span; 3] {
    let (a, b, run) = (Span::whole(a, b * run), Span::whole(b, run), Span::whole(run, 1));
    if swapped { [b, a, run] } else { [a, b, run] }
}

/// Moves every row of some sequences into, or out of, their packed form.
///
/// A pack holds step 0 of each sequence, then step 1 of those that have one, and so on. Within a
/// step they go by *rank*: longest first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RaggedMove<'a> {
    /// The length of each sequence, in the batch's order. None is 0.
    pub lengths: &'a [u32],
    /// The sequence at each rank, unless the batch is already in that order.
    pub order: Option<&'a [u32]>,
    /// Elements in one step of one sequence.
    pub row: i64,
    pub spread: Spread,
    pub direction: Direction,
}

/// How sequences lie when they are not packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spread {
    /// A buffer for each.
    List,
    /// One `[batch, steps, row]` buffer.
    BatchFirst { steps: i64 },
    /// One `[steps, batch, row]` buffer.
    TimeFirst { steps: i64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Pack,
    /// `fill` goes after the end of each sequence of a padded result.
    Unpack {
        fill: Element,
    },
}

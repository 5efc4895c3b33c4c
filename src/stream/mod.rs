//! Carries out plans: streams data from a [`Host`], through a fixed window and its kernels, and back.
//!
//! The window is small enough to stay in cache, and bounds memory whatever the tensor's size.

mod host;
mod list;
mod mask;
mod picture;
mod ragged;
mod resample;
mod rgba;
mod tiles;
mod window;

pub use host::{Buffer, Host, Slices};
#[cfg(target_arch = "wasm32")]
pub use host::{Flow, Piece, Transfer};

use crate::dtype::Element;
use crate::kernels::{self, SLACK};
use crate::picture::MAX_SIDE;
use crate::plan::kernel::choose;
use crate::plan::shuffle::Shuffles;
use crate::plan::strips::{GROUP, MAX_KEPT_BYTES};
use crate::plan::walk::{Axis, Walk};
use crate::plan::{Tuning, cost};
use list::StandIn;
use std::ops::Range;
use window::{Pattern, Window};

/// Bytes in each of the window's areas. The odd size keeps them out of each other's cache sets.
const AREA: i64 = (Tuning::MAX_TILE_BYTES * Tuning::WIDE_TILE) as i64 + 1088;
/// Where the window holds the element that fills repeat.
const ELEMENT: i64 = 0;
/// Where it holds the source bytes of the move at hand.
const SOURCE: i64 = 64;
/// Where it builds a tile of the result.
const TILE: i64 = SOURCE + AREA;
/// Where it builds the same tile of a second operand.
const OPERAND: i64 = TILE + AREA;
/// Where it holds a picture's levels on their way to or from floats. A picture has no second operand.
const LEVELS: i64 = OPERAND;
/// Where it holds a group of a picture's source rows, turned on their side: the widest, and a pixel more.
const COLUMNS: i64 = OPERAND + AREA;
/// Where it keeps a strip's rows for the downward pass.
const KEPT: i64 = COLUMNS + (MAX_SIDE + 1) * 4 * GROUP;
/// The most bytes of repeated elements that the host copies a fill from.
const MAX_FILL_BYTES: i64 = 32 << 10;

/// Bytes in the window. Most of them are touched only by a steep shrink.
pub const WINDOW_BYTES: usize = (KEPT + MAX_KEPT_BYTES) as usize + SLACK;

/// One call's way to its data.
pub struct Stream<'a> {
    window: Window<'a>,
    tuning: Tuning,
    /// Whether the results start as zeros.
    zeroed: bool,
    shuffles: &'a mut Shuffles,
    stand_in: Option<StandIn>,
}

impl<'a> Stream<'a> {
    #[inline(always)]
    pub(crate) fn new(
        host: &'a mut dyn Host,
        window: &'a mut [u8],
        shuffles: &'a mut Shuffles,
        tuning: Tuning,
        zeroed: bool,
    ) -> Self {
        Self { window: Window::new(host, window), tuning, zeroed, shuffles, stand_in: None }
    }

    fn window(&mut self) -> &mut [u8] {
        self.window.bytes()
    }

    /// Has the host copy `walk`.
    #[inline(never)]
    fn carry(&mut self, from: Buffer, to: Buffer, walk: &Walk) {
        match &self.stand_in {
            Some(list) if list.buffer == from || list.buffer == to => self.carry_items(from, to, walk),
            _ => self.window.carry(from, to, walk),
        }
    }

    /// Says that every byte of a result is about to be written, in runs like this one. Short ones
    /// are faster into a result that has been cleared, since that leaves it in the cache.
    #[inline(never)]
    fn cover(&mut self, result: usize, run: i64) {
        let is_list = self.stand_in.as_ref().is_some_and(|list| list.buffer == Buffer::result(result));
        if self.zeroed && !is_list && run >= 2 * cost::LONG_RUN {
            self.window.will_cover(result);
        }
    }

    /// Runs `walk` inside the window.
    fn run(&mut self, walk: &mut Walk) {
        kernels::run(self.window.bytes(), &choose(walk, self.tuning.vectors.then_some(self.shuffles)));
    }

    /// Runs a walk that writes `element` to each of its places in the window.
    fn run_fill(&mut self, element: Element, walk: &mut Walk) {
        self.window()[ELEMENT as usize..][..8].copy_from_slice(&element.to_le_bytes());
        walk.src = ELEMENT;
        self.run(walk);
    }

    /// Fills `bytes` of the window from `start`.
    fn fill_window(&mut self, element: Element, width: i64, start: i64, bytes: i64) {
        self.run_fill(
            element,
            &mut Walk::over(0, start, width, &[Axis { len: bytes / width, src: 0, dst: width }]),
        );
    }

    /// Has the host fill some bytes of a result, unless they are already so.
    #[inline(never)]
    fn fill_range(&mut self, result: usize, element: Element, width: i64, bytes: Range<i64>) {
        if !bytes.is_empty() && (element != 0 || !self.zeroed) {
            let axis = Axis { len: (bytes.end - bytes.start) / width, src: 0, dst: width };
            self.fill_result(result, element, width, &Walk::over(0, bytes.start, width, &[axis]));
        }
    }

    /// Has the host fill the runs of `walk` in a result, by copying a pattern out of the window.
    fn fill_result(&mut self, result: usize, element: Element, width: i64, walk: &Walk) {
        let (run, outer) =
            walk.repeated_bytes().map_or((walk.run, walk.outer(0)), |run| (run, walk.outer(1)));
        let piece = run.min(MAX_FILL_BYTES);
        let serves = |held: Pattern| (held.element, held.width) == (element, width) && held.bytes >= piece;
        if !self.window.pattern.is_some_and(serves) {
            // Doubling keeps ever longer runs from refilling it each time.
            let bytes = ((piece as u64).next_power_of_two() as i64).max(width);
            self.fill_window(element, width, SOURCE, bytes);
            self.window.pattern = Some(Pattern { element, width, bytes });
        }
        for (start, piece, count) in [(0, piece, run / piece), (run - run % piece, run % piece, 1)] {
            if piece > 0 {
                let mut copy = Walk::new(SOURCE, walk.dst + start, piece);
                copy.push(Axis { len: count, src: 0, dst: piece });
                outer.iter().for_each(|&axis| copy.push(Axis { src: 0, ..axis }));
                self.carry(Buffer::WINDOW, Buffer::result(result), &copy);
            }
        }
    }
}

//! Lets a move treat a list of tensors as one.
//!
//! The planner sees one tensor and one move, whatever the length of the list. Its transfers are cut
//! at the ends of the items on their way to the host, so an item costs little more than its copy.

use super::host::Flow;
use super::{Buffer, Stream};
use crate::dtype::Element;
use crate::moves::{Joined, Move, Source, Span};
use crate::plan::cost;
use crate::plan::walk::{Axis, Walk, for_each_offset};
use crate::{DType, Layout};

/// A joined list that stands in for one of the host's buffers.
pub(super) struct StandIn {
    /// Input 0 for the list of all inputs, or result 0 for the list of all results.
    pub buffer: Buffer,
    list: Joined,
    width: i64,
    /// The bytes that an item and its gap have, on average.
    slot: i64,
}

impl Stream<'_> {
    /// Writes result 0 by a move that reads the joined inputs.
    pub(crate) fn write_from_list(&mut self, list: Joined, dtype: DType, spans: &[Span; 3]) {
        self.write_joined(Buffer::input(0), list, dtype, spans);
    }

    /// Writes the joined results by a move that reads input 0. What falls in a gap is dropped.
    pub(crate) fn write_to_list(&mut self, list: Joined, dtype: DType, spans: &[Span; 3]) {
        self.write_joined(Buffer::result(0), list, dtype, spans);
    }

    fn write_joined(&mut self, buffer: Buffer, list: Joined, dtype: DType, spans: &[Span; 3]) {
        let shape = [spans[0].len, spans[1].len, spans[2].len];
        let layout = Layout::part(dtype, &shape);
        let (width, slot) = (dtype.width() as i64, (layout.bytes() / list.items.len()) as i64);
        self.stand_in = Some(StandIn { buffer, list, width, slot });
        let tuning = self.tuning;
        let swaps = spans[0].stride < spans[1].stride && spans[0].len.min(spans[1].len) > 1;
        self.tuning.direct &= !swaps || cost::cuts(spans[2].len * width);
        self.write(0, layout, &Move { source: Source::Input { index: 0, offset: 0 }, spans });
        self.tuning = tuning;
        self.stand_in = None;
    }

    /// Carries a walk that has the stand-in at one end.
    pub(super) fn carry_items(&mut self, from: Buffer, to: Buffer, walk: &Walk) {
        // While it is out, the fills below go to the host's own buffers.
        let Some(stand_in) = self.stand_in.take() else { return };
        let StandIn { buffer, ref list, width, slot } = stand_in;
        let reading = from == buffer;
        let mut fill =
            list.fill.filter(|&fill| reading && (fill != 0 || !self.zeroed || to == Buffer::WINDOW));
        // One fill of everything costs less than one for each short gap.
        if let Some(element) =
            fill.take_if(|_| to == Buffer::WINDOW || walk.run.min(slot) < 4 * cost::LONG_RUN)
        {
            self.fill_runs(to, element, width, walk);
        }
        let flow = if reading { Flow::Into(to) } else { Flow::OutOf(from) };
        let shift = width.trailing_zeros();
        for_each_offset(&walk.axes, walk.src, walk.dst, &mut |src, dst| {
            let (start, other) = if reading { (src, dst) } else { (dst, src) };
            let end = start + walk.run;
            let mut done = start;
            let mut index = list.first_ending_after(start >> shift);
            while done < end {
                let item = list.items.get(index);
                let place = item.map_or(end..end, |item| {
                    i64::from(item.start) << shift..i64::from(item.start + item.len) << shift
                });
                let (first, last) = (place.start.max(done).min(end), place.end.min(end));
                if let Some(element) = fill {
                    self.fill_range(0, element, width, other + done - start..other + first - start);
                }
                if let Some(item) = item.filter(|_| first < last) {
                    let own = (i64::from(item.skip) << shift) + first - place.start;
                    self.window.carry_piece(flow, index, own, other + first - start, last - first);
                }
                (done, index) = (last, index + 1);
            }
        });
        self.stand_in = Some(stand_in);
    }

    /// Fills what `walk` would write, in the window or in result 0.
    fn fill_runs(&mut self, to: Buffer, element: Element, width: i64, walk: &Walk) {
        let mut fill = Walk::over(0, walk.dst, width, &[Axis { len: walk.run / width, src: 0, dst: width }]);
        walk.axes.iter().for_each(|&axis| fill.push(Axis { src: 0, ..axis }));
        if to == Buffer::WINDOW {
            self.run_fill(element, &mut fill)
        } else {
            self.fill_result(0, element, width, &fill)
        }
    }
}

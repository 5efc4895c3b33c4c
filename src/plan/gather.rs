//! A tiny result as a table: for each element, where it comes from.
//!
//! Planning a tiny call takes ten times as long as running it, so the bindings keep this table for
//! a call that is repeated.

use super::walk::{Walk, for_each_offset};
use crate::dtype::Element;
use crate::moves::{Moves, Source};
use crate::shape::Layout;

/// Where input 0 starts among the offsets. The fill comes before it.
pub const INPUT: usize = size_of::<Element>();

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Gather {
    pub fill: Element,
    /// In bytes: 0 for the fill, or from [`INPUT`] on.
    pub offsets: Vec<u32>,
}

/// The table for the moves of an op that has one input and one fill.
pub fn gather(work: &dyn Moves, result: Layout) -> Gather {
    let (whole, width) = (result.whole(), result.dtype().width());
    let (mut table, mut walk) = (Gather { fill: 0, offsets: vec![0; result.numel()] }, Walk::new(0, 0, 0));
    work.moves(&whole, &mut |mv| {
        if !walk.clip(mv, &whole, 1) {
            return;
        }
        for_each_offset(&walk.axes, walk.src, walk.dst, &mut |src, dst| {
            for (src, dst) in (src as usize..).zip(dst as usize..(dst + walk.run) as usize) {
                match mv.source {
                    Source::Input { .. } => table.offsets[dst] = (INPUT + src * width) as u32,
                    Source::Echo { .. } => table.offsets[dst] = table.offsets[src],
                    Source::Fill(element) => table.fill = element,
                }
            }
        });
    });
    table
}

//! Writes masks: rows that change from one element to another, each at a place of its own.

use super::{Buffer, SOURCE, Stream, TILE};
use crate::Layout;
use crate::dtype::Element;
use crate::kernels::{Places, RowTable, copy_by_table};
use crate::plan::cost;
use crate::plan::walk::Walk;

impl Stream<'_> {
    /// Writes a result whose rows each have `elements[0]` up to some place, and `elements[1]` from there on.
    pub(crate) fn write_mask(
        &mut self,
        result: usize,
        layout: Layout,
        elements: [Element; 2],
        places: &[u32],
    ) {
        if layout.numel() == 0 || (self.zeroed && elements == [0, 0]) {
            return;
        }
        let width = layout.dtype().width() as i64;
        let row = (layout.bytes() / places.len()) as i64;
        if row >= self.tuning.tile().min(2 * cost::LONG_RUN) {
            for (start, &place) in (0..).step_by(row as usize).zip(places) {
                let middle = start + i64::from(place) * width;
                self.fill_range(result, elements[0], width, start..middle);
                self.fill_range(result, elements[1], width, middle..start + row);
            }
            return;
        }
        // Every row is a stretch of one that is twice as long, and changes in its middle.
        self.fill_window(elements[0], width, SOURCE, row);
        self.fill_window(elements[1], width, SOURCE + row, row);
        self.cover(result, layout.bytes() as i64);
        let (mut table, mut written) = (Places::default(), 0);
        for places in places.chunks((self.tuning.tile() / row) as usize) {
            table.set(places.len(), |index| row as u32 - places[index] * width as u32);
            let rows = RowTable {
                places: &table,
                count: places.len(),
                first: SOURCE as usize,
                step_stride: 0,
                steps: 1,
                row: row as usize,
                packed: TILE as usize,
                gather: true,
            };
            copy_by_table(self.window(), &rows);
            let bytes = row * places.len() as i64;
            self.carry(Buffer::WINDOW, Buffer::result(result), &Walk::new(TILE, written, bytes));
            written += bytes;
        }
    }
}

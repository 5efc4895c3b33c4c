//! Packs sequences whose steps have 4 or 8 bytes, such as token ids, in squares of one vector a side.
//!
//! A square is a few steps of as many sequences, and is stored whole even if some of them have ended.
//! What it has for those lands on lower ranks of later steps. So ranks go down and steps go up, and
//! the last store to each place is the right one.

use super::RowTable;
use super::transpose::interleave;
use crate::simd::{load, store, u64x2_splat};

/// As [`super::copy_by_table`], for a table that gathers consecutive steps. `bands` says how many of
/// its places are live, and for how many steps. Bytes after the pack are overwritten, up to a step's worth.
#[inline(never)]
pub fn pack_by_squares(buffer: &mut [u8], table: &RowTable, bands: &mut dyn Iterator<Item = (usize, usize)>) {
    let RowTable { places, count, first, steps, row, packed, .. } = *table;
    let steps_bytes = (steps as u64 + 4) * row as u64;
    let spread_end = first as u64 + u64::from(places.bound()) + steps_bytes;
    let packed_end = packed as u64 + count as u64 * steps_bytes;
    assert!(matches!(row, 4 | 8) && spread_end.max(packed_end) <= buffer.len() as u64);
    let base = buffer.as_mut_ptr();
    // SAFETY: on each side, there is room for a square's steps past the last (checked above).
    unsafe { if row == 4 { squares::<4>(base, table, bands) } else { squares::<2>(base, table, bands) } }
}

/// # Safety
/// Rows must have `16 / N` bytes. From `base`, both sides of the table must be in bounds for `N` more steps than it has.
#[inline(always)]
unsafe fn squares<const N: usize>(
    base: *mut u8,
    table: &RowTable,
    bands: &mut dyn Iterator<Item = (usize, usize)>,
) {
    let places = table.places.offsets()[..table.count].as_chunks::<N>().0;
    let (mut line, mut packed) = (base.wrapping_add(table.first), base.wrapping_add(table.packed));
    let (mut live, mut left) = (0, 0);
    for _ in 0..table.steps.div_ceil(N) {
        let (mut starts, mut most) = ([packed; N], 0);
        unrolled!(step in 0..N => {
            if left == 0 {
                (live, left) = bands.next().unwrap_or((0, N));
            }
            (starts[step], most, left) = (packed, most.max(live), left - 1);
            packed = packed.wrapping_add(live * (16 / N));
        });
        // This also checks that no step has more ranks than the table.
        let places = &places[..most.div_ceil(N)];
        let mut index = places.len();
        while index > 0 {
            index -= 1;
            let mut rows = [u64x2_splat(0); N];
            // SAFETY: these are `N` places of the table, at steps that the caller vouches for.
            unsafe {
                unrolled!(row in 0..N => rows[row] = load(line.add(places[index][row] as usize)));
                unrolled!(_round in 0..N.ilog2() as usize => rows = interleave(rows));
                unrolled!(step in 0..N => store(starts[step].add(16 * index), rows[step]));
            }
        }
        line = line.wrapping_add(16);
    }
}

//! Copies and fills of whole runs, wherever three loops or a table puts them.
//!
//! The plain loop is `for each place { copy(src, dst, run) }`. A call to `memcpy` costs more than a
//! short run does, so the run's length picks the loop, once. Most lengths are written as
//! pieces that overlap: 13 bytes are bytes 0..8 and 5..13.

use super::Loop;
use crate::simd::{from_bytes, load, store, u8x16_swizzle, v128};

/// From this length up, the runtime's own copy, with its wider registers, is faster.
const BULK_BYTES: usize = 384;

/// The source and destination of each run.
trait Runs: Copy {
    /// Visits them in order. A table's loop is unrolled `N` times.
    fn each<const N: usize>(self, visit: impl FnMut(*const u8, *mut u8));
}

#[derive(Clone, Copy)]
struct Strided(*const u8, *mut u8, [Loop; 3]);

impl Runs for Strided {
    #[inline(always)]
    fn each<const N: usize>(self, mut visit: impl FnMut(*const u8, *mut u8)) {
        let Self(src, dst, [inner, middle, outer]) = self;
        for (src, dst) in outer.places(src, dst) {
            for (src, dst) in middle.places(src, dst) {
                for (src, dst) in inner.places(src, dst) {
                    visit(src, dst);
                }
            }
        }
    }
}

/// Rows that are consecutive on one side, and placed by a table on the other.
#[derive(Clone, Copy)]
struct Tabled<'a, const GATHER: bool>(*mut u8, &'a RowTable<'a>);

impl<const GATHER: bool> Runs for Tabled<'_, GATHER> {
    #[inline(always)]
    fn each<const N: usize>(self, mut visit: impl FnMut(*const u8, *mut u8)) {
        let Self(base, &RowTable { places, count, row, steps, first, step_stride, packed, .. }) = self;
        let (mut packed, offsets) = (base.wrapping_add(packed), places.offsets[..count].as_chunks::<N>());
        for step in 0..steps {
            let line = base.wrapping_add(first + step * step_stride);
            let mut visit = |place: u32, packed: *mut u8| {
                let spread = line.wrapping_add(place as usize);
                if GATHER { visit(spread, packed) } else { visit(packed, spread) }
            };
            for places in offsets.0 {
                unrolled!(i in 0..N => visit(places[i], packed.wrapping_add(i * row)));
                packed = packed.wrapping_add(N * row);
            }
            for &place in offsets.1 {
                visit(place, packed);
                packed = packed.wrapping_add(row);
            }
        }
    }
}

/// Where the bytes of a run come from.
trait Content: Copy {
    /// Whether long runs can be left to the runtime's copy.
    const COPIES: bool;

    /// A reader for the run whose source is `src`. It takes an offset into the run.
    ///
    /// # Safety
    /// The run's source must stay readable.
    unsafe fn reader<T: Copy>(self, src: *const u8) -> impl Fn(usize) -> T;
}

#[derive(Clone, Copy)]
struct Copied;

impl Content for Copied {
    const COPIES: bool = true;

    #[inline(always)]
    unsafe fn reader<T: Copy>(self, src: *const u8) -> impl Fn(usize) -> T {
        // SAFETY: `write_runs` reads only pieces of the run, which the caller vouches for.
        move |offset| unsafe { src.add(offset).cast::<T>().read_unaligned() }
    }
}

/// One element, spread over a vector by this swizzle table. Pieces start on whole elements.
#[derive(Clone, Copy)]
struct Repeated(v128);

impl Content for Repeated {
    const COPIES: bool = false;

    #[inline(always)]
    unsafe fn reader<T: Copy>(self, src: *const u8) -> impl Fn(usize) -> T {
        // SAFETY: the element and its slack are readable. A piece is an integer or a vector, so it
        // is no larger than a vector, and any bits will do.
        let piece: T = unsafe { std::mem::transmute_copy(&u8x16_swizzle(load(src), self.0)) };
        move |_| piece
    }
}

/// Writes each run as `HEAD` pieces of `T` from its start and `TAIL` pieces up to its end.
///
/// # Safety
/// As [`write_runs`], and `HEAD` pieces and `TAIL` pieces must each fit in `run`.
#[inline(always)]
unsafe fn write_pieces<T: Copy, const HEAD: usize, const TAIL: usize>(
    places: impl Runs,
    content: impl Content,
    run: usize,
) {
    let size = size_of::<T>();
    // SAFETY: each piece lies within the run.
    let visit = |src, dst: *mut u8| unsafe {
        let read = content.reader::<T>(src);
        let write = |offset: usize| dst.add(offset).cast::<T>().write_unaligned(read(offset));
        unrolled!(piece in 0..HEAD => write(piece * size));
        unrolled!(piece in 0..TAIL => write(run - (TAIL - piece) * size));
    };
    // One piece is so little work that the loop around it matters.
    if HEAD + TAIL == 1 { places.each::<4>(visit) } else { places.each::<1>(visit) }
}

/// # Safety
/// At each place, `run` bytes must be writable and `content` readable.
#[inline(always)]
unsafe fn write_runs<C: Content>(places: impl Runs, content: C, run: usize) {
    // SAFETY: each arm's pieces fit the lengths that it matches.
    unsafe {
        match run {
            0 => {}
            1 => write_pieces::<u8, 1, 0>(places, content, run),
            2..4 => write_pieces::<u16, 1, 1>(places, content, run),
            4 => write_pieces::<u32, 1, 0>(places, content, run),
            5..8 => write_pieces::<u32, 1, 1>(places, content, run),
            8 => write_pieces::<u64, 1, 0>(places, content, run),
            9..16 => write_pieces::<u64, 1, 1>(places, content, run),
            16..=32 => write_pieces::<v128, 1, 1>(places, content, run),
            33..=64 => write_pieces::<v128, 2, 2>(places, content, run),
            BULK_BYTES.. if C::COPIES => places.each::<1>(|src, dst| std::ptr::copy(src, dst, run)),
            _ => places.each::<1>(|src, dst| {
                let read = content.reader::<v128>(src);
                let block =
                    |start: usize| unrolled!(i in 0..4 => store(dst.add(start + 16 * i), read(start + 16 * i)));
                let mut start = 0;
                while start < run - 64 {
                    block(start);
                    start += 64;
                }
                block(run - 64);
            }),
        }
    }
}

/// # Safety
/// At each index of `loops`, `run` bytes must be readable from `src` and writable from `dst`.
#[inline(never)]
pub(super) unsafe fn copy(src: *const u8, dst: *mut u8, run: usize, loops: [Loop; 3]) {
    // SAFETY: the caller's duties are the same.
    unsafe { write_runs(Strided(src, dst, loops), Copied, run) }
}

/// Repeats an element of `width` bytes (1, 2, 4 or 8) over `bytes`.
///
/// # Safety
/// At each index of `loops`, a vector must be readable from `src`, and `bytes` writable from `dst`.
#[inline(never)]
pub(super) unsafe fn fill(src: *const u8, dst: *mut u8, width: usize, bytes: usize, loops: [Loop; 3]) {
    let table = from_bytes(&std::array::from_fn(|lane| (lane & (width - 1)) as u8));
    // SAFETY: the caller's duties are the same.
    unsafe { write_runs(Strided(src, dst, loops), Repeated(table), bytes) }
}

/// Offsets in bytes, and a bound on them that is found once for many copies.
#[derive(Default)]
pub struct Places {
    offsets: Vec<u32>,
    bound: u32,
}

impl Places {
    #[cfg(target_arch = "wasm32")]
    pub fn with_capacity(count: usize) -> Self {
        Self { offsets: Vec::with_capacity(count), bound: 0 }
    }

    /// Replaces the offsets with `offset(0)` to `offset(count - 1)`.
    #[inline(always)]
    pub fn set(&mut self, count: usize, offset: impl Fn(usize) -> u32) {
        self.offsets.resize(count, 0);
        let mut bound = 0;
        for (index, place) in self.offsets.iter_mut().enumerate() {
            *place = offset(index);
            bound = bound.max(*place);
        }
        self.bound = bound;
    }

    pub(super) fn bound(&self) -> u32 {
        self.bound
    }

    pub fn offsets(&self) -> &[u32] {
        &self.offsets
    }
}

/// Rows of sequences: packed one after another, and spread wherever a table says. All in bytes.
pub struct RowTable<'a> {
    /// Where each sequence is spread, from `first`.
    pub places: &'a Places,
    /// How many of the places are used.
    pub count: usize,
    pub first: usize,
    pub step_stride: usize,
    pub steps: usize,
    pub row: usize,
    /// Where the packed rows start.
    pub packed: usize,
    /// Whether rows go from their places to the pack, or the other way.
    pub gather: bool,
}

/// Copies each row of `table`, step by step.
#[inline(never)]
pub fn copy_by_table(buffer: &mut [u8], table: &RowTable) {
    let RowTable { places, count, first, step_stride, steps, row, packed, .. } = *table;
    let spread_end = first as u64
        + steps.saturating_sub(1) as u64 * step_stride as u64
        + u64::from(places.bound)
        + row as u64;
    let packed_end = packed as u64 + steps as u64 * count as u64 * row as u64;
    assert!(spread_end.max(packed_end) <= buffer.len() as u64);
    let base = buffer.as_mut_ptr();
    // SAFETY: the furthest row on each side ends within `buffer` (checked above).
    unsafe {
        if table.gather {
            write_runs(Tabled::<true>(base, table), Copied, table.row);
        } else {
            write_runs(Tabled::<false>(base, table), Copied, table.row);
        }
    }
}

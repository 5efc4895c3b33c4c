//! Reads a call's arguments, which the wrapper has flattened to a stream of numbers.
//!
//! They cross as `f64`, because an `i32` parameter wraps in silence. NaN stands for an absent value,
//! and a list is its length and then its entries. `js/read/` writes the stream.

use super::Caller;
use crate::error::{Result, ensure};
use crate::ops::{Parts, check_text_length};
use crate::shape::{MAX_RANK, SAFE_ELEMENTS, check_rank};
use crate::{DType, Layout, Scalar};

/// The most entries in a list of bounds, axes or pads. No valid one comes near it.
const MAX_ENTRIES: usize = 256;

/// Room to read into, so that a small call allocates nothing for its arguments.
pub struct Scratch {
    block: [f64; 1024],
    /// Enough for two shapes and three lists.
    lists: [i64; 4 * MAX_ENTRIES],
}

impl Scratch {
    pub const fn new() -> Self {
        Self { block: [0.0; 1024], lists: [0; 4 * MAX_ENTRIES] }
    }
}

pub struct Args<'a> {
    pub caller: &'a Caller,
    block: &'a mut [f64; 1024],
    unread: std::ops::Range<usize>,
    lists: &'a mut [i64],
}

impl<'a> Args<'a> {
    pub fn new(caller: &'a Caller, scratch: &'a mut Scratch) -> Self {
        Self { caller, block: &mut scratch.block, unread: 0..0, lists: &mut scratch.lists }
    }

    #[inline(always)]
    fn next(&mut self) -> f64 {
        if self.unread.start == self.unread.end {
            self.refill();
        }
        self.unread.start += 1;
        self.block[(self.unread.start - 1) % self.block.len()]
    }

    #[cold]
    fn refill(&mut self) {
        self.unread = 0..self.caller.next_numbers(self.block.as_mut_ptr(), self.block.len());
        assert!(!self.unread.is_empty(), "the wrapper sent too few numbers");
    }

    #[inline(never)]
    pub fn number(&mut self) -> f64 {
        self.next()
    }

    #[inline(never)]
    pub fn integer(&mut self) -> i64 {
        self.next_integer()
    }

    #[inline(always)]
    fn next_integer(&mut self) -> i64 {
        to_integer(self.next())
    }

    #[inline(never)]
    pub fn optional(&mut self) -> Option<i64> {
        let number = self.next();
        (!number.is_nan()).then(|| to_integer(number))
    }

    pub fn flag(&mut self) -> bool {
        self.number() != 0.0
    }

    /// One of `choices`, in the order of the wrapper's table.
    pub fn choice<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.integer() as usize]
    }

    pub fn optional_choice<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        self.optional().map(|index| choices[index as usize])
    }

    pub fn dtype(&mut self) -> DType {
        self.choice(&DType::ALL)
    }

    /// A number, or the high and low words of a bigint.
    pub fn scalar(&mut self) -> Scalar {
        let (high, low) = (self.optional(), self.number());
        match high {
            None => Scalar::Float(low),
            Some(high @ ..0x8000_0000) => Scalar::Int(high << 32 | low as i64),
            Some(high) => Scalar::Uint((high as u64) << 32 | low as u64),
        }
    }

    pub fn text(&mut self, argument: &str) -> Result<String> {
        let text = self.caller.next_text();
        check_text_length(argument, text.length() as usize)?;
        Ok(text.into())
    }

    /// The length of a list with about one entry for each axis.
    pub fn count(&mut self, argument: &str) -> Result<Option<usize>> {
        let count = self.optional().map(|count| count as usize);
        let entries = count.unwrap_or(0);
        ensure!(
            entries <= MAX_ENTRIES / 2,
            InvalidRank,
            "{} has {} entries, but a tensor has at most 32 axes",
            argument,
            entries
        );
        Ok(count)
    }

    #[inline(never)]
    fn take(&mut self, count: usize) -> &'a [i64] {
        let (list, rest) = std::mem::take(&mut self.lists).split_at_mut(count);
        self.lists = rest;
        list.iter_mut().for_each(|entry| *entry = self.next_integer());
        list
    }

    pub fn optional_list(&mut self, argument: &str) -> Result<Option<&'a [i64]>> {
        Ok(self.count(argument)?.map(|count| self.take(count)))
    }

    pub fn list(&mut self, argument: &str) -> Result<&'a [i64]> {
        Ok(self.optional_list(argument)?.unwrap_or(&[]))
    }

    pub fn pads(&mut self) -> Result<&'a [[i64; 2]]> {
        let count = self.count("pads")?.unwrap_or(0);
        Ok(self.take(2 * count).as_chunks().0)
    }

    /// A list of any length, which is never held whole.
    pub fn long_list(&mut self) -> impl ExactSizeIterator<Item = i64> {
        LongList { left: self.integer() as usize, args: self }
    }

    /// A list of any length, as pairs: an entry, and how many times in a row it comes.
    pub fn repeats(&mut self) -> impl Iterator<Item = (i64, usize)> {
        (0..self.integer() as usize).map(|_| (self.integer(), self.integer() as usize))
    }

    pub fn shape(&mut self) -> Result<&'a [i64]> {
        let rank = self.rank()?;
        Ok(self.take(rank))
    }

    fn rank(&mut self) -> Result<usize> {
        let rank = self.next_integer() as usize;
        check_rank(rank)?;
        Ok(rank)
    }

    /// A tensor: its dtype, its shape and the length of its data.
    #[inline(never)]
    pub fn tensor(&mut self) -> Result<Layout<'a>> {
        let (dtype, shape) = (self.dtype(), self.shape()?);
        self.filled(dtype, shape)
    }

    fn filled<'b>(&mut self, dtype: DType, shape: &'b [i64]) -> Result<Layout<'b>> {
        let (layout, length) = (Layout::new(dtype, shape)?, self.next_integer());
        ensure!(
            layout.numel() as i64 == length,
            InvalidShape,
            "shape {} needs {} elements, but data has {}",
            shape,
            elements = layout.numel(),
            length,
        );
        Ok(layout)
    }

    /// Has `visit` check item `index` of `count`. One with no dtype is a list of token ids, and has only a length.
    #[inline(never)]
    pub fn item(&mut self, index: usize, count: usize, visit: &mut ItemVisitor) -> Result<()> {
        let mut sizes = [0; MAX_RANK];
        let dtype = self.optional_choice(&DType::ALL);
        let mut read = || {
            let shape = &mut sizes[..if dtype.is_some() { self.rank()? } else { 1 }];
            shape.fill_with(|| self.integer());
            if let Some(dtype) = dtype {
                self.filled(dtype, shape)?;
            }
            visit(dtype, shape)
        };
        read().map_err(|error| if count > 1 { error.with("item", &index) } else { error })
    }

    #[inline(never)]
    pub fn parts(&mut self, axis: i64) -> Result<Parts> {
        let count = self.integer() as usize;
        let (mut parts, mut index) = (Parts::with_capacity(axis, count), 0);
        while index < count {
            let mut numbers = 0;
            self.item(index, count, &mut |dtype, shape| {
                // A tensor's are its dtype, rank, sizes and length. A token list's are no dtype, and its size.
                numbers = shape.len() + if dtype.is_some() { 3 } else { 1 };
                parts.push_shape(shape, dtype)
            })?;
            index += 1;
            index += self.alike(&mut parts, numbers, count - index);
        }
        Ok(parts)
    }

    /// Adds up to `most` of the next items, while their `numbers` repeat those of the one just read, but
    /// for a size and a length that agree. Nearly all do, and [`Self::item`] takes three times as long.
    fn alike(&mut self, parts: &mut Parts, numbers: usize, most: usize) -> usize {
        // The last item is no model if it began in the block before.
        let Some(start) = self.unread.start.checked_sub(numbers) else { return 0 };
        let (model, rest) = self.block[start..self.unread.end].split_at(numbers);
        let (length_at, row) = (numbers - 1, parts.row() as f64);
        // A token list's size is its length.
        let size_at = length_at.min(2 + parts.axis());
        let mut count = 0;
        for item in rest.chunks_exact(numbers).take(most) {
            let (size, length) = (item[size_at], item[length_at]);
            let repeats = (0..length_at).all(|at| at == size_at || item[at].to_bits() == model[at].to_bits());
            if !(repeats && size * row == length && row > 0.0 && length <= SAFE_ELEMENTS as f64) {
                break;
            }
            parts.push_alike(to_integer(size));
            count += 1;
        }
        self.unread.start += count * numbers;
        count
    }
}

type ItemVisitor<'a> = dyn FnMut(Option<DType>, &[i64]) -> Result<()> + 'a;

/// Saturates, which only a bound that means "the end" or a size that is too large can notice.
#[inline(always)]
pub fn to_integer(number: f64) -> i64 {
    /// Added to a smaller integer, this leaves it in the low bits. A cast takes four times as long.
    const SHIFT: f64 = (3u64 << 51) as f64;
    if number.abs() < (1u64 << 51) as f64 {
        (number + SHIFT).to_bits() as i64 - SHIFT.to_bits() as i64
    } else {
        (number as i64).max(-i64::MAX)
    }
}

/// A map over a range would do, but its `next` is not inlined, and costs three times as much.
struct LongList<'a, 'b> {
    args: &'a mut Args<'b>,
    left: usize,
}

impl Iterator for LongList<'_, '_> {
    type Item = i64;

    #[inline(always)]
    fn next(&mut self) -> Option<i64> {
        self.left = self.left.checked_sub(1)?;
        Some(self.args.next_integer())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for LongList<'_, '_> {}

//! `tf.strided_slice`: bounds and bit masks, read as indices.

use super::View;
use super::slice::{Index, Notation, Slicing};
use crate::dim::Dims;
use crate::error::{Fact, Result, ensure};
use crate::{Dim, Layout};

/// The options of [`View::strided_slice`]. Bit `i` of a mask is about position `i` of the bounds.
///
/// At one position, an ellipsis beats a new axis, which beats a shrink, which beats the rest.
#[derive(Clone, Copy, Debug, Default)]
pub struct StridedSliceOptions {
    /// Ignore `begin`, and start from the first element.
    pub begin_mask: u64,
    /// Ignore `end`, and run to the last element.
    pub end_mask: u64,
    /// Keep as many whole axes as the other positions leave.
    pub ellipsis_mask: u64,
    /// Add an axis of size 1.
    pub new_axis_mask: u64,
    /// Take the element at `begin`, and drop the axis.
    pub shrink_axis_mask: u64,
    /// Refuse a bound outside `[-n, n]` instead of clamping it.
    pub strict: bool,
}

impl View {
    /// Slices like `tf.strided_slice`. Absent `strides` are all 1.
    ///
    /// # Errors
    /// Lists of unequal length, too many indices, a stride of 0, or an index outside its axis.
    pub fn strided_slice(
        x: Layout,
        begin: &[i64],
        end: &[i64],
        strides: Option<&[i64]>,
        options: &StridedSliceOptions,
    ) -> Result<Self> {
        let masked = Masked { begin: Dims::Real(begin), end: Dims::Real(end), strides, options };
        Slicing { notation: &masked, strict: options.strict }.view(x)
    }
}

/// The shape that [`View::strided_slice`] would give. `None` is a shape of unknown rank.
///
/// # Errors
/// Those that the op would return, whatever the names stand for.
pub fn strided_slice_shape<'a>(
    shape: Option<&'a [Dim<'a>]>,
    begin: &'a [Dim<'a>],
    end: &'a [Dim<'a>],
    strides: Option<&[i64]>,
    options: &StridedSliceOptions,
) -> Result<Option<Vec<Dim<'a>>>> {
    let masked = Masked { begin: Dims::Symbolic(begin), end: Dims::Symbolic(end), strides, options };
    Slicing { notation: &masked, strict: options.strict }.shape(shape)
}

struct Masked<'a, 'b> {
    begin: Dims<'a>,
    end: Dims<'a>,
    strides: Option<&'b [i64]>,
    options: &'b StridedSliceOptions,
}

impl<'a> Masked<'a, '_> {
    fn lengths(&self) -> [usize; 3] {
        [self.begin.len(), self.end.len(), self.strides.map_or(self.begin.len(), <[i64]>::len)]
    }

    fn stride(&self, position: usize) -> i64 {
        self.strides.map_or(1, |strides| strides[position])
    }

    fn index(&self, position: usize) -> Index<'a> {
        let is_set = |mask: u64| position < 64 && mask >> position & 1 == 1;
        if is_set(self.options.ellipsis_mask) {
            Index::Ellipsis
        } else if is_set(self.options.new_axis_mask) {
            Index::NewAxis
        } else if is_set(self.options.shrink_axis_mask) {
            Index::At(self.begin.get(position))
        } else {
            Index::Range {
                start: (!is_set(self.options.begin_mask)).then(|| self.begin.get(position)),
                stop: (!is_set(self.options.end_mask)).then(|| self.end.get(position)),
                step: self.stride(position),
            }
        }
    }
}

impl<'a> Notation<'a> for Masked<'a, '_> {
    fn indices(&self) -> Result<Vec<Index<'a>>> {
        let [begin, end, strides] = self.lengths();
        ensure!(
            begin == end && begin == strides,
            InvalidRank,
            "begin, end and strides have {}, {} and {} entries; they must have the same number",
            begin,
            end,
            strides,
        );
        // TensorFlow counts even the bits past the last position.
        ensure!(
            self.options.ellipsis_mask.count_ones() <= 1,
            InvalidArgument,
            "ellipsisMask is {}, which marks more than one ellipsis; set at most one bit",
            ellipsisMask = self.options.ellipsis_mask as i64,
        );
        let mut indices = Vec::with_capacity(begin);
        for position in 0..begin {
            let (index, stride) = (self.index(position), self.stride(position));
            ensure!(
                stride > 0 || !matches!(index, Index::At(_)),
                InvalidArgument,
                "strides[{}] is {}, but a position in shrinkAxisMask needs a positive stride",
                position,
                stride,
            );
            indices.push(index);
        }
        Ok(indices)
    }

    /// As text that `slice` reads back as the same indices.
    fn print(&self) -> Vec<Fact> {
        let bound = |bound: Option<Dim>| bound.map_or(String::new(), Dim::text);
        let print = |position| match self.index(position) {
            Index::Ellipsis => "...".into(),
            Index::NewAxis => "None".into(),
            Index::At(index) => bound(Some(index)),
            Index::Range { start, stop, step: 1 } => bound(start) + ":" + &bound(stop),
            Index::Range { start, stop, step } => bound(start) + ":" + &bound(stop) + ":" + &step.to_string(),
        };
        (0..self.lengths().into_iter().min().unwrap_or(0))
            .map(|position| Fact::Text(print(position)))
            .collect()
    }
}

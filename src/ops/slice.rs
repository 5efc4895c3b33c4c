//! The resolver behind both ways of writing a slice: from indices to what each axis keeps.

use super::View;
use crate::dim::{Dims, check_shape};
use crate::error::{Error, Fact, Result, ToFact, ensure, error};
use crate::moves::Span;
use crate::{Dim, Layout};

/// On a named axis, a bound this far out means that end. Exporters write it for "no bound".
const FAR_BOUND: i64 = i32::MAX as i64;

/// One position of a slice.
#[derive(Clone, Copy, Debug)]
pub(super) enum Index<'a> {
    /// Takes one element and drops the axis.
    At(Dim<'a>),
    Range {
        start: Option<Dim<'a>>,
        stop: Option<Dim<'a>>,
        step: i64,
    },
    NewAxis,
    Ellipsis,
}

/// A slice as the caller wrote it.
pub(super) trait Notation<'a> {
    /// # Errors
    /// What is wrong with the notation itself.
    fn indices(&self) -> Result<Vec<Index<'a>>>;

    /// The text of each position.
    fn print(&self) -> Vec<Fact>;
}

/// What one axis of the input or of the result comes to.
struct Pick<'a> {
    /// The input's axis and the first index read from it. A new axis has none.
    from: Option<(usize, Dim<'a>)>,
    step: i64,
    /// The size in the result, unless the axis is dropped.
    len: Option<Dim<'a>>,
}

pub(super) struct Slicing<'a, 'b> {
    pub notation: &'b dyn Notation<'a>,
    pub strict: bool,
}

impl<'a> Slicing<'a, '_> {
    pub fn view(&self, x: Layout<'a>) -> Result<View> {
        let (shape, strides) = (Dims::Real(x.shape()), x.strides());
        let (mut offset, mut spans) = (0, Vec::with_capacity(shape.len()));
        let resolved = self.resolve(Some(shape), &mut |pick| {
            let (stride, start) =
                pick.from.map_or((0, 0), |(axis, start)| (strides[axis], start.known().unwrap_or(0)));
            offset += start * stride;
            if let Some(Dim::Known(len)) = pick.len {
                // A step that is never taken may be too large to multiply.
                spans.push(Span::whole(len, if len > 1 { pick.step * stride } else { 0 }));
            }
        });
        resolved.and_then(|()| View::new(x, offset, spans)).map_err(|error| self.describe(error, Some(shape)))
    }

    pub fn shape(&self, shape: Option<&'a [Dim<'a>]>) -> Result<Option<Vec<Dim<'a>>>> {
        check_shape(shape.unwrap_or(&[]))?;
        let (shape, mut sliced) = (shape.map(Dims::Symbolic), Vec::new());
        let resolved = self.resolve(shape, &mut |pick| sliced.extend(pick.len));
        resolved.and_then(|()| check_shape(&sliced)).map_err(|error| self.describe(error, shape))?;
        Ok(shape.map(|_| sliced))
    }

    #[cold]
    fn describe(&self, error: Error, shape: Option<Dims>) -> Error {
        let shape = shape.map_or(Fact::Null, |shape| shape.to_fact());
        error.with("shape", &shape).with("slices", &Fact::List(self.notation.print()))
    }

    #[cold]
    fn text(&self, position: usize) -> Fact {
        self.notation.print().swap_remove(position)
    }

    #[inline(never)]
    fn resolve(&self, shape: Option<Dims<'a>>, visit: &mut dyn FnMut(Pick<'a>)) -> Result<()> {
        let indices = self.notation.indices()?;
        let (mut consumed, mut ellipses) = (0, 0usize);
        for (position, index) in indices.iter().enumerate() {
            ensure!(
                !matches!(index, Index::Range { step: 0, .. }),
                InvalidArgument,
                "\"{}\" has a step of 0; a step must be positive or negative",
                slice = self.text(position),
            );
            consumed += usize::from(matches!(index, Index::At(_) | Index::Range { .. }));
            ellipses += usize::from(matches!(index, Index::Ellipsis));
        }
        ensure!(
            ellipses <= 1,
            InvalidArgument,
            "the index has {} ellipses (\"...\"); it may have only one",
            ellipses
        );
        let Some(shape) = shape else { return Ok(()) };
        ensure!(
            consumed <= shape.len(),
            InvalidRank,
            "{} indices are too many for shape {}; give at most {}",
            indices = consumed,
            shape,
            rank = shape.len(),
        );

        // Axes past the last index are kept, as if an ellipsis followed.
        let implied = (ellipses == 0).then_some(&Index::Ellipsis);
        let mut axis = 0;
        for (position, index) in indices.iter().chain(implied).enumerate() {
            let outside = |closed: bool| out_of_bounds(self.text(position), axis, shape, closed);
            match *index {
                Index::NewAxis => visit(Pick { from: None, step: 1, len: Some(Dim::Known(1)) }),
                Index::Ellipsis => {
                    for _ in consumed..shape.len() {
                        visit(Pick {
                            from: Some((axis, Dim::Known(0))),
                            step: 1,
                            len: Some(shape.get(axis)),
                        });
                        axis += 1;
                    }
                }
                Index::At(index) => {
                    let size = shape.get(axis);
                    if is_outside(index, size, 1) {
                        return Err(outside(false));
                    }
                    visit(Pick { from: Some((axis, locate(index, size, 1))), step: 1, len: None });
                    axis += 1;
                }
                Index::Range { start, stop, step } => {
                    let size = shape.get(axis);
                    if self.strict && [start, stop].iter().flatten().any(|&bound| is_outside(bound, size, 0))
                    {
                        return Err(outside(true));
                    }
                    let (first, last) = if step > 0 { (0, i64::MAX) } else { (i64::MAX, i64::MIN) };
                    let start = locate(start.unwrap_or(Dim::Known(first)), size, step);
                    let stop = locate(stop.unwrap_or(Dim::Known(last)), size, step);
                    visit(Pick {
                        from: Some((axis, start)),
                        step,
                        len: Some(count(start, stop, step, size)),
                    });
                    axis += 1;
                }
            }
        }
        Ok(())
    }
}

/// Whether `bound` is surely outside `[-size, size - margin]`.
fn is_outside(bound: Dim, size: Dim, margin: i64) -> bool {
    match (bound, size) {
        (Dim::Known(bound), Dim::Known(size)) => bound < -size || bound > size - margin,
        (Dim::Known(bound), Dim::Named(..)) => bound.unsigned_abs() >= FAR_BOUND as u64,
        (Dim::Named(name, offset), Dim::Named(axis, size)) => name == axis && offset > size - margin,
        _ => false,
    }
}

#[cold]
fn out_of_bounds(slice: Fact, axis: usize, shape: Dims, closed: bool) -> Error {
    let size = shape.get(axis);
    let (kind, max) = if closed { ("bounds", size) } else { ("an index", size.plus(-1)) };
    let min = size
        .known()
        .map_or_else(|| Fact::Text(String::from("-(") + &size.text() + ")"), |size| Fact::Integer(-size));
    if max == Dim::Known(-1) {
        return error!(
            OutOfBounds,
            "\"{}\" is out of bounds for axis {} of shape {}, which is empty", slice, axis, shape
        );
    }
    error!(
        OutOfBounds,
        "\"{}\" is out of bounds for axis {} of shape {}; {} must lie in [{}, {}]",
        slice,
        axis,
        shape,
        kind,
        min,
        max,
    )
}

/// A bound as a place on the axis: within `[0, size]` going forwards, or `[-1, size - 1]` going back.
#[inline]
fn locate<'a>(bound: Dim<'a>, size: Dim<'a>, step: i64) -> Dim<'a> {
    let low = -i64::from(step < 0);
    match (bound, size) {
        (Dim::Known(bound), Dim::Known(size)) => {
            Dim::Known(if bound < 0 { (bound + size).max(low) } else { bound.min(size + low) })
        }
        (Dim::Known(FAR_BOUND..), Dim::Named(..)) => size.plus(low),
        (Dim::Known(bound), Dim::Named(..)) if bound <= -FAR_BOUND => Dim::Known(low),
        (Dim::Known(bound @ ..0), Dim::Named(..)) => size.plus(bound),
        (Dim::Named(name, offset), Dim::Named(axis, size)) if name == axis => {
            Dim::Named(name, offset.min(size + low))
        }
        (_, Dim::Named(..)) => bound,
        _ => Dim::Unknown,
    }
}

/// How many indices a range takes from an axis of `size`.
#[inline]
fn count<'a>(start: Dim<'a>, stop: Dim<'a>, step: i64, size: Dim<'a>) -> Dim<'a> {
    let (near, far) = if step > 0 { (start, stop) } else { (stop, start) };
    let steps = |distance: i64| Dim::Known((distance.max(0) as u64).div_ceil(step.unsigned_abs()) as i64);
    match (near, far, size) {
        (Dim::Known(near), Dim::Known(far), _) => steps(far - near),
        (Dim::Named(a, near), Dim::Named(b, far), _) if a == b => steps(far.saturating_sub(near)),
        (Dim::Named(..), Dim::Known(_), _) => Dim::Known(0),
        (Dim::Known(near), Dim::Named(name, _), Dim::Named(axis, _))
            if name == axis && step.unsigned_abs() == 1 =>
        {
            far.plus(-near)
        }
        _ => Dim::Unknown,
    }
}

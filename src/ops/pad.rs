//! `numpy.pad`: its arguments and its shape. [`super::pad_moves`] has its moves.

use super::pad_moves::PaddedAxis;
use crate::dim::{Dims, check_shape};
use crate::dtype::Element;
use crate::error::{Result, ensure};
use crate::op::moving_op;
use crate::shape::{MAX_RANK, MAX_SIZE, OwnedLayout, resolve_axes, resolve_axis};
use crate::{Dim, Layout, Scalar};

/// What goes in the padding. The examples pad `1 2 3` by two before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PadMode {
    /// `0 0 1 2 3`
    #[default]
    Constant,
    /// `3 2 1 2 3`
    Reflect,
    /// `1 1 1 2 3`
    Edge,
    /// `2 1 1 2 3`
    Symmetric,
    /// `2 3 1 2 3`
    Wrap,
}

/// The options of [`Pad::new`].
#[derive(Clone, Copy, Debug, Default)]
pub struct PadOptions<'a> {
    /// What goes in the padding.
    pub mode: PadMode,
    /// The fill of [`PadMode::Constant`].
    pub value: Scalar,
    /// The axis that each pair of pads is for. `None` means every axis, in order.
    pub axes: Option<&'a [i64]>,
}

/// Pads or crops each axis at both ends.
#[derive(Debug)]
pub struct Pad {
    input_bytes: usize,
    result: OwnedLayout,
    pub(super) axes: Vec<PaddedAxis>,
    pub(super) fill: Element,
}

moving_op!(Pad);

impl Pad {
    /// Pads by `[before, after]` elements, like `numpy.pad`. A negative pad crops first.
    ///
    /// # Errors
    /// Pads that don't match the axes, a crop that the mode can't serve, or an inexact value.
    pub fn new(x: Layout, pads: &[[i64; 2]], options: &PadOptions) -> Result<Self> {
        let rank = x.shape().len();
        let (mut shape, mut axes) = (Vec::with_capacity(rank), Vec::with_capacity(rank));
        let strides = x.strides();
        resolve(Dims::Real(x.shape()), pads, options, &mut |axis, pad, size| {
            shape.push(size.known().unwrap_or(0));
            axes.push(PaddedAxis::new(x.shape()[axis], strides[axis], pad, options.mode));
        })?;
        let fill = options.value.encode(x.dtype(), "value")?;
        Ok(Self { input_bytes: x.bytes(), result: OwnedLayout::new(x.dtype(), shape)?, axes, fill })
    }
}

/// The shape that [`Pad::new`] would give. `None` is a shape of unknown rank.
///
/// # Errors
/// Those that the op would return, whatever the names stand for.
pub fn pad_shape<'a>(
    shape: Option<&'a [Dim<'a>]>,
    pads: &[[i64; 2]],
    options: &PadOptions,
) -> Result<Option<Vec<Dim<'a>>>> {
    let Some(shape) = shape else {
        check_pads(pads, options.axes)?;
        // At the greatest rank, the only axes that are missing or repeated are so at every rank.
        // Negative axes are checked apart, since they meet the others at just one rank.
        for negative in [false, true] {
            let axes =
                options.axes.unwrap_or(&[]).iter().copied().filter(|axis| axis.is_negative() == negative);
            let axes: Vec<_> = axes.collect();
            let possible = axes.iter().all(|&axis| resolve_axis(axis, MAX_RANK).is_ok());
            ensure!(possible, InvalidRank, "axes has {}, but a tensor has at most 32 axes", axes = &axes[..]);
            resolve_axes(&axes, MAX_RANK)?;
        }
        return Ok(None);
    };
    check_shape(shape)?;
    let mut padded = Vec::new();
    resolve(Dims::Symbolic(shape), pads, options, &mut |_, _, size| padded.push(size))?;
    check_shape(&padded)?;
    Ok(Some(padded))
}

fn check_pads(pads: &[[i64; 2]], axes: Option<&[i64]>) -> Result<()> {
    if let Some(axes) = axes {
        ensure!(
            pads.len() == axes.len(),
            InvalidRank,
            "pads has {} pairs, but axes is {}; give one [before, after] for each entry of axes",
            pairs = pads.len(),
            axes,
        );
    }
    for &pad in pads.as_flattened() {
        ensure!(
            pad.unsigned_abs() <= MAX_SIZE as u64,
            TooLarge,
            "a pad of {} is too large; a tensor must be under 2 GiB",
            pad
        );
    }
    Ok(())
}

/// Calls `visit` with each axis, its pads and its new size.
#[inline(never)]
fn resolve<'a>(
    shape: Dims<'a>,
    pads: &[[i64; 2]],
    options: &PadOptions,
    visit: &mut dyn FnMut(usize, [i64; 2], Dim<'a>),
) -> Result<()> {
    check_pads(pads, options.axes)?;
    let named = options.axes.map(|axes| resolve_axes(axes, shape.len())).transpose()?;
    ensure!(
        named.is_some() || pads.len() == shape.len(),
        InvalidRank,
        "pads has {} pairs, but shape {} has {} axes; give one [before, after] for each, or name some in the axes option",
        pairs = pads.len(),
        shape,
        rank = shape.len(),
    );
    for axis in 0..shape.len() {
        let pair = named.as_ref().map_or(Some(axis), |named| named.iter().position(|&name| name == axis));
        let pad @ [before, after] = pair.map_or([0, 0], |pair| pads[pair]);
        if let Dim::Known(size) = shape.get(axis) {
            let constant = options.mode == PadMode::Constant;
            // In constant mode, a crop that is longer than the axis eats into the other pad.
            let left = if constant { size + before + after } else { size + before.min(0) + after.min(0) };
            ensure!(
                left >= 0,
                InvalidShape,
                "pads {} crop more than the {} elements of axis {} of shape {}",
                pads = &pad[..],
                size,
                axis,
                shape,
            );
            ensure!(
                constant || left > 0 || before.max(after) <= 0,
                InvalidShape,
                "pads {} have nothing to repeat on axis {} of shape {}; only mode \"constant\" can extend an axis that is empty or cropped away",
                pads = &pad[..],
                axis,
                shape,
            );
        }
        visit(axis, pad, shape.get(axis).plus(before + after));
    }
    Ok(())
}

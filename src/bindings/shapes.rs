//! Exports for shapes without data.

use super::args::{Args, to_integer};
use super::exports;
use super::tensors::{pad_options, strided_slice_options};
use crate::error::{Fact, Result, ToFact};
use crate::shape::check_rank;
use crate::{Dim, ops};

/// A size as it crossed: a number, NaN for `null`, or infinity for a name.
struct Written(f64, String);

fn read(args: &mut Args, count: usize) -> Result<Vec<Written>> {
    let mut sizes = Vec::new();
    for _ in 0..count {
        let number = args.number();
        sizes.push(Written(
            number,
            if number.is_infinite() { args.text("a size's name")? } else { String::new() },
        ));
    }
    Ok(sizes)
}

fn read_bounds(args: &mut Args, argument: &str) -> Result<Vec<Written>> {
    let count = args.count(argument)?.unwrap_or(0);
    read(args, count)
}

fn parse(sizes: &[Written]) -> Result<Vec<Dim<'_>>> {
    let mut dims = Vec::new();
    for Written(number, name) in sizes {
        dims.push(match number {
            _ if number.is_nan() => Dim::Unknown,
            _ if number.is_infinite() => Dim::parse(name)?,
            _ => Dim::Known(to_integer(*number)),
        });
    }
    Ok(dims)
}

/// Reads a shape, and replies with what `infer` makes of it.
fn reply_shape(args: &mut Args, infer: fn(&mut Args, Option<&[Dim]>) -> Result<Fact>) -> Result<()> {
    let rank = args.optional().map(|rank| rank as usize);
    check_rank(rank.unwrap_or(0))?;
    let written = read(args, rank.unwrap_or(0))?;
    let mut shape = parse(&written)?;
    // onnxruntime reports an unnamed axis as -1, signed or not.
    shape
        .iter_mut()
        .filter(|size| matches!(size, Dim::Known(-1 | 0xffff_ffff)))
        .for_each(|size| *size = Dim::Unknown);
    args.caller.reply_fact(&infer(args, rank.map(|_| &shape[..]))?);
    Ok(())
}

fn to_fact(shape: Option<Vec<Dim>>) -> Fact {
    shape.map_or(Fact::Null, |shape| shape.as_slice().to_fact())
}

exports! {
    fn padShape(args) {
        reply_shape(args, |args, shape| ops::pad_shape(shape, args.pads()?, &pad_options(args)?).map(to_fact))
    }

    fn sliceShape(args) {
        reply_shape(args, |args, shape| ops::slice_shape(shape, &args.text("index")?, args.flag()).map(to_fact))
    }

    fn stridedSliceShape(args) {
        reply_shape(args, |args, shape| {
            let (begin, end) = (read_bounds(args, "begin")?, read_bounds(args, "end")?);
            let (strides, options) = (args.optional_list("strides")?, strided_slice_options(args)?);
            ops::strided_slice_shape(shape, &parse(&begin)?, &parse(&end)?, strides, &options).map(to_fact)
        })
    }

    fn numel(args) {
        args.caller.reply_slice(&[crate::numel(args.shape()?)?]);
        Ok(())
    }

    fn strides(args) {
        args.caller.reply_slice(&crate::strides(args.shape()?)?);
        Ok(())
    }
}

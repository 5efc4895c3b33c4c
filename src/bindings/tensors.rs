//! Exports for tensors, padding and slicing.

use super::args::Args;
use super::replay::execute_repeatable;
use super::{execute, exports};
use crate::dtype::f16_bits;
use crate::error::{Result, ensure};
use crate::ops::{
    self, Add, Align, Concat, Frame, FrameOptions, Pad, PadMode, PadOptions, PadToOptions,
    StridedSliceOptions, TargetSize, View,
};
use wasm_bindgen::prelude::wasm_bindgen;

fn pad_mode(args: &mut Args) -> PadMode {
    args.choice(&[PadMode::Constant, PadMode::Reflect, PadMode::Edge, PadMode::Symmetric, PadMode::Wrap])
}

pub fn pad_options<'a>(args: &mut Args<'a>) -> Result<PadOptions<'a>> {
    Ok(PadOptions { mode: pad_mode(args), value: args.scalar(), axes: args.optional_list("axes")? })
}

pub fn strided_slice_options(args: &mut Args) -> Result<StridedSliceOptions> {
    let mut masks = [0; 5];
    for (mask, argument) in
        masks.iter_mut().zip(["beginMask", "endMask", "ellipsisMask", "newAxisMask", "shrinkAxisMask"])
    {
        let value = args.integer();
        let range = i32::MIN.into()..=crate::shape::MAX_SIZE;
        ensure!(
            range.contains(&value),
            InvalidArgument,
            "{} is {}; it must be a bit mask of at most 53 bits",
            argument,
            value
        );
        // JavaScript's bit operators give `1 << 31` and `~0` as negative numbers.
        *mask = if value < 0 { (value as u32).into() } else { value as u64 };
    }
    let [begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask] = masks;
    Ok(StridedSliceOptions {
        begin_mask,
        end_mask,
        ellipsis_mask,
        new_axis_mask,
        shrink_axis_mask,
        strict: args.flag(),
    })
}

exports! {
    fn pad(args) {
        execute_repeatable(args.caller, &Pad::new(args.tensor()?, args.pads()?, &pad_options(args)?)?)
    }

    fn padTo(args) {
        let x = args.tensor()?;
        let count = args.count("sizes")?.unwrap_or(0);
        let sizes: Vec<_> = (0..count)
            .map(|_| match (args.flag(), args.optional()) {
                (_, None) => TargetSize::Keep,
                (false, Some(size)) => TargetSize::Exactly(size),
                (true, Some(multiple)) => TargetSize::MultipleOf(multiple),
            })
            .collect();
        let (mode, value) = (pad_mode(args), args.scalar());
        let align = args.choice(&[Align::Start, Align::Center, Align::End]);
        execute_repeatable(args.caller, &Pad::to(x, &sizes, &PadToOptions { mode, value, align, crop: args.flag() })?)
    }

    fn stridedSlice(args) {
        let (x, begin, end) = (args.tensor()?, args.list("begin")?, args.list("end")?);
        let strides = args.optional_list("strides")?;
        execute_repeatable(args.caller, &View::strided_slice(x, begin, end, strides, &strided_slice_options(args)?)?)
    }

    fn slice(args) {
        execute_repeatable(args.caller, &View::slice(args.tensor()?, &args.text("index")?, args.flag())?)
    }

    fn frame(args) {
        let (x, frame_length, hop) = (args.tensor()?, args.integer(), args.integer());
        let options = FrameOptions { axis: args.integer(), pad_end: args.flag(), value: args.scalar() };
        execute_repeatable(args.caller, &Frame::new(x, frame_length, hop, &options)?)
    }

    fn transpose(args) {
        execute_repeatable(args.caller, &View::transpose(args.tensor()?, args.optional_list("axes")?)?)
    }

    fn concat(args) {
        let axis = args.integer();
        execute(args.caller, &Concat::new(args.parts(axis)?)?)
    }

    fn add(args) {
        execute(args.caller, &Add::new(args.tensor()?, args.tensor()?)?)
    }

    fn reshape(args) {
        args.caller.reply_slice(&ops::reshape(args.tensor()?, args.shape()?)?);
        Ok(())
    }

    fn elementOffset(args) {
        args.caller.reply_slice(&[ops::element_offset(args.tensor()?, args.list("indices")?)? as i64]);
        Ok(())
    }

    fn checkTensor(args) {
        args.tensor().map(|_| ())
    }

    fn allocateTensor(args) {
        args.caller.allocate_result(args.tensor()?);
        Ok(())
    }

    fn encodeElement(args) {
        let dtype = args.dtype();
        // The wrapper knows where the value came from, and puts that before the message.
        let element = args.scalar().encode(dtype, "")?;
        args.caller.reply_list(&element.to_le_bytes().map(u32::from)[..dtype.width()]);
        Ok(())
    }
}

#[wasm_bindgen(js_name = float16Bits)]
pub fn float16_bits(value: f64) -> u16 {
    f16_bits(value)
}

#[wasm_bindgen(js_name = float16Value)]
pub fn float16_value(bits: u16) -> f32 {
    half::f16::from_bits(bits).to_f32()
}

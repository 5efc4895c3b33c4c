//! Each tensor op beside its naive loop.

use super::draw::{Draw, layout};
use super::naive::{at, build, splice};
use half::f16;
use tensorprep::ops::{Add, Concat, Frame, FrameOptions, Pad, PadMode, PadOptions, Parts, View};
use tensorprep::{DType, Tensor};

/// Where position `i` of a padded axis comes from, counted from the first of its `n` elements.
fn pad_source(mode: PadMode, mut i: i64, n: i64) -> i64 {
    while mode != PadMode::Constant && !(0..n).contains(&i) {
        i = match mode {
            _ if n == 1 => 0,
            PadMode::Wrap => i.rem_euclid(n),
            PadMode::Reflect => {
                if i < 0 {
                    -i
                } else {
                    2 * (n - 1) - i
                }
            }
            PadMode::Symmetric => {
                if i < 0 {
                    -i - 1
                } else {
                    2 * n - 1 - i
                }
            }
            _ => i.clamp(0, n - 1),
        };
    }
    i
}

pub fn pad(draw: &mut Draw) {
    let x = draw.any_tensor(0);
    let mode =
        draw.pick(&[PadMode::Constant, PadMode::Reflect, PadMode::Edge, PadMode::Symmetric, PadMode::Wrap]);
    let (mut pads, mut shape, mut valid) = (Vec::new(), Vec::new(), true);
    let mut room = 40_000 / x.shape.iter().map(|&size| size.max(1)).product::<i64>();
    for &size in &x.shape {
        let widest = draw.pick(&[0, 1, 3, 3 * size, 200]).min((room - 1).max(0) * size.max(1) / 2);
        let crop = if draw.one_in(4) { size.min(widest) } else { 0 };
        let [before, after] = [draw.int(-crop, widest), draw.int(-crop, widest)];
        let kept = size + before.min(0) + after.min(0);
        valid &= size + before + after >= 0;
        valid &= mode == PadMode::Constant || kept > 0 || (kept == 0 && before.max(after) <= 0);
        room = room * size.max(1) / (size + before + after).max(size.max(1));
        pads.push([before, after]);
        shape.push(size + before + after);
    }
    let (value, fill) = draw.fill(x.dtype);
    let op = Pad::new(layout(&x), &pads, &PadOptions { mode, value, axes: None });
    assert_eq!(op.is_ok(), valid, "{:?} by {pads:?} in {mode:?}", x.shape);
    let Ok(op) = op else { return };
    let expected = build(x.dtype, &shape, |index| {
        let source = index.iter().zip(&x.shape).zip(&pads).map(|((&i, &size), &[before, after])| {
            pad_source(mode, i - before.max(0), size + before.min(0) + after.min(0)) - before.min(0)
        });
        at(&x, source).unwrap_or(&fill)
    });
    draw.check(&op, &[x], &[expected]);
}

pub fn slice(draw: &mut Draw) {
    let x = draw.any_tensor(0);
    let (mut text, mut picks) = (String::new(), Vec::new());
    for &size in &x.shape {
        let step = draw.pick(&[1, 1, 1, -1, -1, 2, -2, 3, 7, -40]);
        let mut kept: Vec<i64> = (0..size).collect();
        if draw.one_in(2) && size > 0 {
            let (low, high) = (draw.int(0, size / 2), draw.int(size / 2, size - 1));
            kept.retain(|index| (low..=high).contains(index));
            text +=
                &if step > 0 { format!("{low}:{}", high + 1) } else { format!("{high}:{}", low - 1 - size) };
        } else {
            text += ":";
        }
        text += &format!(":{step},");
        if step < 0 {
            kept.reverse();
        }
        picks.push(kept.into_iter().step_by(i64::abs(step) as usize).collect::<Vec<_>>());
    }
    let shape: Vec<_> = picks.iter().map(|kept| kept.len() as i64).collect();
    let expected = build(x.dtype, &shape, |index| {
        at(&x, index.iter().zip(&picks).map(|(&i, kept)| kept[i as usize])).unwrap()
    });
    draw.check(&View::slice(layout(&x), &text, false).unwrap(), &[x], &[expected]);
}

pub fn transpose(draw: &mut Draw) {
    let x = draw.any_tensor(2);
    let axes = draw.permutation(x.shape.len());
    let shape: Vec<_> = axes.iter().map(|&axis| x.shape[axis as usize]).collect();
    let expected = build(x.dtype, &shape, |index| {
        at(&x, (0..axes.len() as i64).map(|axis| index[axes.iter().position(|&a| a == axis).unwrap()]))
            .unwrap()
    });
    draw.check(&View::transpose(layout(&x), Some(&axes)).unwrap(), &[x], &[expected]);
}

pub fn frame(draw: &mut Draw) {
    let (dtype, shape) = (draw.dtype(), draw.shape(1, 1500));
    let (x, axis) = (draw.tensor(dtype, &shape), draw.int(0, shape.len() as i64 - 1) as usize);
    let (length, hop, pad_end, (value, fill)) =
        (draw.int(1, 24), draw.int(1, 30), draw.one_in(2), draw.fill(dtype));
    let starts =
        (0..shape[axis]).step_by(hop as usize).filter(|start| pad_end || start + length <= shape[axis]);
    let expected = build(dtype, &splice(&shape, axis, &[starts.count() as i64, length]), |index| {
        let source = [&index[..axis], &[index[axis] * hop + index[axis + 1]], &index[axis + 2..]].concat();
        at(&x, source).unwrap_or(&fill)
    });
    let op =
        Frame::new(layout(&x), length, hop, &FrameOptions { axis: axis as i64, pad_end, value }).unwrap();
    draw.check(&op, &[x], &[expected]);
}

/// Tensors that differ along one axis, and that axis.
pub fn parts(draw: &mut Draw, axis: Option<usize>, shortest: i64) -> (Vec<Tensor>, Parts, usize) {
    let (most, longest) = draw.pick(&[(3, 4), (3, 600), (40, 40), (300, 5)]);
    let (dtype, count) = (draw.dtype(), draw.int(1, most));
    let mut shape = draw.shape(1, 20_000 / (count * longest));
    shape.iter_mut().for_each(|size| *size = shortest.max(*size));
    let axis = axis.unwrap_or_else(|| draw.int(0, shape.len() as i64 - 1) as usize);
    let (mut tensors, mut parts) = (Vec::new(), Parts::new(axis as i64));
    let equal = draw.one_in(4);
    for index in 0..count {
        if index == 0 || !equal {
            shape[axis] = draw.int(shortest, longest);
        }
        tensors.push(draw.tensor(dtype, &shape));
        parts.push(layout(tensors.last().unwrap())).unwrap();
    }
    (tensors, parts, axis)
}

pub fn concat(draw: &mut Draw) {
    let (tensors, parts, axis) = parts(draw, None, 0);
    let sources: Vec<_> = tensors.iter().flat_map(|x| (0..x.shape[axis]).map(move |i| (x, i))).collect();
    let expected =
        build(tensors[0].dtype, &splice(&tensors[0].shape, axis, &[sources.len() as i64]), |index| {
            let (x, i) = sources[index[axis] as usize];
            at(x, splice(index, axis, &[i])).unwrap()
        });
    draw.check(&Concat::new(parts).unwrap(), &tensors, &[expected]);
}

pub fn add(draw: &mut Draw) {
    let (dtype, shape) = (draw.pick(&DType::ALL[1..]), draw.shape(0, 12_000));
    let whole = draw.int(0, 1);
    let mut operands = [0, 1].map(|operand| {
        let dropped = if operand == whole { 0 } else { draw.int(0, shape.len() as i64) as usize };
        let sizes: Vec<_> =
            shape[dropped..].iter().map(|&size| if draw.one_in(4) { 1 } else { size }).collect();
        draw.tensor(dtype, &sizes)
    });
    // Which NaN a sum gives is up to the processor, so keep the exponents below the top one.
    if matches!(dtype, DType::Float16 | DType::Float32 | DType::Float64) {
        let elements = operands.iter_mut().flat_map(|x| x.data.chunks_mut(dtype.width()));
        elements.for_each(|element| element[dtype.width() - 1] &= 0xfb);
    }
    let size =
        |x: &Tensor, axis: usize| (axis + x.shape.len()).checked_sub(shape.len()).map_or(1, |a| x.shape[a]);
    let sizes =
        (0..shape.len()).map(|axis| operands.iter().map(|x| size(x, axis)).find(|&n| n != 1).unwrap_or(1));
    let shape: Vec<_> = sizes.collect();
    let [mut expected, addends] = operands.each_ref().map(|x| {
        let skipped = shape.len() - x.shape.len();
        build(dtype, &shape, |index| {
            at(x, index[skipped..].iter().zip(&x.shape).map(|(i, n)| i % n)).unwrap()
        })
    });
    for (sum, addend) in expected.data.chunks_mut(dtype.width()).zip(addends.data.chunks(dtype.width())) {
        let [a, b] = [&*sum, addend]
            .map(|bytes| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)));
        let bits = match dtype {
            DType::Float16 => (f16::from_bits(a as u16) + f16::from_bits(b as u16)).to_bits().into(),
            DType::Float32 => (f32::from_bits(a as u32) + f32::from_bits(b as u32)).to_bits().into(),
            DType::Float64 => (f64::from_bits(a) + f64::from_bits(b)).to_bits(),
            _ => a.wrapping_add(b),
        };
        sum.copy_from_slice(&bits.to_le_bytes()[..dtype.width()]);
    }
    draw.check(&Add::new(layout(&operands[0]), layout(&operands[1])).unwrap(), &operands, &[expected]);
}

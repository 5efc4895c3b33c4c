//! Each sequence op beside its naive loop.

use super::draw::{Draw, layout};
use super::naive::{at, build, splice};
use super::tensors::parts;
use std::slice::from_ref;
use tensorprep::Tensor;
use tensorprep::ops::{
    Pack, PackOptions, Packed, PadBatch, PadBatchOptions, PadSequence, PadSequenceOptions, Parts, Side,
    Unpack, UnpackOptions, UnpadSequence,
};

fn stack(sequences: &[Tensor], steps: i64, batch_first: bool, side: Side, fill: &[u8]) -> Tensor {
    let (batch, time) = (usize::from(!batch_first), usize::from(batch_first));
    let mut sizes = [steps; 2];
    sizes[batch] = sequences.len() as i64;
    build(sequences[0].dtype, &splice(&sequences[0].shape, 0, &sizes), |index| {
        let x = &sequences[index[batch] as usize];
        let step = index[time] - if side == Side::Left { steps - x.shape[0] } else { 0 };
        at(x, splice(&index[1..], 0, &[step])).unwrap_or(fill)
    })
}

fn lengths(sequences: &[Tensor]) -> impl ExactSizeIterator<Item = i64> {
    sequences.iter().map(|x| x.shape[0])
}

/// Both ways into a pack, and both ways out.
pub fn pack(draw: &mut Draw) {
    let (mut sequences, ..) = parts(draw, Some(0), 1);
    let enforce_sorted = draw.one_in(2);
    if enforce_sorted {
        sequences.sort_by_key(|x| -x.shape[0]);
    }
    let mut order: Vec<usize> = (0..sequences.len()).collect();
    order.sort_by_key(|&index| -sequences[index].shape[0]);
    let (dtype, longest) = (sequences[0].dtype, sequences[order[0]].shape[0]);
    let live = |step: i64| order.iter().map(|&index| &sequences[index]).filter(move |x| x.shape[0] > step);
    let rows: Vec<_> = (0..longest).flat_map(|step| live(step).map(move |x| (x, step))).collect();
    let data = build(dtype, &splice(&sequences[0].shape, 0, &[rows.len() as i64]), |index| {
        let (x, step) = rows[index[0] as usize];
        at(x, splice(index, 0, &[step])).unwrap()
    });

    let mut list = Parts::new(0);
    sequences.iter().for_each(|x| list.push(layout(x)).unwrap());
    draw.check(&Pack::sequences(&list, enforce_sorted).unwrap(), &sequences, from_ref(&data));

    let (batch_first, steps, (padding_value, fill)) =
        (draw.one_in(2), longest + draw.pick(&[0, 0, 1, 9]), draw.fill(dtype));
    let padded = stack(&sequences, steps, batch_first, Side::Right, &fill);
    let op = Pack::padded(layout(&padded), lengths(&sequences), &PackOptions { batch_first, enforce_sorted })
        .unwrap();
    draw.check(&op, from_ref(&padded), from_ref(&data));
    assert!(op.batch_sizes().eq((0..longest).map(|step| live(step).count() as u32)));
    assert_eq!(
        op.sorted_indices().map(<[u32]>::to_vec),
        (!enforce_sorted).then(|| order.iter().map(|&i| i as u32).collect())
    );

    let lists = draw.pick(&[[true, true], [true, false], [false, true]]);
    let packed = || {
        let mut packed = Packed::new(layout(&data), &mut op.batch_sizes().map(i64::from)).unwrap();
        if let Some(indices) = op.sorted_indices().filter(|_| lists[0]) {
            packed = packed.with_sorted_indices(&mut indices.iter().map(|&i| i.into())).unwrap();
        }
        if let Some(indices) = op.unsorted_indices().filter(|_| lists[1]) {
            packed = packed.with_unsorted_indices(&mut indices.iter().map(|&i| i.into())).unwrap();
        }
        packed
    };
    let unpack =
        Unpack::padded(packed(), &UnpackOptions { batch_first, padding_value, total_length: Some(steps) })
            .unwrap();
    assert!(unpack.lengths().iter().map(|&length| i64::from(length)).eq(lengths(&sequences)));
    draw.check(&unpack, from_ref(&data), &[padded]);
    draw.check(&Unpack::sequences(packed()).unwrap(), from_ref(&data), &sequences);
}

pub fn pad_sequence(draw: &mut Draw) {
    let (sequences, list, _) = parts(draw, Some(0), 0);
    let (batch_first, padding_side) = (draw.one_in(2), draw.pick(&[Side::Right, Side::Left]));
    let (padding_value, fill) = draw.fill(sequences[0].dtype);
    let padded = stack(&sequences, lengths(&sequences).max().unwrap(), batch_first, padding_side, &fill);
    let op =
        PadSequence::new(list, &PadSequenceOptions { batch_first, padding_value, padding_side }).unwrap();
    draw.check(&op, &sequences, from_ref(&padded));
    if padding_side == Side::Right {
        let op = UnpadSequence::new(layout(&padded), lengths(&sequences), batch_first).unwrap();
        draw.check(&op, &[padded], &sequences);
    }
}

pub fn pad_batch(draw: &mut Draw) {
    let (sequences, list, axis) = parts(draw, None, 0);
    let (dtype, batch) = (sequences[0].dtype, sequences.len() as i64);
    let length = draw.int(0, 2 + sequences.iter().map(|x| x.shape[axis]).max().unwrap());
    let ([padding_side, cut], (padding_value, fill)) =
        ([0; 2].map(|_| draw.pick(&[Side::Right, Side::Left])), draw.fill(dtype));
    // The place along `axis` that a position of the batch shows, unless it is padding.
    let source = |sequence: i64, position: i64| {
        let size = sequences[sequence as usize].shape[axis];
        let kept = size.min(length);
        let place = position - if padding_side == Side::Left { length - kept } else { 0 };
        (0..kept).contains(&place).then_some(place + if cut == Side::Left { size - kept } else { 0 })
    };
    let padded =
        build(dtype, &[&[batch], &splice(&sequences[0].shape, axis, &[length])[..]].concat(), |index| {
            let found = source(index[0], index[1 + axis]);
            found.map_or(&fill, |place| {
                at(&sequences[index[0] as usize], splice(&index[1..], axis, &[place])).unwrap()
            })
        });
    let (mask_dtype, levels) = (draw.dtype(), [0u64, 1].map(u64::to_le_bytes));
    let mask = build(mask_dtype, &[batch, length], |index| {
        &levels[usize::from(source(index[0], index[1]).is_some())][..mask_dtype.width()]
    });
    let options = PadBatchOptions {
        padding_value,
        padding_side,
        length: Some(length),
        truncate: Some(cut),
        mask_dtype,
        ..Default::default()
    };
    draw.check(&PadBatch::new(list, &options).unwrap(), &sequences, &[padded, mask]);
}

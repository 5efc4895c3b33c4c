//! What the library refuses, on both sides of each limit, and what it says.

use tensorprep::Code::{self, *};
use tensorprep::ops::*;
use tensorprep::{Color, DType, Dim, Layout, Op, Result, Sampling, Tuning, numel, strides};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

const HUGE: i64 = 1 << 40;

fn bytes(shape: &[i64]) -> Layout<'_> {
    Layout::new(DType::Uint8, shape).unwrap()
}

fn parts(axis: i64, shapes: &[&[i64]]) -> Result<Parts> {
    let mut parts = Parts::new(axis);
    shapes.iter().try_for_each(|shape| parts.push(bytes(shape)))?;
    Ok(parts)
}

fn shapes(op: Result<impl Op>) -> std::result::Result<Vec<Vec<i64>>, Code> {
    let mut shapes = Vec::new();
    let visited = op.map_err(|error| error.code())?.results(&mut |result| {
        shapes.push(result.shape().to_vec());
        Ok(())
    });
    visited.map(|()| shapes).map_err(|error| error.code())
}

/// Each row is an op, and its first result's shape or its error's code.
macro_rules! outcomes {
    ($($op:expr => $expected:tt),* $(,)?) => {$(
        assert_eq!(shapes($op).map(|mut shapes| shapes.remove(0)), outcomes!(@ $expected), "{}", stringify!($op));
    )*};
    (@ [$($size:expr),*]) => { Ok(vec![$($size),*]) };
    (@ $code:ident) => { Err($code) };
}

fn code<T>(result: Result<T>) -> Option<Code> {
    result.err().map(|error| error.code())
}

#[wasm_bindgen_test(unsupported = test)]
fn shapes_within_the_limits() {
    assert_eq!(code(Layout::new(DType::Uint8, &[(1 << 31) - 1])), None);
    assert_eq!(code(Layout::new(DType::Int16, &[1 << 30])), Some(TooLarge));
    assert_eq!(code(Layout::new(DType::Uint8, &[1 << 32, 1 << 32])), Some(TooLarge));
    assert_eq!(code(Layout::new(DType::Uint8, &[i64::MAX, 0])), Some(TooLarge));
    assert_eq!(code(Layout::new(DType::Uint8, &[-1, -1])), Some(InvalidShape));
    assert_eq!([code(numel(&[1; 32])), code(numel(&[1; 33]))], [None, Some(TooLarge)]);
    assert_eq!(numel(&[&[HUGE; 31][..], &[0]].concat()).unwrap(), 0);
    assert_eq!(strides(&[2, 0, 4, 5]).unwrap(), [0, 20, 5, 1]);
    assert_eq!(reshape(bytes(&[0, 4]), &[-1, 2]).unwrap(), [0, 2]);
    assert_eq!(reshape(bytes(&[3, 4]), &[2, -1]).unwrap(), [2, 6]);
    for shape in [&[0, -1][..], &[-1, -1], &[-2, 6], &[5, -1], &[13]] {
        assert_eq!(code(reshape(bytes(&[3, 4]), shape)), Some(InvalidShape), "{shape:?}");
    }
    assert_eq!(
        [[1, 0], [-1, -2], [-3, 3]].map(|at| element_offset(bytes(&[3, 4]), &at).unwrap()),
        [4, 10, 3]
    );
    assert_eq!(
        [&[0, 4][..], &[-4, 0], &[0]].map(|at| code(element_offset(bytes(&[3, 4]), at))),
        [OutOfBounds, OutOfBounds, InvalidRank].map(Some)
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn padding() {
    let pad = |shape, pads: &[[i64; 2]], axes| {
        Pad::new(bytes(shape), pads, &PadOptions { axes, ..Default::default() })
    };
    let to = |size, align, crop| {
        Pad::to(bytes(&[5]), &[size], &PadToOptions { align, crop, ..Default::default() })
    };
    outcomes! {
        pad(&[2, 3, 4], &[[1, 0], [0, 2]], Some(&[-1, 0])) => [4, 3, 5],
        pad(&[2, 3], &[[1, 0]], None) => InvalidRank,
        pad(&[2, 3], &[[1, 0]], Some(&[0, 1])) => InvalidRank,
        pad(&[2, 3], &[[1, 0]], Some(&[2])) => InvalidRank,
        pad(&[2, 3], &[[1, 0]], Some(&[-3])) => InvalidRank,
        pad(&[2, 3], &[[1, 0]; 2], Some(&[1, -1])) => InvalidArgument,
        pad(&[1, 1], &[[0, 65_535]; 2], None) => TooLarge,
        pad(&[1], &[[i64::MIN, i64::MAX]], None) => TooLarge,
        pad(&[0, HUGE], &[[0, 0], [HUGE, 0]], None) => [0, 2 * HUGE],
        to(TargetSize::Keep, Align::Start, false) => [5],
        to(TargetSize::MultipleOf(5), Align::End, false) => [5],
        to(TargetSize::MultipleOf(4), Align::End, false) => [8],
        to(TargetSize::MultipleOf(0), Align::End, false) => InvalidArgument,
        to(TargetSize::MultipleOf(i64::MAX), Align::End, false) => TooLarge,
        to(TargetSize::Exactly(4), Align::Center, false) => InvalidShape,
        to(TargetSize::Exactly(0), Align::Center, true) => [0],
        to(TargetSize::Exactly(-1), Align::Center, true) => InvalidArgument,
        Pad::to(bytes(&[5]), &[], &PadToOptions::default()) => InvalidRank,
    }
    let placed = |size, align| {
        to(TargetSize::Exactly(size), align, true).unwrap().apply(&[&[1, 2, 3, 4, 5]]).unwrap().remove(0).data
    };
    assert_eq!(
        [Align::Start, Align::Center, Align::End].map(|align| placed(2, align)),
        [[1, 2], [2, 3], [4, 5]]
    );
    assert_eq!(placed(8, Align::Center), [0, 1, 2, 3, 4, 5, 0, 0]);
}

#[wasm_bindgen_test(unsupported = test)]
fn slicing() {
    let x = bytes(&[4, 5]);
    let masked =
        |begin: &[i64],
         strides: &[i64],
         [begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask]: [u64; 5]| {
            let options = StridedSliceOptions {
                begin_mask,
                end_mask,
                ellipsis_mask,
                new_axis_mask,
                shrink_axis_mask,
                strict: false,
            };
            View::strided_slice(x, begin, &[3, 3], Some(strides), &options)
        };
    outcomes! {
        View::slice(x, "-4:4, 5:", true) => [4, 0],
        View::slice(x, "-5:", true) => OutOfBounds,
        View::slice(x, ":5", true) => OutOfBounds,
        View::slice(x, "-4, None, 4,", false) => [1],
        View::slice(x, "4", false) => OutOfBounds,
        View::slice(x, "::-99999999999999999999, None:+ 2", false) => [1, 2],
        View::slice(x, "0, 0, 0", false) => InvalidRank,
        View::slice(x, "..., ...", false) => InvalidArgument,
        View::slice(x, "::0", false) => InvalidArgument,
        View::slice(x, ",", false) => InvalidArgument,
        View::slice(x, "...:", false) => InvalidArgument,
        View::slice(x, ":::", false) => InvalidArgument,
        View::slice(x, &"None,".repeat(31), false) => TooLarge,
        View::slice(x, &" ".repeat(MAX_SLICE_TEXT), false) => [4, 5],
        View::slice(x, &" ".repeat(MAX_SLICE_TEXT + 1), false) => InvalidArgument,
        masked(&[1, 2], &[1, 1], [1, 2, 0, 0, 0]) => [3, 3],
        masked(&[1, 2], &[0, 0], [0, 0, 1, 3, 3]) => [4, 5, 1],
        masked(&[1, 2], &[1, 1], [0, 0, 0, 0, 2]) => [2],
        masked(&[1, 2], &[1, 0], [0, 0, 0, 0, 2]) => InvalidArgument,
        masked(&[1, 2], &[1, 1], [0, 0, 9, 0, 0]) => InvalidArgument,
        masked(&[1], &[1], [0; 5]) => InvalidRank,
        masked(&[1, 2], &[1], [0; 5]) => InvalidRank,
        masked(&[i64::MIN, i64::MAX], &[i64::MAX, i64::MIN], [0; 5]) => [1, 1],
        View::transpose(x, None) => [5, 4],
        View::transpose(x, Some(&[0])) => InvalidRank,
        Frame::new(x, 6, i64::MAX, &FrameOptions::default()) => [4, 0, 6],
        Frame::new(x, 0, 1, &FrameOptions::default()) => InvalidArgument,
        Frame::new(x, 1, 0, &FrameOptions::default()) => InvalidArgument,
        Add::new(x, bytes(&[4])) => InvalidShape,
        Add::new(x, Layout::new(DType::Int8, &[5]).unwrap()) => InvalidDtype,
    }
    let message = |index| View::slice(bytes(&[4, 5, 6]), index, true).unwrap_err().to_string();
    assert_eq!(
        message("4:9"),
        r#""4:9" is out of bounds for axis 0 of shape [4, 5, 6]; bounds must lie in [-4, 4]"#
    );
    assert_eq!(
        message("..., 6"),
        r#""6" is out of bounds for axis 2 of shape [4, 5, 6]; an index must lie in [-6, 5]"#
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn named_sizes() {
    let print = |shape: Result<Option<Vec<Dim>>>| match shape {
        Ok(shape) => {
            shape.map_or("any".into(), |shape| shape.iter().map(Dim::to_string).collect::<Vec<_>>().join(" "))
        }
        Err(error) => error.code().name().into(),
    };
    let axis = [Dim::parse(" S - 2").unwrap()];
    let cases = [
        ("2:", "S-4"),
        (":-1", "S-3"),
        ("-3:", "3"),
        (":5", "5"),
        ("-3:5", "0"),
        ("::2", "null"),
        ("::-1", "S-2"),
        ("-5::2", "3"),
        ("5::-1", "6"),
        (":5:-1", "S-8"),
        ("-2147483647:2147483647", "S-2"),
        ("2147483646:", "S-2147483648"),
        ("7", ""),
        ("2147483647", "OUT_OF_BOUNDS"),
    ];
    for (index, expected) in cases {
        assert_eq!(print(slice_shape(Some(&axis), index, false)), expected, "{index}");
    }
    let bounded = |begin, end, step, strict| {
        let (begin, end, options) = (
            [Dim::parse(begin).unwrap()],
            [Dim::parse(end).unwrap()],
            StridedSliceOptions { strict, ..Default::default() },
        );
        print(strided_slice_shape(Some(&axis), &begin, &end, Some(&[step]), &options))
    };
    assert_eq!(
        [bounded("1", "S-3", 1, true), bounded("0", "S", 1, false), bounded("S", "0", -1, false)],
        ["S-4", "S-2", "S-3"]
    );
    assert_eq!([bounded("0", "S-2", 1, true), bounded("0", "S-1", 1, true)], ["S-2", "OUT_OF_BOUNDS"]);
    assert_eq!(
        [bounded("0", "T", 1, true), bounded("T-3", "T", 1, false), bounded("S-9", "T", 1, false)],
        ["null", "3", "null"]
    );
    let shape = [axis[0], Dim::Unknown];
    let padded =
        |shape, axes| print(pad_shape(shape, &[[1, 2], [0, 3]], &PadOptions { axes, ..Default::default() }));
    assert_eq!(padded(Some(&shape), None), "S+1 null");
    assert_eq!(
        [padded(None, Some(&[0, -32])), padded(None, Some(&[-1, -1])), padded(None, Some(&[0, 32]))],
        ["any", "INVALID_ARGUMENT", "INVALID_RANK"]
    );
    assert_eq!(
        [print(slice_shape(None, "1", false)), print(slice_shape(None, "::0", false))],
        ["any", "INVALID_ARGUMENT"]
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn sequences() {
    let pack =
        |shape, lengths: &[i64]| Pack::padded(bytes(shape), lengths.iter().copied(), &PackOptions::default());
    let unpack = |sizes: &[i64], lists: &[&[i64]], total_length| {
        let mut packed = Packed::new(bytes(&[4]), &mut sizes.iter().copied())?;
        for (list, add) in lists.iter().zip([Packed::with_sorted_indices, Packed::with_unsorted_indices]) {
            packed = add(packed, &mut list.iter().copied())?;
        }
        Unpack::padded(packed, &UnpackOptions { total_length, ..Default::default() })
    };
    let batch = |length, multiple_of, max_length, truncate| {
        PadBatch::new(
            parts(0, &[&[5], &[2]])?,
            &PadBatchOptions { length, multiple_of, max_length, truncate, ..Default::default() },
        )
    };
    outcomes! {
        pack(&[3, 2], &[3, 3]) => [6],
        pack(&[3, 2], &[4, 1]) => OutOfBounds,
        pack(&[3, 2], &[1, 0]) => InvalidArgument,
        pack(&[3, 2], &[1, 2]) => InvalidArgument,
        pack(&[3, 2], &[1]) => InvalidShape,
        pack(&[3, 1, 0], &[1]) => InvalidShape,
        pack(&[3], &[1]) => InvalidRank,
        pack(&[1 << 27, 1], &[1 << 26]) => [1 << 26],
        pack(&[1 << 27, 1], &[(1 << 26) + 1]) => TooLarge,
        Pack::sequences(&parts(0, &[&[2, 0]]).unwrap(), true) => InvalidShape,
        Pack::sequences(&parts(1, &[&[2, 2]]).unwrap(), true) => InvalidArgument,
        unpack(&[3, 1], &[&[1, 2, 0], &[2, 0, 1]], Some(2)) => [2, 3],
        unpack(&[3, 1], &[], Some(1)) => InvalidShape,
        unpack(&[3, 1], &[&[1, 2, 0], &[1, 2, 0]], None) => InvalidArgument,
        unpack(&[3, 1], &[&[1, 1, 0]], None) => InvalidArgument,
        unpack(&[3, 1], &[&[1, 3, 0]], None) => OutOfBounds,
        unpack(&[3, 1], &[&[1, 0]], None) => InvalidShape,
        unpack(&[1, 3], &[], None) => InvalidArgument,
        unpack(&[4, 0], &[], None) => InvalidArgument,
        unpack(&[], &[], None) => InvalidArgument,
        unpack(&[3], &[], None) => InvalidShape,
        unpack(&[HUGE, 1], &[], None) => InvalidShape,
        UnpadSequence::new(bytes(&[3, 1]), [-1].into_iter(), false) => InvalidArgument,
        batch(None, Some(4), None, None) => [2, 8],
        batch(None, Some(4), Some(6), None) => [2, 6],
        batch(Some(7), Some(4), Some(6), None) => [2, 7],
        batch(None, None, Some(4), None) => OutOfBounds,
        batch(None, None, Some(0), Some(Side::Left)) => [2, 0],
        batch(Some(-1), None, None, Some(Side::Left)) => InvalidArgument,
        parts(0, &[]).and_then(Concat::new) => InvalidArgument,
        parts(0, &[&[1, 2], &[1, 3]]).and_then(Concat::new) => InvalidShape,
        parts(0, &[&[1, 2], &[1]]).and_then(Concat::new) => InvalidShape,
        parts(-1, &[&[1 << 30], &[1 << 30]]).and_then(Concat::new) => TooLarge,
    }
    assert!(batch(Some(3), None, None, Some(Side::Left)).unwrap().lengths().eq([3, 2]));
}

#[wasm_bindgen_test(unsupported = test)]
fn images() {
    let resize = |shape, to| Resample::resize(bytes(shape), to, Sampling::default());
    let to_tensor = |format, padding_value, dtype| {
        Resample::to_tensor(
            &[bytes(&[2, 5, 4])],
            &ImageToTensorOptions { format, padding_value, dtype, ..Default::default() },
        )
    };
    let normalised = |scale, mean, std| {
        to_tensor(PixelFormat { scale, mean, std, ..Default::default() }, &[0.0], DType::Float32)
    };
    let gray = PixelFormat { color: Color::Gray, ..Default::default() };
    let by_default = to_tensor(gray, &[0.0], DType::Float32).unwrap().apply(&[&[51; 40]]).unwrap();
    assert_eq!(by_default[0].data[..4], 0.2f32.to_le_bytes());
    outcomes! {
        resize(&[10, 29, 3], Resize::ShortestEdge(3)) => [3, 8, 3],
        resize(&[5, 16, 1], Resize::LongestEdge(8)) => [2, 8, 1],
        resize(&[7, 16, 1], Resize::LongestEdge(8)) => [4, 8, 1],
        resize(&[99, 1, 4], Resize::LongestEdge(8)) => [8, 1, 4],
        resize(&[1, 32_768, 1], Resize::ShortestEdge(1)) => [1, 32_768, 1],
        resize(&[1, 32_769, 1], Resize::LongestEdge(1)) => TooLarge,
        resize(&[1, 9, 1], Resize::ShortestEdge(i64::MAX)) => TooLarge,
        resize(&[1, 9, 1], Resize::LongestEdge(0)) => InvalidArgument,
        resize(&[0, 9, 1], Resize::LongestEdge(1)) => InvalidShape,
        resize(&[1, 9, 2], Resize::LongestEdge(1)) => InvalidShape,
        resize(&[1, 9], Resize::LongestEdge(1)) => InvalidRank,
        normalised(Some(1e36), None, None) => [1, 3, 2, 5],
        normalised(Some(1e37), None, None) => InvalidArgument,
        normalised(None, Some(&[1e38]), Some(&[0.1])) => InvalidArgument,
        normalised(None, None, Some(&[1.0, 0.0, 1.0])) => InvalidArgument,
        normalised(None, Some(&[0.0; 2]), None) => InvalidArgument,
        to_tensor(gray, &[255.0], DType::Uint8) => [1, 1, 2, 5],
        to_tensor(gray, &[0.5], DType::Uint8) => InvalidArgument,
        to_tensor(PixelFormat { std: Some(&[1.0]), ..gray }, &[0.0], DType::Uint8) => InvalidArgument,
        to_tensor(gray, &[0.0], DType::Float64) => InvalidDtype,
        Resample::to_tensor(&[bytes(&[2, 5, 4]), bytes(&[3, 5, 4])], &Default::default()) => InvalidShape,
        Resample::to_tensor(&[], &Default::default()) => InvalidArgument,
        ToImage::new(bytes(&[1, 1, 2, 5]), &gray) => [2, 5, 4],
        ToImage::new(bytes(&[3, 2, 5]), &gray) => InvalidShape,
        ToImage::new(bytes(&[2, 1, 2, 5]), &gray) => InvalidShape,
        ToImage::new(bytes(&[2, 5]), &gray) => InvalidRank,
        ToImage::new(Layout::new(DType::Int32, &[1, 2, 5]).unwrap(), &gray) => InvalidDtype,
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn slices_of_the_wrong_size_are_refused_untouched() {
    let op = View::slice(bytes(&[4]), "::2", false).unwrap();
    for inputs in [&[][..], &[&[1, 2, 3][..]], &[&[1; 4], &[]]] {
        assert_eq!(code(op.apply(inputs)), Some(InvalidShape));
    }
    let mut short = [9];
    assert_eq!(code(op.apply_into(&[&[1; 4]], &mut [&mut short], Tuning::DEFAULT)), Some(InvalidShape));
    assert_eq!(short, [9]);
}

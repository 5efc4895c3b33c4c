//! Every op, through the planner and the kernels, against its naive loop.

#![no_main]

use tensorprep_fuzz::{draw::Draw, images, sequences, tensors};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut draw = Draw(arbitrary::Unstructured::new(bytes));
    let property = draw.pick(&[
        tensors::pad as fn(&mut Draw),
        tensors::slice,
        tensors::transpose,
        tensors::frame,
        tensors::concat,
        tensors::add,
        sequences::pack,
        sequences::pad_sequence,
        sequences::pad_batch,
        images::resize,
        images::to_tensor,
        images::to_image,
    ]);
    property(&mut draw);
});

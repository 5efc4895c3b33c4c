//! Exports for sequences. Long lists come after the options that they need, so that they can be streamed.

use super::args::Args;
use super::{execute, exports};
use crate::DType;
use crate::error::Result;
use crate::ops::{
    Pack, PackOptions, Packed, PadBatch, PadBatchOptions, PadSequence, PadSequenceOptions, Side, Unpack,
    UnpackOptions, UnpadSequence,
};

const SIDES: [Side; 2] = [Side::Right, Side::Left];

fn pack(args: &mut Args, op: &Pack) -> Result<()> {
    args.caller.reply_repeats(&op.bands());
    for indices in [op.sorted_indices(), op.unsorted_indices()].into_iter().flatten() {
        args.caller.reply_list(indices);
    }
    execute(args.caller, op)
}

fn packed(args: &mut Args) -> Result<Packed> {
    let mut packed = Packed::from_repeats(args.tensor()?, args.repeats())?;
    if args.flag() {
        packed = packed.with_sorted_indices(&mut args.long_list())?;
    }
    if args.flag() {
        packed = packed.with_unsorted_indices(&mut args.long_list())?;
    }
    Ok(packed)
}

exports! {
    fn packPaddedSequence(args) {
        let (x, options) = (args.tensor()?, PackOptions { batch_first: args.flag(), enforce_sorted: args.flag() });
        let op = Pack::padded(x, args.long_list(), &options)?;
        pack(args, &op)
    }

    fn packSequence(args) {
        let op = Pack::sequences(&args.parts(0)?, args.flag())?;
        pack(args, &op)
    }

    fn padPackedSequence(args) {
        let packed = packed(args)?;
        let options = UnpackOptions { batch_first: args.flag(), padding_value: args.scalar(), total_length: args.optional() };
        let op = Unpack::padded(packed, &options)?;
        args.caller.reply_list(op.lengths());
        execute(args.caller, &op)
    }

    fn unpackSequence(args) {
        execute(args.caller, &Unpack::sequences(packed(args)?)?)
    }

    fn padSequence(args) {
        let sequences = args.parts(0)?;
        let options = PadSequenceOptions { batch_first: args.flag(), padding_value: args.scalar(), padding_side: args.choice(&SIDES) };
        execute(args.caller, &PadSequence::new(sequences, &options)?)
    }

    fn unpadSequence(args) {
        let (padded, batch_first) = (args.tensor()?, args.flag());
        let op = UnpadSequence::new(padded, args.long_list(), batch_first)?;
        execute(args.caller, &op)
    }

    fn padBatch(args) {
        let (axis, dtype) = (args.integer(), args.optional_choice(&DType::ALL));
        let options = PadBatchOptions {
            padding_value: args.scalar(),
            padding_side: args.choice(&SIDES),
            length: args.optional(),
            max_length: args.optional(),
            multiple_of: args.optional(),
            truncate: args.optional_choice(&SIDES),
            mask_dtype: args.dtype(),
        };
        let op = PadBatch::converting(args.parts(axis)?, dtype, &options)?;
        args.caller.reply_list(&op.kept);
        // Only JavaScript can read its arrays, so it is told where their values go.
        args.caller.reply_list(&op.conversions());
        execute(args.caller, &op)
    }
}

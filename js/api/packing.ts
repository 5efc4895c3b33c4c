/** Packed sequences, as `torch.nn.utils.rnn` has them. */

import * as wasm from '#bindings';
import { Call, type Reader } from '../core/call.js';
import type { Crossing } from '../core/crossing.js';
import { mismatch, Refusal, show, within } from '../error.js';
import { manyIntegers, out, repeatedIntegers, tensor, tensors } from '../read/tensor.js';
import { flag, flagged, integer, optional, options, or, scalar } from '../read/values.js';
import type { Accepted, DType, DTypeOf, Integers, OutOption, Scalar, Tensor, TensorLike } from '../types.js';

/** Step 0 of every sequence, then step 1 of those that have one, and so on, longest first. */
export interface PackedSequence<D extends DType = DType> {
  data: Tensor<D>;
  /** How many sequences have each step. */
  batchSizes: number[];
  /** The sequence at each place of a step, or `null` if they were already in that order. */
  sortedIndices: number[] | null;
  /** The inverse of `sortedIndices`. */
  unsortedIndices: number[] | null;
}

/** A {@link PackedSequence}, or one built by hand. Either index list is enough. */
export interface PackedLike<T extends TensorLike = TensorLike> {
  readonly data: T;
  readonly batchSizes: Integers;
  readonly sortedIndices?: Integers | null | undefined;
  readonly unsortedIndices?: Integers | null | undefined;
}

/** The options of {@link packSequence}. */
export interface PackSequenceOptions<D extends DType = DType> extends OutOption<D> {
  /** Whether lengths must already descend. @defaultValue true */
  enforceSorted?: boolean | undefined;
}

/** The option of everything that reads or makes a padded batch. */
export interface BatchFirstOption {
  /** Whether the batch is `[batch, steps, …]` rather than `[steps, batch, …]`. @defaultValue false */
  batchFirst?: boolean | undefined;
}

/** The options of {@link packPaddedSequence}. */
export interface PackPaddedSequenceOptions<D extends DType = DType> extends PackSequenceOptions<D>, BatchFirstOption {}

/** The options of {@link padPackedSequence}. */
export interface PadPackedSequenceOptions<D extends DType = DType> extends BatchFirstOption, OutOption<D> {
  /** @defaultValue 0 */
  paddingValue?: Scalar | undefined;
  /** The result's steps. @defaultValue the longest sequence's */
  totalLength?: number | bigint | null | undefined;
}

function packedResult<D extends DType>(call: Crossing): PackedSequence<D> {
  return {
    data: call.result(),
    batchSizes: call.list(0),
    sortedIndices: call.list(1) ?? null,
    unsortedIndices: call.list(2) ?? null,
  };
}

const packPaddedOptions = options({ batchFirst: or(false, flag), enforceSorted: or(true, flag), out });

/**
 * Drops the padding of a batch, and orders what is left step by step. Equal lengths keep their order.
 * @example
 * packPaddedSequence(tensor([[1, 2, 3], [4, 0, 0]]), [3, 1], { batchFirst: true });
 * // data [1, 4, 2, 3], batchSizes [2, 1, 1]
 */
export function packPaddedSequence<T extends TensorLike, D extends DType = DTypeOf<T>>(
  x: Accepted<T, D>,
  lengths: Integers,
  options?: PackPaddedSequenceOptions<NoInfer<D>>,
): PackedSequence<NoInfer<D>> {
  const call = new Call('packPaddedSequence').read('x', tensor, x).read('options', packPaddedOptions, options);
  return packedResult(call.read('lengths', manyIntegers, lengths).run(wasm.packPaddedSequence));
}

const packOptions = options({ enforceSorted: or(true, flag), out });

/**
 * Packs a list of sequences, which differ only along their first axis.
 * @example packSequence([tensor([1, 2, 3]), tensor([4])]); // data [1, 4, 2, 3], batchSizes [2, 1, 1]
 */
export function packSequence<T extends TensorLike, D extends DType = DTypeOf<T>>(
  sequences: readonly Accepted<T, D>[],
  options?: PackSequenceOptions<NoInfer<D>>,
): PackedSequence<NoInfer<D>> {
  const call = new Call('packSequence').read('sequences', tensors, sequences);
  return packedResult(call.read('options', packOptions, options).run(wasm.packSequence));
}

const indices = flagged(manyIntegers);
const PACK_FIELDS = Object.entries({
  data: tensor,
  batchSizes: repeatedIntegers,
  sortedIndices: indices,
  unsortedIndices: indices,
});

const pack: Reader = (call, value) => {
  if (typeof value !== 'object' || value === null) throw mismatch(value, 'a pack: { data, batchSizes, sortedIndices }');
  // If its order is there under another name, the pack would come apart with its sequences swapped.
  const stray =
    'sortedIndices' in value || 'unsortedIndices' in value
      ? undefined
      : Object.keys(value).find((name) => name !== 'data' && name !== 'batchSizes');
  if (stray)
    throw new Refusal(
      'INVALID_ARGUMENT',
      `has ${show(stray)}, but no sortedIndices; give those, or null for a sorted pack`,
    );
  for (const [name, reader] of PACK_FIELDS) {
    try {
      reader(call, (value as Record<string, unknown>)[name]);
    } catch (thrown) {
      throw within(name, thrown);
    }
  }
};

const padPackedOptions = options({
  batchFirst: or(false, flag),
  paddingValue: or(0, scalar),
  totalLength: optional(integer),
  out,
});

/**
 * Pads a pack back into a batch, in the original order: the inverse of {@link packPaddedSequence}.
 * @example padPackedSequence(packed, { batchFirst: true }); // padded [[1, 2, 3], [4, 0, 0]], lengths [3, 1]
 */
export function padPackedSequence<T extends TensorLike, D extends DType = DTypeOf<T>>(
  packed: PackedLike<Accepted<T, D>>,
  options?: PadPackedSequenceOptions<NoInfer<D>>,
): { padded: Tensor<NoInfer<D>>; lengths: number[] } {
  const call = new Call('padPackedSequence').read('packed', pack, packed);
  const done = call.read('options', padPackedOptions, options).run(wasm.padPackedSequence);
  return { padded: done.result(), lengths: done.list(0) };
}

/**
 * Splits a pack into its sequences, in the original order: the inverse of {@link packSequence}.
 * @example unpackSequence(packed); // [[1, 2, 3], [4]]
 */
export function unpackSequence<T extends TensorLike, D extends DType = DTypeOf<T>>(
  packed: PackedLike<Accepted<T, D>>,
): Tensor<NoInfer<D>>[] {
  return new Call('unpackSequence').read('packed', pack, packed).run(wasm.unpackSequence).results.tensors as Tensor<
    NoInfer<D>
  >[];
}

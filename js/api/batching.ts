/** Between lists of sequences and padded batches. */

import * as wasm from '#bindings';
import { Call, named } from '../core/call.js';
import { writeSequences } from '../core/conversions.js';
import { InputList } from '../core/inputs.js';
import { mismatch, within } from '../error.js';
import { manyIntegers, out, pushTensor, tensor, tensors } from '../read/tensor.js';
import {
  ABSENT,
  checkedLength,
  choice,
  dtype,
  flag,
  integer,
  MAX_LIST,
  MAX_TENSORS,
  optional,
  options,
  or,
  pushLength,
  scalar,
} from '../read/values.js';
import type { Accepted, DType, DTypeOf, Integers, OutOption, Scalar, Tensor, TensorLike } from '../types.js';
import type { BatchFirstOption } from './packing.js';

/** One end of a sequence. */
export type Side = 'left' | 'right';

interface PaddingOptions {
  /** @defaultValue 0 */
  paddingValue?: Scalar | undefined;
  /** @defaultValue `'right'` */
  paddingSide?: Side | undefined;
}

/** The options of {@link padSequence}. */
export interface PadSequenceOptions<D extends DType = DType> extends BatchFirstOption, PaddingOptions, OutOption<D> {}

/** The options of {@link padBatch}. */
export interface PadBatchOptions<D extends DType = DType, M extends DType = DType> extends PaddingOptions {
  /** The axis that the sequences differ along. @defaultValue 0 */
  axis?: number | bigint | undefined;
  /** The padded length. @defaultValue the longest, rounded up to `multipleOf`, then cut to `maxLength` */
  length?: number | bigint | null | undefined;
  maxLength?: number | bigint | null | undefined;
  multipleOf?: number | bigint | null | undefined;
  /** The end to cut from a sequence that is too long. Without it, such a sequence is an error. */
  truncate?: Side | null | undefined;
  /** Integers are converted to it exactly. @defaultValue the tensors' own, or `'int64'` for lists */
  dtype?: D | undefined;
  /** @defaultValue `'int64'` */
  maskDtype?: M | undefined;
}

/** A model's batch. */
export interface Batch<D extends DType = DType, M extends DType = DType> {
  /** The sequences, with the batch axis first. */
  padded: Tensor<D>;
  /** `[batch, length]`: 1 over data and 0 over padding. */
  mask: Tensor<M>;
  /** Each sequence's length, after cutting. */
  lengths: number[];
}

type TokenIds = readonly (number | bigint)[];
type BatchDType<T> = [Exclude<T, TokenIds>] extends [never] ? 'int64' : DTypeOf<Exclude<T, TokenIds>>;

const side = choice(['right', 'left']);
const PADDING = { paddingValue: or(0, scalar), paddingSide: or('right', side) };
const padSequenceOptions = options({ batchFirst: or(false, flag), ...PADDING, out });

/**
 * Stacks sequences, padded to the longest, like `torch.nn.utils.rnn.pad_sequence`.
 * @example padSequence([tensor([1, 2]), tensor([3])], { batchFirst: true }); // [[1, 2], [3, 0]]
 */
export function padSequence<T extends TensorLike, D extends DType = DTypeOf<T>>(
  sequences: readonly Accepted<T, D>[],
  options?: PadSequenceOptions<NoInfer<D>>,
): Tensor<NoInfer<D>> {
  const call = new Call('padSequence').read('sequences', tensors, sequences);
  return call.read('options', padSequenceOptions, options).run(wasm.padSequence).result();
}

const unpadOptions = options({ batchFirst: or(false, flag) });

/**
 * Cuts each sequence out of a batch that is padded on the right: the inverse of {@link padSequence}.
 * @example unpadSequence(tensor([[1, 2], [3, 0]]), [2, 1], { batchFirst: true }); // [[1, 2], [3]]
 */
export function unpadSequence<T extends TensorLike, D extends DType = DTypeOf<T>>(
  padded: Accepted<T, D>,
  lengths: Integers,
  options?: BatchFirstOption,
): Tensor<NoInfer<D>>[] {
  const call = new Call('unpadSequence').read('padded', tensor, padded).read('options', unpadOptions, options);
  return call.read('lengths', manyIntegers, lengths).run(wasm.unpadSequence).results.tensors as Tensor<D>[];
}

const padBatchOptions = options({
  axis: or(0, integer),
  dtype: optional(dtype),
  ...PADDING,
  length: optional(integer),
  maxLength: optional(integer),
  multipleOf: optional(integer),
  truncate: optional(side),
  maskDtype: or('int64', dtype),
});

/**
 * Turns token lists, or tensors that differ along one axis, into a padded batch and its mask.
 * @example padBatch([[4, 5], [6]]); // padded [[4n, 5n], [6n, 0n]], mask [[1n, 1n], [1n, 0n]], lengths [2, 1]
 */
export function padBatch<T extends TensorLike | TokenIds, D extends DType = BatchDType<T>, M extends DType = 'int64'>(
  sequences: readonly T[],
  options?: PadBatchOptions<D, M>,
): Batch<NoInfer<D>, NoInfer<M>> {
  const call = new Call('padBatch').read('options', padBatchOptions, options);
  const values = named('padBatch', 'sequences', () => readSequences(call, sequences));
  const done = call.run(wasm.padBatch);
  const places = done.list(1);
  if (places.length > 0) named('padBatch', 'sequences', () => writeSequences(done.results.at(0), values, places));
  return { padded: done.result(), mask: done.results.tensors[1] as Tensor<M>, lengths: done.list(0) };
}

/** Reads token lists and tensors, and returns the array that has the values of each. */
function readSequences(call: Call, sequences: readonly unknown[]): ArrayLike<unknown>[] {
  const { numbers } = call;
  const count = pushLength(numbers, sequences, 'an array of token lists or tensors', MAX_TENSORS);
  const list = new InputList(numbers, count);
  let index = 0;
  try {
    for (; index < count; index++) {
      const sequence = sequences[index];
      if (Array.isArray(sequence)) {
        numbers.push(ABSENT);
        numbers.push(checkedLength(sequence, MAX_LIST));
        list.arrays[index] = sequence;
      } else if (typeof sequence === 'object') {
        list.setTensor(index, pushTensor(numbers, sequence));
        call.inputs = list;
      } else {
        throw mismatch(sequence, 'a list of token ids or a tensor; for one sequence, pass [ids]');
      }
    }
  } catch (thrown) {
    throw within(index, thrown);
  }
  return list.arrays;
}

/** Slicing and framing. */

import * as wasm from '#bindings';
import { Call, type Reader } from '../core/call.js';
import { integers, out, tensor } from '../read/tensor.js';
import { flag, integer, optional, options, or, scalar, text } from '../read/values.js';
import type { Accepted, DType, DTypeOf, Integers, OutOption, Scalar, Tensor, TensorLike } from '../types.js';

/** The options of {@link sliceShape}. */
export interface SliceShapeOptions {
  /** Whether a bound outside `[-n, n]` is an error, instead of being clamped. @defaultValue false */
  strict?: boolean | undefined;
}

/** The options of {@link slice}. */
export interface SliceOptions<D extends DType = DType> extends SliceShapeOptions, OutOption<D> {}

/** The options of {@link stridedSliceShape}. Bit `i` of a mask is about position `i` of the bounds. */
export interface StridedSliceShapeOptions extends SliceShapeOptions {
  /** Ignore `begin`, and start from the first element. */
  beginMask?: number | bigint | undefined;
  /** Ignore `end`, and run to the last element. */
  endMask?: number | bigint | undefined;
  /** Keep as many whole axes as the other positions leave. */
  ellipsisMask?: number | bigint | undefined;
  /** Add an axis of size 1. */
  newAxisMask?: number | bigint | undefined;
  /** Take the element at `begin`, and drop the axis. */
  shrinkAxisMask?: number | bigint | undefined;
}

/** The options of {@link stridedSlice}. */
export interface StridedSliceOptions<D extends DType = DType> extends StridedSliceShapeOptions, OutOption<D> {}

/** The options of {@link frame}. */
export interface FrameOptions<D extends DType = DType> extends OutOption<D> {
  /** @defaultValue -1 */
  axis?: number | bigint | undefined;
  /** Whether to keep the frames that run past the end, and fill them up. @defaultValue false */
  padEnd?: boolean | undefined;
  /** The fill. @defaultValue 0 */
  value?: Scalar | undefined;
}

const mask = or(0, integer);
/** @internal */
export const SLICE_OPTIONS: Record<string, Reader> = { strict: or(false, flag) };
/** @internal */
export const STRIDED_SLICE_OPTIONS: Record<string, Reader> = {
  beginMask: mask,
  endMask: mask,
  ellipsisMask: mask,
  newAxisMask: mask,
  shrinkAxisMask: mask,
  ...SLICE_OPTIONS,
};
/** @internal */
export const optionalIntegers: Reader = optional(integers);
const stridedSliceOptions = options({ ...STRIDED_SLICE_OPTIONS, out });

/**
 * Takes `begin[i]:end[i]:strides[i]` along each axis, like `tf.strided_slice`.
 * @example stridedSlice(tensor([1, 2, 3, 4, 5]), [1], [5], [2]); // [2, 4]
 */
export function stridedSlice<T extends TensorLike, D extends DType = DTypeOf<T>>(
  x: Accepted<T, D>,
  begin: Integers,
  end: Integers,
  strides?: Integers | null,
  options?: StridedSliceOptions<NoInfer<D>>,
): Tensor<NoInfer<D>> {
  const call = new Call('stridedSlice').read('x', tensor, x);
  call.read('begin', integers, begin).read('end', integers, end).read('strides', optionalIntegers, strides);
  return call.read('options', stridedSliceOptions, options).rearrange(wasm.stridedSlice);
}

const sliceOptions = options({ ...SLICE_OPTIONS, out });

/**
 * Slices by NumPy's basic indexing, written as text.
 * @example slice(tensor([[1, 2, 3], [4, 5, 6]]), '-1, ::-1'); // [6, 5, 4]
 */
export function slice<T extends TensorLike, D extends DType = DTypeOf<T>>(
  x: Accepted<T, D>,
  index: string,
  options?: SliceOptions<NoInfer<D>>,
): Tensor<NoInfer<D>> {
  const call = new Call('slice').read('x', tensor, x).read('index', text, index);
  return call.read('options', sliceOptions, options).rearrange(wasm.slice);
}

const frameOptions = options({ axis: or(-1, integer), padEnd: or(false, flag), value: or(0, scalar), out });

/**
 * Turns an axis into `[frames, frameLength]`, with a frame every `hop` elements, like `tf.signal.frame`.
 * @example frame(tensor([1, 2, 3, 4, 5]), 3, 2); // [[1, 2, 3], [3, 4, 5]]
 */
export function frame<T extends TensorLike, D extends DType = DTypeOf<T>>(
  x: Accepted<T, D>,
  frameLength: number | bigint,
  hop: number | bigint,
  options?: FrameOptions<NoInfer<D>>,
): Tensor<NoInfer<D>> {
  const call = new Call('frame').read('x', tensor, x).read('frameLength', integer, frameLength);
  return call.read('hop', integer, hop).read('options', frameOptions, options).rearrange(wasm.frame);
}

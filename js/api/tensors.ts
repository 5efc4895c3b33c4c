/** Rearranging and combining tensors. */

import * as wasm from '#bindings';
import { Call } from '../core/call.js';
import type { Input } from '../core/crossing.js';
import { integers, out, tensor, tensors } from '../read/tensor.js';
import { integer, optional, options } from '../read/values.js';
import type { DTypeOf, Integers, OutOption, Tensor, TensorLike } from '../types.js';

const outOption = options({ out });
const optionalAxes = optional(integers);

/**
 * Gives the same data another shape, like `numpy.reshape`. One size may be -1. Nothing is copied.
 * @example reshape(tensor([1, 2, 3, 4]), [2, -1]); // [[1, 2], [3, 4]]
 */
export function reshape<T extends TensorLike>(x: T, shape: Integers): Tensor<DTypeOf<T>> {
  const call = new Call('reshape').read('x', tensor, x).read('shape', integers, shape);
  const [{ kind, data }] = call.inputs as [Input];
  return { dtype: kind.dtype, shape: call.run(wasm.reshape).list(0), data } as Tensor<DTypeOf<T>>;
}

/**
 * Reorders the axes, like `numpy.transpose`, and moves the data to match. Without `axes`, reverses them.
 * @example transpose(tensor([[1, 2, 3], [4, 5, 6]])); // [[1, 4], [2, 5], [3, 6]]
 */
export function transpose<T extends TensorLike>(
  x: T,
  axes?: Integers | null,
  options?: OutOption<DTypeOf<T>>,
): Tensor<DTypeOf<T>> {
  const call = new Call('transpose').read('x', tensor, x).read('axes', optionalAxes, axes);
  return call.read('options', outOption, options).rearrange(wasm.transpose);
}

/**
 * Joins tensors of one dtype along an axis, like `numpy.concatenate`.
 * @example concat([tensor([[1, 2]]), tensor([[3, 4]])]); // [[1, 2], [3, 4]]
 */
export function concat<T extends TensorLike>(
  parts: readonly T[],
  axis: number | bigint = 0,
  options?: OutOption<DTypeOf<T>>,
): Tensor<DTypeOf<T>> {
  const call = new Call('concat').read('axis', integer, axis).read('tensors', tensors, parts);
  return call.read('options', outOption, options).run(wasm.concat).result();
}

/**
 * Adds tensors of one numeric dtype, like `numpy.add`. Shapes broadcast, and integers wrap.
 * @example add(tensor([[1, 2], [3, 4]]), tensor([10, 20])); // [[11, 22], [13, 24]]
 */
export function add<A extends TensorLike, B extends TensorLike>(
  a: A,
  b: B,
  options?: OutOption<DTypeOf<A> & DTypeOf<B>>,
): Tensor<DTypeOf<A> & DTypeOf<B>> {
  const call = new Call('add').read('a', tensor, a).read('b', tensor, b);
  return call.read('options', outOption, options).run(wasm.add).result();
}

/** Rearranging and combining tensors. */

import * as wasm from '#bindings';
import { Call, type Reader } from '../core/call.js';
import type { Held } from '../core/held.js';
import { mismatch } from '../error.js';
import { integers, out, tensor, tensors } from '../read/tensor.js';
import { integer, optional, options } from '../read/values.js';
import type { Accepted, DType, DTypeOf, Integers, OutOption, Tensor, TensorLike } from '../types.js';

const outOption = options({ out });
const optionalAxes = optional(integers);

/**
 * Gives the same data another shape, like `numpy.reshape`. One size may be -1. Nothing is copied.
 * @example reshape(tensor([1, 2, 3, 4]), [2, -1]); // [[1, 2], [3, 4]]
 */
export function reshape<T extends TensorLike, D extends DType = DTypeOf<T>>(
  x: Accepted<T, D>,
  shape: Integers,
): Tensor<NoInfer<D>> {
  const call = new Call('reshape').read('x', tensor, x).read('shape', integers, shape);
  const [{ kind, data }] = call.inputs as [Held];
  return { dtype: kind.dtype, shape: call.run(wasm.reshape).list(0), data } as Tensor<D>;
}

/**
 * Reorders the axes, like `numpy.transpose`, and moves the data to match. Without `axes`, reverses them.
 * @example transpose(tensor([[1, 2, 3], [4, 5, 6]])); // [[1, 4], [2, 5], [3, 6]]
 */
export function transpose<T extends TensorLike, D extends DType = DTypeOf<T>>(
  x: Accepted<T, D>,
  axes?: Integers | null,
  options?: OutOption<NoInfer<D>>,
): Tensor<NoInfer<D>> {
  const call = new Call('transpose').read('x', tensor, x).read('axes', optionalAxes, axes);
  return call.read('options', outOption, options).rearrange(wasm.transpose);
}

/** Comes first, so that `concat(a, b)` is told that `a` is no list, and not that `b` is no axis. */
const mustBeList: Reader = (_, value) => {
  if (!Array.isArray(value)) throw mismatch(value, 'an array of tensors, such as [a, b]');
};

/**
 * Joins tensors of one dtype along an axis, like `numpy.concatenate`.
 * @example concat([tensor([[1, 2]]), tensor([[3, 4]])]); // [[1, 2], [3, 4]]
 */
export function concat<T extends TensorLike, D extends DType = DTypeOf<T>>(
  parts: readonly Accepted<T, D>[],
  axis: number | bigint = 0,
  options?: OutOption<NoInfer<D>>,
): Tensor<NoInfer<D>> {
  const call = new Call('concat').read('tensors', mustBeList, parts).read('axis', integer, axis);
  return call.read('tensors', tensors, parts).read('options', outOption, options).run(wasm.concat).result();
}

/**
 * Adds tensors of one numeric dtype, like `numpy.add`. Shapes broadcast, and integers wrap.
 * @example add(tensor([[1, 2], [3, 4]]), tensor([10, 20])); // [[11, 22], [13, 24]]
 */
export function add<T extends TensorLike, D extends DType = DTypeOf<T>>(
  a: Accepted<T, D>,
  b: TensorLike,
  options?: OutOption<NoInfer<D>>,
): Tensor<NoInfer<D>> {
  const call = new Call('add').read('a', tensor, a).read('b', tensor, b);
  return call.read('options', outOption, options).run(wasm.add).result();
}

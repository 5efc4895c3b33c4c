/** Padding and cropping. */

import * as wasm from '#bindings';
import { Call, type Reader } from '../core/call.js';
import { mismatch } from '../error.js';
import { integers, out, tensor, toIntegers } from '../read/tensor.js';
import {
  choice,
  flag,
  integer,
  listOf,
  optional,
  options,
  or,
  property,
  record,
  scalar,
  toInteger,
} from '../read/values.js';
import type { Accepted, DType, DTypeOf, Integers, OutOption, Scalar, Tensor, TensorLike } from '../types.js';

const MODES = ['constant', 'reflect', 'edge', 'symmetric', 'wrap'] as const;

/**
 * What goes in the padding. Two elements before `1 2 3` are `0 0` (`constant`), `3 2` (`reflect`),
 * `1 1` (`edge`), `2 1` (`symmetric`) or `2 3` (`wrap`).
 */
export type PadMode = (typeof MODES)[number];

/** One `[before, after]` for each axis. */
export type Pads = readonly Integers[];

interface FillOptions {
  /** @defaultValue `'constant'` */
  mode?: PadMode | undefined;
  /** The fill of `constant` mode. @defaultValue 0 */
  value?: Scalar | undefined;
}

/** The options of {@link padShape}. */
export interface PadShapeOptions extends FillOptions {
  /** The axis that each pair of pads is for. Negatives count from the end. @defaultValue every axis */
  axes?: Integers | null | undefined;
}

/** The options of {@link pad}. */
export interface PadOptions<D extends DType = DType> extends PadShapeOptions, OutOption<D> {}

/** The size that {@link padTo} brings an axis to. `null` keeps it. */
export type TargetSize = number | bigint | null | { multipleOf: number | bigint };

/** The options of {@link padTo}. */
export interface PadToOptions<D extends DType = DType> extends FillOptions, OutOption<D> {
  /** Where the data sits. When centring, the odd element of a pad or crop is at the end. @defaultValue `'start'` */
  align?: 'start' | 'center' | 'end' | undefined;
  /** Whether an axis may be cut down to its size. @defaultValue false */
  crop?: boolean | undefined;
}

/** @internal */
export const padPairs: Reader = listOf('an array of [before, after] pairs', (call, value) => {
  const pair = Array.isArray(value) && value.length === 2 ? value : typeof value === 'object' ? toIntegers(value) : [];
  if (pair !== value && pair.length !== 2) throw mismatch(value, 'a pair [before, after]');
  call.numbers.push(property(0, toInteger, pair[0]));
  call.numbers.push(property(1, toInteger, pair[1]));
});

const FILL = { mode: or('constant', choice(MODES)), value: or(0, scalar) };
/** @internal */
export const PAD_OPTIONS: Record<string, Reader> = { ...FILL, axes: optional(integers) };
const padOptions = options({ ...PAD_OPTIONS, out });

/**
 * Pads each axis by `[before, after]` elements, like `numpy.pad`. A negative pad crops first.
 * @example pad(tensor([1, 2, 3]), [[2, 0]], { mode: 'reflect' }); // [3, 2, 1, 2, 3]
 */
export function pad<T extends TensorLike, D extends DType = DTypeOf<T>>(
  x: Accepted<T, D>,
  pads: Pads,
  options?: PadOptions<NoInfer<D>>,
): Tensor<NoInfer<D>> {
  const call = new Call('pad').read('x', tensor, x).read('pads', padPairs, pads);
  return call.read('options', padOptions, options).rearrange(wasm.pad);
}

const multiple = record({ multipleOf: integer });
const exactSize = optional(integer);
const sizeList = listOf('an array of sizes', (call, size) => {
  const isMultiple = typeof size === 'object' && size !== null;
  if (size === undefined) throw mismatch(size, 'a size, null or { multipleOf }');
  call.numbers.push(isMultiple ? 1 : 0);
  (isMultiple ? multiple : exactSize)(call, size);
});
const targetSizes: Reader = (call, value) => sizeList(call, Array.isArray(value) ? value : toIntegers(value));
const padToOptions = options({
  ...FILL,
  align: or('start', choice(['start', 'center', 'end'])),
  crop: or(false, flag),
  out,
});

/**
 * Pads each axis to a size, or to a multiple of a number.
 * @example padTo(tensor([1, 2, 3]), [{ multipleOf: 4 }]); // [1, 2, 3, 0]
 */
export function padTo<T extends TensorLike, D extends DType = DTypeOf<T>>(
  x: Accepted<T, D>,
  sizes: readonly TargetSize[] | Integers,
  options?: PadToOptions<NoInfer<D>>,
): Tensor<NoInfer<D>> {
  const call = new Call('padTo').read('x', tensor, x).read('sizes', targetSizes, sizes);
  return call.read('options', padToOptions, options).rearrange(wasm.padTo);
}

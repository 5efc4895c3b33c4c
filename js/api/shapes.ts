/** Shapes without data. */

import * as wasm from '#bindings';
import { Call, type Reader } from '../core/call.js';
import { mismatch } from '../error.js';
import { integers, toIntegers } from '../read/tensor.js';
import { integer, listOf, optional, options, text } from '../read/values.js';
import type { Integers } from '../types.js';
import { PAD_OPTIONS, type PadShapeOptions, type Pads, padPairs } from './padding.js';
import {
  optionalIntegers,
  SLICE_OPTIONS,
  type SliceShapeOptions,
  STRIDED_SLICE_OPTIONS,
  type StridedSliceShapeOptions,
} from './slicing.js';

/** A size: a number, a name with an optional offset such as `'S-2'`, or `null` if it is unknown. */
export type Dim = number | string | null;

/** A shape whose rank is known. */
export type Dims = readonly (Dim | bigint)[] | Integers;

/** Bounds, which may be named sizes. */
export type Bounds = readonly (number | bigint | string)[] | Integers;

/** A shape of unknown rank gives one of unknown rank. */
export type ShapeFor<S> = S extends null ? null : Dim[];

const bound: Reader = (call, value) => {
  if (typeof value !== 'string') return integer(call, value);
  call.numbers.push(Number.POSITIVE_INFINITY);
  text(call, value);
};
const optionalBound = optional(bound);
const dim: Reader = (call, value) => {
  if (value === undefined) throw mismatch(value, 'a size, a name or null');
  optionalBound(call, value);
};

function sizes(reader: Reader): Reader {
  const list = listOf('an array of sizes', reader);
  return (call, value) => list(call, Array.isArray(value) ? value : toIntegers(value));
}

const bounds = sizes(bound);
const optionalDims = optional(sizes(dim));
const dims: Reader = (call, value) => {
  if (value === undefined) throw mismatch(value, 'an array of sizes, or null for an unknown rank');
  optionalDims(call, value);
};

const padOptions = options(PAD_OPTIONS);

/**
 * The shape that {@link pad} would give.
 * @example padShape(['batch', 3, 'S'], [[1, 1]], { axes: [-1] }); // ['batch', 3, 'S+2']
 */
export function padShape<S extends Dims | null>(shape: S, pads: Pads, options?: PadShapeOptions): ShapeFor<S> {
  const call = new Call('padShape').read('shape', dims, shape).read('pads', padPairs, pads);
  return call.read('options', padOptions, options).run(wasm.padShape).replies[0] as ShapeFor<S>;
}

const stridedSliceOptions = options(STRIDED_SLICE_OPTIONS);

/**
 * The shape that {@link stridedSlice} would give.
 * @example stridedSliceShape(['S'], [1], ['S-1']); // ['S-2']
 */
export function stridedSliceShape<S extends Dims | null>(
  shape: S,
  begin: Bounds,
  end: Bounds,
  strides?: Integers | null,
  options?: StridedSliceShapeOptions,
): ShapeFor<S> {
  const call = new Call('stridedSliceShape').read('shape', dims, shape);
  call.read('begin', bounds, begin).read('end', bounds, end).read('strides', optionalIntegers, strides);
  return call.read('options', stridedSliceOptions, options).run(wasm.stridedSliceShape).replies[0] as ShapeFor<S>;
}

const sliceOptions = options(SLICE_OPTIONS);

/**
 * The shape that {@link slice} would give.
 * @example sliceShape([1, 'S-2', 16], ':, 2:'); // [1, 'S-4', 16]
 */
export function sliceShape<S extends Dims | null>(shape: S, index: string, options?: SliceShapeOptions): ShapeFor<S> {
  const call = new Call('sliceShape').read('shape', dims, shape).read('index', text, index);
  return call.read('options', sliceOptions, options).run(wasm.sliceShape).replies[0] as ShapeFor<S>;
}

/**
 * The number of elements in a shape.
 * @example numel([2, 3, 4]); // 24
 */
export function numel(shape: Integers): number {
  return new Call('numel').read('shape', integers, shape).run(wasm.numel).list(0)[0] as number;
}

/**
 * Row-major strides, in elements.
 * @example strides([2, 3, 4]); // [12, 4, 1]
 */
export function strides(shape: Integers): number[] {
  return new Call('strides').read('shape', integers, shape).run(wasm.strides).list(0);
}

/** Readers of tensors, in every form that users hold them, and of lists of integers. */

import { arrayType, holds, isDetached, KIND, KINDS, type Kind, lengthOf, viewAs } from '../core/arrays.js';
import type { Call, Reader } from '../core/call.js';
import { type Data, hold } from '../core/held.js';
import { mismatch, Refusal, show, within } from '../error.js';
import type { TypedArray } from '../types.js';
import { checkedLength, listOf, MAX_LIST, MAX_TENSORS, property, toInteger } from './values.js';

/** What a user's tensor came to. Rust checks that the shape fits the data. */
export interface Found extends Data {
  readonly kind: Kind;
  readonly shape: number[];
}

type Properties = Readonly<Record<string, unknown>>;

const FORMS = 'a tensor: a typed array, { data, shape }, { data, dims, type } or { data, width, height }';

/** Other libraries' names, then ours. */
const KIND_BY_NAME = new Map<unknown, Kind>([
  ['uint8_clamped', KIND.uint8],
  ['buffer', KIND.uint8],
  ['bigint64', KIND.int64],
  ['biguint64', KIND.uint64],
  ...KINDS.map((kind): [string, Kind] => [kind.dtype, kind]),
]);

/** Reads each property of `value` at most once. `readShape` reads its list of sizes. */
export function findTensor(value: unknown, readShape: (list: unknown) => number[] = toIntegers): Found {
  if (ArrayBuffer.isView(value)) {
    const type = arrayType(value);
    if (type) return { data: value as TypedArray, type, kind: type.kind, shape: [lengthOf(value as TypedArray)] };
  }
  if (typeof value !== 'object' || value === null) throw mismatch(value, FORMS);
  const object = value as Properties;
  const data = object.data as TypedArray;
  const type = arrayType(data);
  if (!type) throw notData(object, data);

  let shapeName = 'shape';
  let sizes = object.shape;
  if (sizes === undefined) {
    shapeName = 'dims';
    sizes = object.dims;
  }
  const isImage = sizes === undefined;
  const shape = isImage ? imageShape(object, { data, type }) : property(shapeName, readShape, sizes);
  const { dtype, type: typeName, stride, strides } = object;
  // Beside `shape`, a `type` that is no dtype may mean anything.
  const declared = dtype ?? (!isImage && (shapeName === 'dims' || KIND_BY_NAME.has(typeName)) ? typeName : undefined);
  // In some libraries these are methods.
  if (isList(stride)) checkRowMajor(shape, property('stride', readShape, stride), object.offset);
  if (isList(strides)) checkRowMajor(shape, property('strides', readShape, strides), object.offset);
  return { data, type, kind: declaredKind({ data, type }, declared), shape };
}

const isList = (value: unknown): boolean => typeof value === 'object' && value !== null;

/** The dtype that `name` declares for an array, or the array's own. */
export function declaredKind({ type }: Data, name: unknown): Kind {
  if (name === undefined || name === type.kind.dtype) return type.kind;
  const kind = KIND_BY_NAME.get(name);
  if (kind && holds(type, kind)) return kind;
  const problem = kind
    ? `but its data is of class ${type.tag}; use class ${kind.Class.name}`
    : 'which is not supported';
  throw new Refusal('INVALID_DTYPE', `has dtype ${show(name)}, ${problem}`, { dtype: kind?.dtype });
}

function notData(object: Properties, data: unknown): Refusal {
  if (typeof object.dataSync === 'function') {
    const text = 'is a TensorFlow.js tensor; pass { data: x.dataSync(), shape: x.shape }';
    return new Refusal('INVALID_ARGUMENT', text);
  }
  if (Array.isArray(object)) return mismatch(object, 'a tensor; tensor() makes one from an array');
  if (data === undefined) return mismatch(object, FORMS);
  return within('data', mismatch(data, 'a typed array of numbers', 'INVALID_DTYPE'));
}

/** `[height, width, channels]` of `ImageData`, a `RawImage` or sharp's output. */
function imageShape(object: Properties, { data, type }: Data): number[] {
  const { width, height, channels } = (object.info ?? object) as Properties;
  if (width === undefined && height === undefined) throw mismatch(object, FORMS);
  if (type.kind !== KIND.uint8) throw within('data', mismatch(data, '8-bit pixels', 'INVALID_DTYPE'));
  const [rows, columns] = [property('height', toInteger, height), property('width', toInteger, width)];
  if (channels !== undefined) return [rows, columns, property('channels', toInteger, channels)];
  const length = lengthOf(data);
  const implied = length === 0 ? 1 : length / (rows * columns);
  if (Number.isInteger(implied)) return [rows, columns, implied];
  const text = `has ${length} bytes, which is not a whole number of channels for ${columns}×${rows} pixels`;
  throw new Refusal('INVALID_SHAPE', text, { length, width: columns, height: rows });
}

/** Refuses a strided view, such as scijs `ndarray` makes, unless it reads as its data lies. */
function checkRowMajor(shape: readonly number[], strides: readonly number[], offset: unknown): void {
  let dense = strides.length === shape.length && !offset;
  for (let axis = shape.length - 1, stride = 1; axis >= 0; stride *= shape[axis--] as number) {
    dense &&= shape[axis] === 1 || strides[axis] === stride;
  }
  if (dense || shape.includes(0)) return;
  const text = `is a strided view (strides [${strides.slice(0, 32).join(', ')}]); copy it into row-major order first`;
  throw new Refusal('INVALID_ARGUMENT', text, { shape, strides });
}

const INTEGERS = 'a list of integers';

/** An array, a typed array or a one-axis tensor of integers, as numbers. */
export function toIntegers(value: unknown): number[] {
  return arrayOfIntegers(entriesOf(value));
}

/** The array behind a list of integers. Its entries are yet to be checked. */
function entriesOf(value: unknown, call?: Call): ArrayLike<unknown> {
  if (Array.isArray(value)) return value;
  if (!isList(value) || !(arrayType(value) || (value as Properties).data)) throw mismatch(value, INTEGERS);
  // This tensor's own shape is a plain list, so that one that is its own shape can't recurse.
  const found = findTensor(value, arrayOfIntegers);
  const { data, kind, shape } = found;
  if (!kind.dtype.includes('int')) {
    throw new Refusal('INVALID_DTYPE', `is ${kind.dtype}; it must be ${INTEGERS}`, { dtype: kind.dtype });
  }
  if (isDetached(data)) throw new Refusal('INVALID_ARGUMENT', 'has a detached buffer');
  const length = lengthOf(data);
  if (shape.length !== 1 || shape[0] !== length) {
    const text = `has shape [${shape.slice(0, 32).join(', ')}] and ${length} elements; it must be ${INTEGERS}, with one axis`;
    throw new Refusal(shape.length === 1 ? 'INVALID_SHAPE' : 'INVALID_RANK', text, { shape });
  }
  if (call) call.typedLists = [...(call.typedLists ?? []), hold(found, kind, 'the list')];
  return viewAs(kind, data);
}

function arrayOfIntegers(value: unknown): number[] {
  if (!Array.isArray(value) && !arrayType(value)) throw mismatch(value, INTEGERS);
  const items = value as ArrayLike<unknown>;
  const length = checkedLength(items);
  return fillIntegers(new Array<number>(length), items);
}

function fillIntegers<List extends number[] | Float64Array>(list: List, items: ArrayLike<unknown>): List {
  let index = 0;
  try {
    for (; index < list.length; index++) list[index] = toInteger(items[index]);
  } catch (thrown) {
    throw within(index, thrown);
  }
  return list;
}

/** Lengths, batch sizes or indices, of which there may be millions. */
export const manyIntegers: Reader = (call, value) => {
  const items = entriesOf(value, call);
  const length = checkedLength(items, MAX_LIST);
  // A typed array costs more to make than a few entries cost to copy.
  if (length <= 64) pushList(call, fillIntegers(new Array<number>(length), items));
  else call.addLongList(fillIntegers(new Float64Array(length), items));
};

export function pushList(call: Call, list: readonly number[]): void {
  call.numbers.push(list.length);
  for (let index = 0; index < list.length; index++) call.numbers.push(list[index] as number);
}

/** Appends a tensor that has been found. `index` is its place in a list of inputs. */
export function pushTensor(call: Call, found: Found, index?: number): void {
  call.numbers.push(found.kind.code);
  pushList(call, found.shape);
  call.addInput(found, found.kind, index);
}

export const integers: Reader = (call, value) => pushList(call, arrayOfIntegers(entriesOf(value, call)));

export const tensor: Reader = (call, value) => pushTensor(call, findTensor(value));

export const tensors: Reader = listOf('an array of tensors', tensor, MAX_TENSORS);

function toData(value: unknown): Data {
  const type = arrayType(value);
  if (!type) throw mismatch(value, 'a typed array');
  return { data: value as TypedArray, type };
}

/** The `out` option. It adds no numbers: only JavaScript can tell whether it fits. */
export const out: Reader = (call, value) => {
  if (value !== undefined && value !== null) call.out = toData(value);
};

/** Readers of tensors, in every form that users hold them, and of lists of integers. */

import {
  type ArrayType,
  arrayType,
  holds,
  isDetached,
  KIND,
  KINDS,
  type Kind,
  lengthOf,
  viewAs,
} from '../core/arrays.js';
import type { Call, Reader } from '../core/call.js';
import { type Data, type Held, hold } from '../core/held.js';
import { InputList } from '../core/inputs.js';
import { Numbers } from '../core/numbers.js';
import { mismatch, Refusal, show, within } from '../error.js';
import type { TypedArray } from '../types.js';
import { checkedLength, MAX_LIST, MAX_SHORT_LIST, MAX_TENSORS, property, pushLength, toInteger } from './values.js';

/** What a user's tensor came to. Rust checks that the shape fits the data. */
export interface Found extends Data {
  readonly kind: Kind;
  readonly shape: number[];
}

/** Appends a list of integers: its length, and then its entries. */
type ListReader = (numbers: Numbers, list: unknown) => void;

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

/**
 * Appends a tensor: its dtype, its shape, and last of all room for the length of its data.
 * It returns the data, and reads each property of `value` at most once.
 */
export function pushTensor(numbers: Numbers, value: unknown, pushShape: ListReader = pushIntegers): TypedArray {
  const start = numbers.extend(1);
  let type = ArrayBuffer.isView(value) ? arrayType(value) : undefined;
  let data = value as TypedArray;
  let declared: unknown;
  if (type) {
    numbers.push(1);
    numbers.push(lengthOf(data));
  } else {
    if (typeof value !== 'object' || value === null) throw mismatch(value, FORMS);
    data = (value as Properties).data as TypedArray;
    type = arrayType(data);
    if (!type) throw notData(value as Properties, data);
    declared = pushLayout(numbers, value as Properties, data, pushShape);
  }
  numbers.block[start] = declaredKind(type, declared).code;
  numbers.extend(1);
  return data;
}

function holdTensor(numbers: Numbers, value: unknown, pushShape?: ListReader): Held {
  const start = numbers.length;
  const data = pushTensor(numbers, value, pushShape);
  return hold(data, arrayType(data), KINDS[(numbers.block[start] as number) | 0] as Kind, numbers.length - 1);
}

/** Appends the shape that an object gives its data, and returns the dtype that it declares. */
function pushLayout(numbers: Numbers, object: Properties, data: TypedArray, pushShape: ListReader): unknown {
  const start = numbers.length;
  const { shape } = object;
  const sizes = shape === undefined ? object.dims : shape;
  if (sizes === undefined) {
    pushArray(numbers, imageShape(object, data));
  } else {
    try {
      pushShape(numbers, sizes);
    } catch (thrown) {
      throw within(shape === undefined ? 'dims' : 'shape', thrown);
    }
  }
  const { dtype, type, stride, strides } = object;
  // In some libraries these are methods.
  if (isList(stride)) checkRowMajor(numbers.listAt(start), readList('stride', pushShape, stride), object.offset);
  if (isList(strides)) checkRowMajor(numbers.listAt(start), readList('strides', pushShape, strides), object.offset);
  // Beside `shape`, a `type` that is no dtype may mean anything.
  return dtype ?? (sizes !== undefined && (shape === undefined || KIND_BY_NAME.has(type)) ? type : undefined);
}

/** A tensor that is not one of a call's inputs. */
export function findTensor(value: unknown, pushShape: ListReader = pushIntegers): Found {
  const numbers = Numbers.take();
  const { data, type, kind } = holdTensor(numbers, value, pushShape);
  const shape = numbers.listAt(1);
  numbers.release();
  return { data, type: type as ArrayType, kind, shape };
}

const isList = (value: unknown): boolean => typeof value === 'object' && value !== null;

/** The dtype that `name` declares for an array, or the array's own. */
export function declaredKind(type: ArrayType, name: unknown): Kind {
  return name === undefined || name === type.kind.dtype ? type.kind : otherKind(type, name);
}

function otherKind(type: ArrayType, name: unknown): Kind {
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
function imageShape(object: Properties, data: TypedArray): number[] {
  const { width, height, channels } = (object.info ?? object) as Properties;
  if (width === undefined && height === undefined) throw mismatch(object, FORMS);
  if (arrayType(data)?.kind !== KIND.uint8) throw within('data', mismatch(data, '8-bit pixels', 'INVALID_DTYPE'));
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
export function toIntegers(value: unknown, pushList: ListReader = pushIntegers): number[] {
  const numbers = Numbers.take();
  pushList(numbers, value);
  const list = numbers.listAt(0);
  numbers.release();
  return list;
}

function readList(name: string, pushList: ListReader, value: unknown): number[] {
  return property(name, (list) => toIntegers(list, pushList), value);
}

const pushIntegers: ListReader = (numbers, value) => pushEntries(numbers, entriesOf(value), MAX_SHORT_LIST);

/** As {@link pushIntegers}, but for no tensor, so that one that is its own shape can't recurse. */
const pushArray: ListReader = (numbers, value) => {
  if (!Array.isArray(value) && !arrayType(value)) throw mismatch(value, INTEGERS);
  pushEntries(numbers, value as ArrayLike<unknown>, MAX_SHORT_LIST);
};

/** The array behind a list of integers. Its entries are yet to be checked. */
function entriesOf(value: unknown, call?: Call): ArrayLike<unknown> {
  return Array.isArray(value) ? value : typedEntriesOf(value, call);
}

function typedEntriesOf(value: unknown, call: Call | undefined): ArrayLike<unknown> {
  if (!isList(value) || !(arrayType(value) || (value as Properties).data)) throw mismatch(value, INTEGERS);
  const { data, kind, shape } = findTensor(value, pushArray);
  if (!kind.dtype.includes('int')) {
    throw new Refusal('INVALID_DTYPE', `is ${kind.dtype}; it must be ${INTEGERS}`, { dtype: kind.dtype });
  }
  if (isDetached(data)) throw new Refusal('INVALID_ARGUMENT', 'has a detached buffer');
  const length = lengthOf(data);
  if (shape.length !== 1 || shape[0] !== length) {
    const text = `has shape [${shape.slice(0, 32).join(', ')}] and ${length} elements; it must be ${INTEGERS}, with one axis`;
    throw new Refusal(shape.length === 1 ? 'INVALID_SHAPE' : 'INVALID_RANK', text, { shape });
  }
  if (call) call.typedLists = [...(call.typedLists ?? []), data];
  return viewAs(kind, data);
}

function pushEntries(numbers: Numbers, items: ArrayLike<unknown>, max: number): void {
  const length = checkedLength(items, max);
  const start = numbers.extend(1 + length) + 1;
  const { block } = numbers;
  block[start - 1] = length;
  let index = 0;
  try {
    for (; index < length; index++) block[start + index] = toInteger(items[index]);
  } catch (thrown) {
    throw within(index, thrown);
  }
}

export const integers: Reader = (call, value) => pushEntries(call.numbers, entriesOf(value, call), MAX_SHORT_LIST);

/** Batch sizes, which mostly repeat. They cross as pairs: an entry, and how many times in a row it comes. */
export const repeatedIntegers: Reader = (call, value) => {
  const { numbers } = call;
  const items = entriesOf(value, call);
  const length = checkedLength(items, MAX_LIST);
  const start = numbers.extend(1);
  let index = 0;
  try {
    let item = length > 0 ? items[0] : 0;
    // Rust refuses a size that grows, so the rest, which may be millions, need not cross.
    for (let size = Infinity, last = Infinity; index < length && size <= last; ) {
      const first = index;
      const entry = item;
      last = size;
      size = toInteger(entry);
      numbers.push(size);
      while (item === entry && ++index < length) item = items[index];
      numbers.push(index - first);
    }
  } catch (thrown) {
    throw within(index, thrown);
  }
  numbers.block[start] = (numbers.length - start - 1) / 2;
};

/** Lengths or indices, of which there may be millions. */
export const manyIntegers: Reader = (call, value) => pushEntries(call.numbers, entriesOf(value, call), MAX_LIST);

export const tensor: Reader = (call, value) => call.addInput(holdTensor(call.numbers, value));

/** As `listOf(tensor)`, but in a loop of its own, which the engine can compile for tensors alone. */
export const tensors: Reader = (call, value) => {
  const { numbers } = call;
  const inputs = new InputList(numbers, pushLength(numbers, value, 'an array of tensors', MAX_TENSORS));
  let index = 0;
  try {
    for (; index < inputs.length; index++) inputs.setTensor(index, pushTensor(numbers, (value as unknown[])[index]));
  } catch (thrown) {
    throw within(index, thrown);
  }
  call.inputs = inputs;
};

function toData(value: unknown): Data {
  const type = arrayType(value);
  if (!type) throw mismatch(value, 'a typed array');
  return { data: value as TypedArray, type };
}

/** The `out` option. It adds no numbers: only JavaScript can tell whether it fits. */
export const out: Reader = (call, value) => {
  if (value !== undefined && value !== null) call.out = toData(value);
};

/** Between tensors and JavaScript's own values and nested arrays. */

import * as wasm from '#bindings';
import {
  type ArrayType,
  arrayType,
  asFloat16Array,
  type Elements,
  isDetached,
  KIND,
  type Kind,
} from '../core/arrays.js';
import { Call, named } from '../core/call.js';
import { ElementWriter, readElement } from '../core/elements.js';
import type { Held } from '../core/held.js';
import { mismatch, Refusal, within } from '../error.js';
import { declaredKind, findTensor, integers, tensor as readTensor, toIntegers } from '../read/tensor.js';
import { MAX_LIST, toKind } from '../read/values.js';
import type { Accepted, DType, DTypeOf, Integers, Scalar, Tensor, TensorLike, TypedArray } from '../types.js';

/** A value, or arrays of them to any depth. */
export type Nested<T> = T | Nested<T>[];

/** What {@link tensor} converts: a value, or arrays of them. The innermost may be typed arrays. */
export type Values<T = Scalar> = T | readonly Values<T>[];

/** An element as JavaScript holds it. */
export type ValueOf<D extends DType> = D extends 'bool' ? boolean : D extends 'int64' | 'uint64' ? bigint : number;

/**
 * Wraps a typed array without copying it, or converts a value or nested arrays. Numbers become
 * `float32`, bigints `int64` and booleans `bool`, unless `dtype` says otherwise.
 * @example tensor([[1, 2], [3, 4]], 'int32'); // { dtype: 'int32', shape: [2, 2], data: Int32Array }
 */
export function tensor<D extends DType>(data: Values<Scalar | TensorLike>, dtype: D): Tensor<D>;
export function tensor<D extends DType>(
  data: Values<Scalar | TensorLike>,
  shape: Integers | null | undefined,
  dtype: D,
): Tensor<D>;
export function tensor<T extends TensorLike>(data: T, shape?: Integers | null): Tensor<DTypeOf<T>>;
export function tensor(data: Values<number>, shape?: Integers | null, dtype?: undefined): Tensor<'float32'>;
export function tensor(data: Values<bigint>, shape?: Integers | null): Tensor<'int64'>;
export function tensor(data: Values<boolean>, shape?: Integers | null): Tensor<'bool'>;
export function tensor<T extends TypedArray>(rows: readonly T[], shape?: Integers | null): Tensor<DTypeOf<T>>;
export function tensor(data: Values<Scalar | TensorLike>, shape?: Integers | DType | null, dtype?: DType): Tensor;
export function tensor(data: unknown, second?: unknown, third?: unknown): Tensor {
  const [sizes, name] = typeof second === 'string' && third === undefined ? [undefined, second] : [second, third];
  const shape = sizes === undefined || sizes === null ? undefined : named('tensor', 'shape', () => toIntegers(sizes));
  const kind = name === undefined ? undefined : named('tensor', 'dtype', () => toKind(name));
  const isNested = named('tensor', 'data', () => typeof data !== 'object' || Array.isArray(data));
  return (isNested ? convert : wrap)(data, shape, kind);
}

function wrap(value: unknown, sizes: number[] | undefined, declared: Kind | undefined): Tensor {
  const wrapped = named('tensor', 'data', () => {
    const own = findTensor(value);
    // A bare array has no dtype yet, but a tensor's can't be changed.
    if (declared && own.data !== value && declared !== own.kind) {
      throw new Refusal('INVALID_DTYPE', `is already ${own.kind.dtype}; it can't be wrapped as ${declared.dtype}`);
    }
    const { dtype } = declared ? declaredKind(own.type, declared.dtype) : own.kind;
    return { dtype, shape: sizes ?? own.shape, data: own.data };
  });
  new Call('tensor').read('data', readTensor, wrapped).run(wasm.checkTensor);
  return wrapped as Tensor;
}

const isRow = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || arrayType(value) !== undefined;

/** What the first of everything says of nested arrays. */
interface Nesting {
  readonly shape: number[];
  /** The class of the innermost arrays, if they are typed. */
  readonly rowType: ArrayType | undefined;
  readonly valueType: keyof typeof KIND_BY_TYPE;
}

const KIND_BY_TYPE = { number: KIND.float32, bigint: KIND.int64, boolean: KIND.bool };

function measure(values: unknown): Nesting {
  const shape: number[] = [];
  let [row, first] = [undefined as unknown, values];
  // A 33rd axis is enough for Rust to refuse an array that holds itself.
  for (; isRow(first) && shape.length <= 32; [row, first] = [first, first[0]]) shape.push(first.length);
  checkArrayCount(shape.slice(0, -1));
  if (arrayType(row) && isDetached(row as TypedArray))
    throw new Refusal('INVALID_ARGUMENT', 'has a row whose buffer is detached');
  const type = typeof first;
  return { shape, rowType: arrayType(row), valueType: type === 'bigint' || type === 'boolean' ? type : 'number' };
}

function convert(values: unknown, sizes: number[] | undefined, declared: Kind | undefined): Tensor {
  const { shape, rowType, valueType } = named('tensor', 'data', () => measure(values));
  const kind = declared ?? rowType?.kind ?? KIND_BY_TYPE[valueType];
  const call = new Call('tensor');
  call.numbers.push(kind.code);
  call.read('data', integers, shape.length > 32 ? shape : (sizes ?? shape));
  call.numbers.push(shape.reduce((count, size) => count * size, 1));
  const result = call.run(wasm.allocateTensor).result();
  const writer = new ElementWriter(kind, result.data as Elements, {
    onlyType: declared || rowType ? undefined : valueType,
  });

  let written = 0;
  const visit = (value: unknown, depth: number): void => {
    const length = shape[depth] as number;
    if (!isRow(value) || value.length !== length) {
      throw mismatch(value, `an array of length ${length}, like the first at its depth`, 'INVALID_SHAPE');
    }
    if (depth === shape.length - 1) {
      if (!declared && arrayType(value) !== rowType) {
        throw mismatch(value, 'of the same class as the first row, unless a dtype is given', 'INVALID_DTYPE');
      }
      writer.write(value, 0, length, written);
      written += length;
      return;
    }
    let index = 0;
    try {
      for (; index < length; index++) visit(value[index], depth + 1);
    } catch (thrown) {
      throw within(index, thrown);
    }
  };
  named('tensor', 'data', () => (shape.length > 0 ? visit(values, 0) : writer.writeOne(values, 0)));
  return kind === KIND.float16 && rowType?.kind === kind
    ? { ...result, data: asFloat16Array(result.data as Elements) }
    : result;
}

/** An empty tensor can have any number of rows, so the limit on bytes doesn't bound them. */
function checkArrayCount(shape: readonly number[]): void {
  let count = 1;
  for (const size of shape) {
    count *= size;
    if (count > MAX_LIST) throw new Refusal('TOO_LARGE', `needs over ${MAX_LIST} array entries, which is the most`);
  }
}

/**
 * The elements as nested arrays: the inverse of {@link tensor}. Rank 0 gives a bare value.
 * @example toArray(tensor([1, 2, 3, 4], [2, 2])); // [[1, 2], [3, 4]]
 */
export function toArray<T extends TensorLike, D extends DType = DTypeOf<T>>(
  x: Accepted<T, D>,
): Nested<ValueOf<NoInfer<D>>> {
  const call = new Call('toArray').read('x', readTensor, x);
  const shape = call.numbers.listAt(1);
  call.run(wasm.checkTensor);
  const { kind, elements } = call.inputs.at(0) as Held;
  named('toArray', 'x', () => checkArrayCount(shape));
  let read = 0;
  const build = (depth: number): unknown => {
    if (depth === shape.length) return readElement(kind, elements, read++);
    const size = shape[depth] as number;
    // V8 makes a longer one a dictionary, so the rest is appended.
    const items = new Array<unknown>(Math.min(size, 2 ** 25));
    if (depth === shape.length - 1 && kind !== KIND.bool && kind !== KIND.float16) {
      for (let index = 0; index < size; index++) items[index] = elements[read + index];
      read += size;
    } else {
      for (let index = 0; index < size; index++) items[index] = build(depth + 1);
    }
    return items;
  };
  return build(0) as Nested<ValueOf<D>>;
}

/**
 * One element, as {@link toArray} would give it. Negative indices count from the end.
 * @example get(tensor([[1, 2], [3, 4]]), [-1, 0]); // 3
 */
export function get<T extends TensorLike, D extends DType = DTypeOf<T>>(
  x: Accepted<T, D>,
  indices: Integers,
): ValueOf<NoInfer<D>> {
  const call = new Call('get').read('x', readTensor, x).read('indices', integers, indices);
  const offset = call.run(wasm.elementOffset).list(0)[0] as number;
  const { kind, elements } = call.inputs.at(0) as Held;
  return readElement(kind, elements, offset) as ValueOf<D>;
}

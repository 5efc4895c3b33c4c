/**
 * Typed arrays by what they are, not by what they claim. The built-in getters work across realms,
 * and no subclass or own property can change their answers or make them run a user's code.
 */

import type { DType, TypedArray } from '../types.js';

/** The methods of a typed array that don't depend on its element type. */
export type Elements = Uint8Array;

export interface ElementsClass {
  new (lengthOrSource: number | Elements): Elements;
  new (buffer: ArrayBufferLike, byteOffset?: number, length?: number): Elements;
}

/** What the wrapper knows of a dtype. */
export interface Kind {
  readonly dtype: DType;
  /** Its place in Rust's `DType::ALL`. */
  readonly code: number;
  readonly Class: ElementsClass;
  /** Its width is `1 << shift` bytes. */
  readonly shift: number;
}

const CLASSES = {
  bool: Uint8Array,
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  float16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
};

export const DTYPES = Object.keys(CLASSES) as DType[];

export const KINDS: readonly Kind[] = DTYPES.map((dtype, code) => {
  const Class = CLASSES[dtype];
  // Engines keep a logarithm as a float, and every index that is made from it too.
  const shift = Math.log2(Class.BYTES_PER_ELEMENT) | 0;
  return { dtype, code, Class: Class as unknown as ElementsClass, shift };
});

export const KIND = Object.fromEntries(KINDS.map((kind) => [kind.dtype, kind])) as Record<DType, Kind>;

/** One class of typed array. */
export interface ArrayType {
  readonly tag: string;
  /** The dtype that it has unless another is declared. */
  readonly kind: Kind;
  /** Whether it converts values on their way in, and so can't be copied through as it is. */
  readonly converts: boolean;
}

const ARRAY_TYPES = new Map<unknown, ArrayType>();
for (const kind of KINDS.filter(({ dtype }) => dtype !== 'bool' && dtype !== 'float16')) {
  const tag = CLASSES[kind.dtype].name;
  ARRAY_TYPES.set(tag, { tag, kind, converts: false });
}
ARRAY_TYPES.set('Uint8ClampedArray', { tag: 'Uint8ClampedArray', kind: KIND.uint8, converts: true });
ARRAY_TYPES.set('Float16Array', { tag: 'Float16Array', kind: KIND.float16, converts: true });

const prototype: Elements = Object.getPrototypeOf(Uint8Array.prototype);
/** A method as a function of its receiver. Engines inline through this, but not through `method.call`. */
const unbound = <F>(method: unknown): F => Function.prototype.call.bind(method as () => void) as F;
const getter = <T>(key: PropertyKey): ((array: unknown) => T) =>
  unbound(Object.getOwnPropertyDescriptor(prototype, key)?.get);
const tagOf = getter<string | undefined>(Symbol.toStringTag);
const keysOf = unbound<(array: TypedArray) => unknown>(prototype.keys);

export const lengthOf: (array: TypedArray) => number = getter('length');
export const bufferOf: (array: TypedArray) => ArrayBufferLike = getter('buffer');
export const byteLengthOf: (array: TypedArray) => number = getter('byteLength');
export const byteOffsetOf: (array: TypedArray) => number = getter('byteOffset');
export const copyInto: (target: Elements, source: Elements, index: number) => void = unbound(prototype.set);

/** The items of a list have one class, and this spares each of them a lookup. */
let lastType = ARRAY_TYPES.get('Float32Array') as ArrayType;

/** The class of `value`, or `undefined` if it is no typed array. */
export function arrayType(value: unknown): ArrayType | undefined {
  const tag = tagOf(value);
  if (tag === lastType.tag) return lastType;
  const type = ARRAY_TYPES.get(tag);
  if (type) lastType = type;
  return type;
}

/** Whether an array of this class can hold `kind`. */
export function holds(type: ArrayType, kind: Kind): boolean {
  return type.kind === kind || (!type.converts && type.kind.Class === kind.Class);
}

/** Whether the array's buffer was transferred away, or has shrunk from under it. */
export function isDetached(array: TypedArray): boolean {
  try {
    keysOf(array);
    return false;
  } catch {
    return true;
  }
}

/** The same memory, as the plain class of `kind`. */
export function viewAs(kind: Kind, array: TypedArray): Elements {
  return new kind.Class(bufferOf(array), byteOffsetOf(array), lengthOf(array));
}

const host = globalThis as { Buffer?: { allocUnsafeSlow?(bytes: number): Uint8Array } };

/** A new array with a buffer of its own. Where the host can skip clearing it, it may hold anything. */
export function uncleared(kind: Kind, length: number): Elements {
  const buffer = host.Buffer?.allocUnsafeSlow?.(length << kind.shift).buffer;
  // In a sandbox such as Jest's, that is another realm's, and users' checks would not know it.
  return buffer instanceof ArrayBuffer ? new kind.Class(buffer) : new kind.Class(length);
}

/** For a result whose input was a `Float16Array`, which shows that the class exists. */
export function asFloat16Array(bits: Elements): Elements {
  return new (globalThis as unknown as { Float16Array: ElementsClass }).Float16Array(bufferOf(bits));
}

/** Inputs and results as they are held while Rust works, and the checks that only JavaScript can make. */

import { Refusal, reason } from '../error.js';
import type { Tensor, TypedArray } from '../types.js';
import {
  type ArrayType,
  bufferOf,
  byteLengthOf,
  byteOffsetOf,
  type Elements,
  holds,
  isDetached,
  type Kind,
  lengthOf,
  uncleared,
  viewAs,
} from './arrays.js';

/** A user's typed array, with the class that it was found to have. */
export interface Data {
  readonly data: TypedArray;
  readonly type: ArrayType;
}

export interface Held {
  readonly kind: Kind;
  /** The user's array, or a new result once it is made. */
  data: TypedArray;
  /** Only a user's array has a type and a slot, which is where its length goes among the call's numbers. */
  readonly type: ArrayType | undefined;
  readonly slot: number;
  /** Only a new result has one. */
  readonly tensor: Tensor | undefined;
  /** Whether Rust has said that it will write all of a new result. */
  isCovered: boolean;
  /** Once it is measured: of the plain class of `kind`, so that copies are bit for bit. */
  elements: Elements;
  length: number;
  /** Asked for only once a part of it is needed, since that moves a small array off the heap. */
  buffer: ArrayBufferLike | undefined;
  /** The same memory, once a loop over blocks or over words has needed it. */
  bytes: Uint8Array | undefined;
  words: DataView | undefined;
}

/** Tensors by their number for Rust. An array of them is one. */
export interface Holder {
  at(index: number): Held | undefined;
}

/** A user's typed arrays that a call reads: its inputs, and those that it takes as lists of integers. */
export interface Sources {
  someSource(test: (data: TypedArray) => boolean): boolean;
}

export function hold(data: TypedArray, type: ArrayType | undefined, kind: Kind, slot = 0, tensor?: Tensor): Held {
  return {
    kind,
    data,
    type,
    slot,
    tensor,
    isCovered: false,
    elements: data as Elements,
    length: 0,
    buffer: undefined,
    bytes: undefined,
    words: undefined,
  };
}

/** Stands for a new result's array until it is made. */
export const UNMADE = new Uint8Array();

/** A new result. It is made when it is first written, so that one which is a single copy is never zeroed. */
export function holdNew(kind: Kind, tensor: Tensor, length: number): Held {
  const held = hold(tensor.data, undefined, kind, 0, tensor);
  held.length = length;
  return held;
}

export const isMade = (held: Held): boolean => held.elements !== UNMADE;

/** Makes a new result: as a copy of `source`, or else of zeros, unless it is covered. */
export function make(held: Held, source?: Elements): void {
  const tensor = held.tensor as Tensor;
  tensor.data = held.data = held.elements = newArray(held.kind, source ?? held.length, tensor.shape, held.isCovered);
}

/** The array for a result of this shape. */
export function newArray(kind: Kind, lengthOrSource: number | Elements, shape: number[], isCovered = false): Elements {
  try {
    if (isCovered && typeof lengthOrSource === 'number') return uncleared(kind, lengthOrSource);
    return new kind.Class(lengthOrSource);
  } catch (cause) {
    throw notAllocated(shape, cause);
  }
}

function notAllocated(shape: number[], cause: unknown): Refusal {
  const text = `a result of shape [${shape.join(', ')}] could not be allocated: ${reason(cause)}`;
  return new Refusal('TOO_LARGE', text, { shape }, { cause });
}

/** What an error calls one of `count` inputs. */
export const inputName = (index: number, count: number): string | number => (count > 1 ? index : 'the tensor');

/**
 * Finds the length, which a user's getter can change until the last argument has been read.
 * `name` is for an error: a word, or an index among several inputs.
 */
export function measure(held: Held, name: string | number): Held {
  held.length = lengthOf(held.data);
  if (held.length === 0 && isDetached(held.data)) throw detached(name);
  if (held.type?.converts) held.elements = viewAs(held.kind, held.data);
  return held;
}

function detached(name: string | number): Refusal {
  const text = `${typeof name === 'number' ? `input ${name}` : name}'s buffer is detached; it was transferred, or resized to end before the array does`;
  return new Refusal('INVALID_ARGUMENT', text);
}

export function bufferOfHeld(held: Held): ArrayBufferLike {
  held.buffer ??= bufferOf(held.data);
  return held.buffer;
}

/** Holds the `out` option, if it fits the result and shares no bytes with the sources. */
export function holdOut(out: Data, kind: Kind, shape: number[], length: number, sources: Sources): Held {
  if (!holds(out.type, kind)) {
    const text = `out is of class ${out.type.tag}, but the result is ${kind.dtype}; pass an array of class ${kind.Class.name}`;
    throw new Refusal('INVALID_DTYPE', text, { dtype: kind.dtype });
  }
  const held = measure(hold(out.data, out.type, kind), 'out');
  if (held.length !== length) {
    const text = `out has ${held.length} elements, but the result of shape [${shape.join(', ')}] has ${length}`;
    throw new Refusal('INVALID_SHAPE', text, { shape: [...shape], length: held.length });
  }
  if (length > 0 && sources.someSource((source) => overlap(source, held))) {
    throw new Refusal('INVALID_ARGUMENT', 'out overlaps an input; pass an array that shares no bytes with it');
  }
  return held;
}

function overlap(source: TypedArray, out: Held): boolean {
  if (bufferOf(source) !== bufferOfHeld(out)) return false;
  const [bytes, distance] = [byteLengthOf(source), byteOffsetOf(out.data) - byteOffsetOf(source)];
  return bytes > 0 && distance < bytes && -distance < byteLengthOf(out.data);
}

/** Inputs and results as they are held while Rust works, and the checks that only JavaScript can make. */

import { Refusal } from '../error.js';
import type { TypedArray } from '../types.js';
import {
  type ArrayType,
  bufferOf,
  byteOffsetOf,
  type Elements,
  holds,
  isDetached,
  type Kind,
  lengthOf,
  viewAs,
} from './arrays.js';

/** A user's typed array, with the class that it was found to have. */
export interface Data {
  readonly data: TypedArray;
  readonly type: ArrayType;
}

export interface Held {
  readonly kind: Kind;
  /** Of the plain class of `kind`, so that copies are bit for bit. */
  readonly elements: Elements;
  readonly length: number;
  /** The same bytes, once a loop over words has needed them. */
  words: DataView | undefined;
}

/** `name` is for an error: a word, or an index among several inputs. */
export function hold({ data, type }: Data, kind: Kind, name: string | number): Held {
  const length = lengthOf(data);
  if (length === 0 && isDetached(data)) {
    const text = `${typeof name === 'number' ? `input ${name}` : name}'s buffer is detached; it was transferred, or resized to end before the array does`;
    throw new Refusal('INVALID_ARGUMENT', text);
  }
  return { kind, elements: type.converts ? viewAs(kind, data) : (data as Elements), length, words: undefined };
}

/** Holds the `out` option, if it fits the result and shares no bytes with the inputs. */
export function holdOut(out: Data, kind: Kind, shape: number[], length: number, inputs: readonly Held[]): Held {
  if (!holds(out.type, kind)) {
    const text = `out is of class ${out.type.tag}, but the result is ${kind.dtype}; pass an array of class ${kind.Class.name}`;
    throw new Refusal('INVALID_DTYPE', text, { dtype: kind.dtype });
  }
  const held = hold(out, kind, 'out');
  if (held.length !== length) {
    const text = `out has ${held.length} elements, but the result of shape [${shape.join(', ')}] has ${length}`;
    throw new Refusal('INVALID_SHAPE', text, { shape: [...shape], length: held.length });
  }
  if (inputs.some((input) => overlap(input, held))) {
    throw new Refusal('INVALID_ARGUMENT', 'out overlaps an input; pass an array that shares no bytes with it');
  }
  return held;
}

function overlap(a: Held, b: Held): boolean {
  if (a.length === 0 || b.length === 0 || bufferOf(a.elements) !== bufferOf(b.elements)) return false;
  const distance = byteOffsetOf(b.elements) - byteOffsetOf(a.elements);
  return distance < a.length << a.kind.shift && -distance < b.length << b.kind.shift;
}

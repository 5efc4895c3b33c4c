/**
 * JavaScript values into typed arrays, and back. Only JavaScript can read its own arrays.
 *
 * A value is stored and read back. One that changed on the way goes to Rust, which has the rule:
 * it rounds the value, or says why the dtype can't hold it.
 */

import * as exports from '#bindings';
import { mismatch, Refusal, show, within } from '../error.js';
import { scalar } from '../read/values.js';
import type { Scalar } from '../types.js';
import { bufferOf, type Elements, KIND, type Kind } from './arrays.js';
import { Call } from './call.js';
import type { Held } from './held.js';
import { wasm } from './runtime.js';

export interface WriteRules {
  /** Whether a value that a float dtype would round is an error. */
  readonly exact?: boolean;
  /** The `typeof` that the dtype was inferred from, which every value must then have. */
  readonly onlyType?: string | undefined;
}

/** Fills an array that is the package's own, where it holds zeros. */
export class ElementWriter {
  readonly #isFloat: boolean;
  /** For a 64-bit integer dtype, the array as 32-bit words. */
  readonly words: Int32Array | undefined;

  constructor(
    readonly kind: Kind,
    readonly data: Elements,
    readonly rules: WriteRules,
  ) {
    this.#isFloat = kind.dtype.startsWith('float');
    if (kind.shift === 3 && !this.#isFloat) this.words = new Int32Array(bufferOf(data));
  }

  /** Writes `values[start..end]` from element `at` on. */
  write(values: ArrayLike<unknown>, start: number, end: number, at: number): void {
    const { data, kind, rules } = this;
    const words = rules.onlyType ? undefined : this.words;
    let index = start;
    try {
      if (words) {
        for (; ; index++) {
          index = copyIds(values, index, end, words, 2 * (at + index - start));
          if (index === end) break;
          this.writeOne(values[index], at + index - start);
        }
      } else if (kind === KIND.bool || kind === KIND.float16 || this.words) {
        for (; index < end; index++) this.writeOne(values[index], at++);
      } else {
        const rounds = this.#isFloat && !rules.exact;
        for (; index < end; index++, at++) {
          const value = values[index];
          if (typeof value === 'number') {
            data[at] = value;
            if (rounds || data[at] === value) continue;
          }
          this.writeOne(value, at);
        }
      }
    } catch (thrown) {
      throw within(index, thrown);
    }
  }

  writeOne(value: unknown, at: number): void {
    const { data, kind, rules } = this;
    const isScalar = typeof value === 'number' || typeof value === 'bigint' || typeof value === 'boolean';
    if (!isScalar) throw mismatch(value, 'a number', Array.isArray(value) ? 'INVALID_SHAPE' : 'INVALID_ARGUMENT');
    if (rules.onlyType && typeof value !== rules.onlyType) {
      throw mismatch(value, `a ${rules.onlyType} like the first value, unless a dtype is given`);
    }
    const number = Number(value);
    if (this.words) {
      const integer = typeof value === 'bigint' || Number.isInteger(number) ? BigInt(value) : undefined;
      const wide = data as unknown as BigInt64Array;
      wide[at] = integer ?? 0n;
      if (wide[at] !== integer) this.#encode(value, at);
    } else {
      data[at] = kind === KIND.float16 ? wasm().float16Bits(number) : kind === KIND.bool ? number & 1 : number;
      const roundedTwice = typeof value === 'bigint' && !Number.isSafeInteger(number);
      if (roundedTwice || (!this.#isFloat && data[at] !== number)) this.#encode(value, at);
      if (this.#isFloat && rules.exact) this.#checkExact(value, at);
    }
  }

  #encode(value: unknown, at: number): void {
    const call = new Call('');
    call.numbers.push(this.kind.code);
    scalar(call, value);
    new Uint8Array(bufferOf(this.data)).set(call.attempt(exports.encodeElement).list(0), at << this.kind.shift);
  }

  #checkExact(value: Scalar, at: number): void {
    const held = readElement(this.kind, this.data, at) as number;
    // Between a number and a bigint, these compare exact values. NaN passes, and is held as it is.
    if (!(held < (value as number) || held > (value as number))) return;
    const text = `is ${show(value)}, which ${this.kind.dtype} can't hold exactly`;
    throw new Refusal('INVALID_ARGUMENT', text, { value, dtype: this.kind.dtype });
  }
}

/** Writes the sequences that are not of a batch's dtype, where Rust's `PadBatch::conversions` says. */
export function writeSequences(batch: Held, sequences: readonly ArrayLike<unknown>[], places: readonly number[]): void {
  const writer = new ElementWriter(batch.kind, batch.elements, { exact: true });
  const [rows = 0, rowLength = 0] = places;
  const words = rows === 1 ? writer.words : undefined;
  for (let index = 0; index < sequences.length; index++) {
    if (words) index = copyIdLists(sequences, index, places, words);
    const sequence = sequences[index];
    if (!sequence) return;
    const [skip = 0, at = 0, count = 0, pitch = 0] = places.slice(2 + 4 * index, 6 + 4 * index);
    try {
      for (let row = 0, start = skip; row < rows; row++, start += pitch) {
        writer.write(sequence, start, start + count, at + row * rowLength);
      }
    } catch (thrown) {
      throw within(index, Array.isArray(sequence) ? thrown : within('data', thrown));
    }
  }
}

/** {@link copyIds} for each sequence from `first` on. Returns the index of the first that has another value. */
function copyIdLists(
  sequences: readonly ArrayLike<unknown>[],
  first: number,
  places: readonly number[],
  words: Int32Array,
): number {
  for (let index = first, at = 2 + 4 * first; index < sequences.length; index++, at += 4) {
    const start = places[at] as number;
    const end = start + (places[at + 2] as number);
    if (copyIds(sequences[index] as ArrayLike<unknown>, start, end, words, 2 * (places[at + 1] as number)) < end)
      return index;
  }
  return sequences.length;
}

/** A token id is its own low word, so it needs no bigint. Returns the index of the first value that is none. */
function copyIds(values: ArrayLike<unknown>, start: number, end: number, words: Int32Array, word: number): number {
  for (let index = start; index < end; index++, word += 2) {
    const value = values[index];
    if (typeof value !== 'number' || (value & 0x7fffffff) !== value) return index;
    words[word] = value;
  }
  return end;
}

/** One element, as users see it. `data` is of the plain class of `kind`. */
export function readElement(kind: Kind, data: Elements, at: number): Scalar {
  const element = data[at] as number;
  return kind === KIND.bool ? element !== 0 : kind === KIND.float16 ? wasm().float16Value(element) : element;
}

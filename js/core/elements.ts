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
  /** For an integer dtype of 32 or 64 bits, the array as 32-bit words. */
  readonly words: Int32Array | undefined;
  /** The words in one of its elements. */
  readonly step: number;

  constructor(
    readonly kind: Kind,
    readonly data: Elements,
    readonly rules: WriteRules,
  ) {
    this.#isFloat = kind.dtype.startsWith('float');
    this.step = kind.shift - 1;
    if (kind.shift >= 2 && !this.#isFloat) {
      this.words = this.step === 1 ? (data as unknown as Int32Array) : new Int32Array(bufferOf(data));
    }
  }

  /** Writes `values[start..end]` from element `at` on. */
  write(values: ArrayLike<unknown>, start: number, end: number, at: number): void {
    const { data, kind, rules, words, step } = this;
    const takesNumbers = !rules.onlyType || rules.onlyType === 'number';
    const [isWide, isBits] = [words && step === 2, kind === KIND.bool || kind === KIND.float16];
    const rounds = this.#isFloat && !rules.exact;
    const offset = at - start;
    let index = start;
    try {
      // Each quick loop stops at a value that needs a closer look.
      for (; index < end; index++) {
        if (words && takesNumbers) index = copyIds(values, index, end, words, step * (offset + index), step);
        if (isWide) index = copyBigInts(values, index, end, data as unknown as BigInt64Array, offset);
        else if (!isBits) index = copyNumbers(values, index, end, data, offset, rounds);
        if (index < end) this.writeOne(values[index], offset + index);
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
    if (kind.shift === 3 && !this.#isFloat) {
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

/** A token id is its own low word, so it needs no bigint. Returns the index of the first value that is none. */
export function copyIds(
  values: ArrayLike<unknown>,
  start: number,
  end: number,
  words: Int32Array,
  word: number,
  step: number,
): number {
  // Firefox would check the type of each argument for each id.
  const [last, stride] = [end | 0, step | 0];
  let index = start | 0;
  for (let at = word | 0; index < last; index++, at = (at + stride) | 0) {
    const value = values[index];
    if (typeof value !== 'number') break;
    const id = value & 0x7fffffff;
    if (id !== value) break;
    words[at] = id;
  }
  return index;
}

function copyBigInts(
  values: ArrayLike<unknown>,
  start: number,
  end: number,
  data: BigInt64Array,
  offset: number,
): number {
  for (let index = start; index < end; index++) {
    const value = values[index];
    if (typeof value !== 'bigint') return index;
    data[offset + index] = value;
    if (data[offset + index] !== value) return index;
  }
  return end;
}

function copyNumbers(
  values: ArrayLike<unknown>,
  start: number,
  end: number,
  data: Elements,
  offset: number,
  rounds: boolean,
): number {
  for (let index = start; index < end; index++) {
    const value = values[index];
    if (typeof value !== 'number') return index;
    data[offset + index] = value;
    if (!rounds && data[offset + index] !== value) return index;
  }
  return end;
}

/** One element, as users see it. `data` is of the plain class of `kind`. */
export function readElement(kind: Kind, data: Elements, at: number): Scalar {
  const element = data[at] as number;
  return kind === KIND.bool ? element !== 0 : kind === KIND.float16 ? wasm().float16Value(element) : element;
}

/** Readers of numbers, words and options. They check types; Rust checks values. */

import { DTYPES, KINDS, type Kind } from '../core/arrays.js';
import { Call, type Reader } from '../core/call.js';
import type { Numbers } from '../core/numbers.js';
import { type ErrorCode, mismatch, Refusal, show, within } from '../error.js';

/** The most entries in a list that goes in or comes out. Engines' arrays end soon after. */
export const MAX_LIST = 2 ** 26;

/** The most tensors in a list. */
export const MAX_TENSORS = 2 ** 22;
/** The most entries that are read of a list with about one for each axis. Rust refuses far fewer. */
export const MAX_SHORT_LIST = 1024;

/** How an absent value crosses. */
export const ABSENT = Number.NaN;

export function toInteger(value: unknown): number {
  return Number.isInteger(value) ? (value as number) : fromBigInt(value);
}

function fromBigInt(value: unknown): number {
  if (typeof value !== 'bigint') throw mismatch(value, 'an integer');
  // Past 2^53 this rounds, but such an integer is only ever clamped or refused.
  return Math.max(-Number.MAX_VALUE, Math.min(Number(value), Number.MAX_VALUE));
}

export const integer: Reader = (call, value) => {
  call.numbers.push(toInteger(value));
};

export const finite: Reader = (call, value) => {
  if (!Number.isFinite(value)) throw mismatch(value, 'a finite number');
  call.numbers.push(value as number);
};

export const flag: Reader = (call, value) => {
  if (typeof value !== 'boolean') throw mismatch(value, 'true or false');
  call.numbers.push(value ? 1 : 0);
};

export const text: Reader = (call, value) => {
  if (typeof value !== 'string') throw mismatch(value, "text such as '1:, ::-1'; stridedSlice takes lists of bounds");
  call.addText(value);
};

/** A number, or a bigint as its high and low words, so that all 64 bits arrive. */
export const scalar: Reader = (call, value) => {
  if (typeof value === 'bigint' && value >= -(2n ** 63n) && value < 2n ** 64n) {
    call.numbers.push(Number(value >> 32n));
    call.numbers.push(Number(BigInt.asUintN(32, value)));
  } else if (typeof value === 'number' || typeof value === 'boolean' || typeof value === 'bigint') {
    // Just under -2^63, a bigint would round to a number that int64 holds.
    const nudge = typeof value === 'bigint' && Number(value) === -(2 ** 63) ? 2048 : 0;
    call.numbers.push(ABSENT);
    call.numbers.push(Number(value) - nudge);
  } else {
    throw mismatch(value, 'a number, a bigint or a boolean');
  }
};

/** One of some words, as its place among them. Rust lists its choices in the same order. */
export function choice(words: readonly string[]): Reader {
  return (call, value) => call.numbers.push(placeAmong(words, value));
}

function placeAmong(words: readonly string[], value: unknown, code?: ErrorCode): number {
  const index = words.indexOf(value as string);
  if (index < 0) throw mismatch(value, `one of ${words.map(show).join(', ')}`, code);
  return index;
}

export const toKind = (value: unknown): Kind => KINDS[placeAmong(DTYPES, value, 'INVALID_DTYPE')] as Kind;

export const dtype: Reader = (call, value) => call.numbers.push(toKind(value).code);

export function optional(reader: Reader): Reader {
  return (call, value) => {
    if (value === undefined || value === null) call.numbers.push(ABSENT);
    else reader(call, value);
  };
}

/** As {@link optional}, for a value whose own numbers may start with an absent one. */
export function flagged(reader: Reader): Reader {
  return (call, value) => {
    const given = value !== undefined && value !== null;
    call.numbers.push(given ? 1 : 0);
    if (given) reader(call, value);
  };
}

export function or(fallback: unknown, reader: Reader): Reader {
  return (call, value) => reader(call, value === undefined ? fallback : value);
}

/** The length of an array, read once. */
export function checkedLength(list: ArrayLike<unknown>, max: number = MAX_SHORT_LIST): number {
  const { length } = list;
  if (Number.isInteger(length) && length >= 0 && length <= max) return length;
  throw badLength(length, max);
}

function badLength(length: number, max: number): Refusal {
  if (!Number.isInteger(length) || length < 0) return within('length', mismatch(length, 'a count'));
  const most = max > MAX_SHORT_LIST ? max : 'about one for each axis';
  return new Refusal('TOO_LARGE', `has ${length} entries; the most is ${most}`, { length });
}

/** Appends the length of what must be an array, and returns it. */
export function pushLength(numbers: Numbers, value: unknown, expected: string, max?: number): number {
  if (!Array.isArray(value)) throw mismatch(value, expected);
  const length = checkedLength(value, max);
  numbers.push(length);
  return length;
}

/** An array of anything. `reader` is also given each item's index. */
export function listOf(
  expected: string,
  reader: (call: Call, item: unknown, index: number) => void,
  max?: number,
): Reader {
  return (call, value) => {
    const length = pushLength(call.numbers, value, expected, max);
    let index = 0;
    try {
      for (; index < length; index++) reader(call, (value as unknown[])[index], index);
    } catch (thrown) {
      throw within(index, thrown);
    }
  };
}

/** An object with only these properties, which are read in this order. */
export function record(table: Record<string, Reader>): Reader {
  const names = Object.keys(table);
  const readers = Object.values(table);
  return (call, value) => {
    if (!isPlain(value)) throw mismatch(value, `an object with some of ${names.join(', ')}`);
    for (const name in value) {
      if (!names.includes(name)) throw unknownName(name, names);
    }
    let index = 0;
    try {
      for (; index < names.length; index++) (readers[index] as Reader)(call, value[names[index] as string]);
    } catch (thrown) {
      throw within(names[index] as string, thrown);
    }
  };
}

/** A {@link record} that may be left out. */
export function options(table: Record<string, Reader>): Reader {
  const read = record(table);
  let defaults: Float64Array | undefined;
  return (call, value) => {
    if (value !== undefined && value !== null) return read(call, value);
    defaults ??= numbersOf(read, {});
    const start = call.numbers.extend(defaults.length);
    const { block } = call.numbers;
    for (let index = 0; index < defaults.length; index++) block[start + index] = defaults[index] as number;
  };
}

function numbersOf(reader: Reader, value: unknown): Float64Array {
  const { block, length } = new Call('').read('', reader, value).numbers;
  return block.slice(0, length);
}

/** Whether its properties are what it holds: an array, a `Map` or a promise would pass for empty. */
function isPlain(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !(Symbol.iterator in value) && !('then' in value);
}

function unknownName(name: string, names: readonly string[]): Refusal {
  const bare = (word: string): string => word.replace(/[\s_-]/g, '').toLowerCase();
  const meant = names.find((known) => bare(known) === bare(name));
  const hint = meant ? `did you mean ${meant}?` : `the known ones are ${names.join(', ')}`;
  return new Refusal('INVALID_ARGUMENT', `has an unknown option ${show(name)}; ${hint}`, { option: name });
}

/** Reads one property or entry, and names it if that fails. */
export function property<T>(name: string | number, read: (value: unknown) => T, value: unknown): T {
  try {
    return read(value);
  } catch (thrown) {
    throw within(name, thrown);
  }
}

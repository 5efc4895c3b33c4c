/**
 * Repeats tiny calls without planning them again. The second time that Rust sees the same arguments,
 * it also gives a table of where each element comes from; see `src/bindings/replay.rs`.
 */

import type { Tensor } from '../types.js';
import { copyInto, type Elements, KIND } from './arrays.js';
import { type Arguments, Crossing, type Entry, type Input } from './crossing.js';
import { hold, holdOut } from './held.js';
import { type Heap, heap, isCurrent, replay } from './runtime.js';

interface Table {
  readonly words: Int32Array;
  /** Where the words and the input go, in elements of each. */
  readonly wordsAt: number;
  readonly inputAt: number;
  /** Where Rust leaves the result, for as long as `memory` is the current view. */
  readonly result: Elements;
  readonly memory: Heap;
  readonly shape: number[];
}

interface Seen {
  readonly entry: Entry;
  readonly numbers: readonly number[];
  readonly text: string | undefined;
  table: Table | undefined;
}

/** A call has one slot, by its hash, and takes it from any other. It holds no tensor's data. */
const SLOTS = 64;
const seenCalls = new Array<Seen | undefined>(SLOTS).fill(undefined);

function slotOf(numbers: readonly number[], text = ''): number {
  let hash = 0;
  for (let index = 0; index < numbers.length; index++)
    hash = (Math.imul(hash, 31) + ((numbers[index] as number) | 0)) | 0;
  for (let index = 0; index < Math.min(text.length, 32); index++)
    hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return (Math.imul(hash, 0x9e3779b1) >>> 16) % SLOTS;
}

function sameNumbers(a: readonly number[], b: readonly number[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) {
    if (!Object.is(a[index], b[index])) return false;
  }
  return true;
}

/** Runs an export that has one input and one result. */
export function runRepeatable(entry: Entry, args: Arguments): Tensor {
  const { numbers, out } = args;
  const input = args.inputs?.[0] as Input;
  const { kind } = input;
  const held = hold(input, kind, 'the tensor');
  numbers[input.slot] = held.length;
  const text = args.texts?.[0];
  const slot = slotOf(numbers, text);
  const seen = seenCalls[slot];
  // A `Float16Array` gives a result of another class than its bits would.
  const repeated =
    seen?.entry === entry &&
    seen.text === text &&
    sameNumbers(seen.numbers, numbers) &&
    input.type.kind !== KIND.float16;
  const table = repeated ? seen.table : undefined;

  if (table && isCurrent(table.memory)) {
    const { memory, result, shape } = table;
    memory.integers.set(table.words, table.wordsAt);
    copyInto(memory.elements[kind.code] as Elements, held.elements, table.inputAt);
    replay(result.length, 1 << kind.shift);
    if (out) copyInto(holdOut(out, kind, shape, result.length, [held, ...(args.typedLists ?? [])]).elements, result, 0);
    return { dtype: kind.dtype, shape: shape.slice(), data: out ? (out.data as Elements) : new kind.Class(result) };
  }

  const crossing = new Crossing(args, repeated).enter(entry);
  const tensor = crossing.result();
  if (!repeated) {
    seenCalls[slot] = { entry, numbers, text, table: undefined };
  } else if (crossing.replies.length > 0) {
    const [[wordsAt = 0, inputAt = 0, resultAt = 0], words] = [crossing.list(0), crossing.list(1)];
    const memory = heap();
    seen.table = {
      words: new Int32Array(words),
      wordsAt: wordsAt >> 2,
      inputAt: inputAt >> kind.shift,
      result: new kind.Class(memory.buffer, resultAt, words.length - 2),
      memory,
      shape: tensor.shape.slice(),
    };
  }
  return tensor;
}

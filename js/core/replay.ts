/**
 * Repeats tiny calls without planning them again. The second time that Rust sees the same arguments,
 * it keeps a table of where each element comes from; see `src/bindings/replay.rs`.
 */

import type { Tensor } from '../types.js';
import { copyInto, type Elements, KIND } from './arrays.js';
import { type Arguments, Crossing, type Entry } from './crossing.js';
import { type Held, holdOut } from './held.js';
import type { Numbers } from './numbers.js';
import { type Heap, heap, isCurrent, replay } from './runtime.js';

interface Table {
  /** Where the input goes, in its elements. */
  readonly inputAt: number;
  /** Where Rust leaves the result, for as long as `memory` is the current view. */
  readonly result: Elements;
  readonly length: number;
  readonly memory: Heap;
  readonly shape: number[];
}

/** The last call that had a slot. It holds no tensor's data. */
interface Seen {
  entry: Entry | undefined;
  /** The bits of its numbers. */
  readonly bits: number[];
  count: number;
  text: string | undefined;
  table: Table | undefined;
}

/** A call has one of `1 << SLOT_BITS` slots, by its hash, and takes it from any other. */
const SLOT_BITS = 6;
const seenCalls: Seen[] = Array.from({ length: 1 << SLOT_BITS }, () => ({
  entry: undefined,
  bits: [],
  count: 0,
  text: undefined,
  table: undefined,
}));

function slotOf({ bits, length }: Numbers, text = ''): number {
  let hash = 0;
  // A small integer is all in the top of its high word.
  for (let at = 2 * length - 1; at > 0; at -= 2) hash = ((hash << 5) - hash + ((bits[at] as number) >> 10)) | 0;
  for (let at = Math.min(text.length, 32) - 1; at >= 0; at--) hash = ((hash << 5) - hash + text.charCodeAt(at)) | 0;
  return Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS);
}

function hasNumbers(seen: Seen, { bits, length }: Numbers): boolean {
  const known = seen.bits;
  if (seen.count !== length) return false;
  let at = 2 * length - 1;
  while (at >= 0 && known[at] === bits[at]) at--;
  return at < 0;
}

/** Runs an export that has one input and one result. */
export function runRepeatable(entry: Entry, args: Arguments): Tensor {
  const { numbers, out } = args;
  const input = args.inputs[0] as Held;
  const { kind } = input;
  const text = args.texts?.[0];
  const slot = slotOf(numbers, text);
  const seen = seenCalls[slot] as Seen;
  // A `Float16Array` gives a result of another class than its bits would.
  if (seen.entry !== entry || seen.text !== text || !hasNumbers(seen, numbers) || input.type.kind === KIND.float16) {
    return runAndNote(entry, args, seen);
  }
  const { table } = seen;
  if (!table || !isCurrent(table.memory)) return runAndKeep(entry, args, seen, slot);

  const { result, shape } = table;
  copyInto(table.memory.elements[kind.code] as Elements, input.elements, table.inputAt);
  replay(slot);
  if (out) copyInto(holdOut(out, kind, shape, table.length, args).elements, result, 0);
  return { dtype: kind.dtype, shape: shape.slice(), data: out ? (out.data as Elements) : new kind.Class(result) };
}

function runAndNote(entry: Entry, args: Arguments, seen: Seen): Tensor {
  const result = new Crossing(args).enter(entry).result();
  const { bits, length } = args.numbers;
  seen.table = undefined;
  for (let at = 0; at < 2 * length; at++) seen.bits[at] = bits[at] as number;
  seen.count = length;
  seen.text = args.texts?.[0];
  seen.entry = entry;
  return result;
}

function runAndKeep(entry: Entry, args: Arguments, seen: Seen, slot: number): Tensor {
  const crossing = new Crossing(args, slot).enter(entry);
  const result = crossing.result();
  if (crossing.replies.length === 0) return result;
  const [inputAt = 0, resultAt = 0] = crossing.list(0);
  const { kind, length } = crossing.heldResults[0] as Held;
  const memory = heap();
  seen.table = {
    inputAt: inputAt >> kind.shift,
    result: new kind.Class(memory.buffer, resultAt, length),
    length,
    memory,
    shape: result.shape.slice(),
  };
  return result;
}

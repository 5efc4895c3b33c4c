/**
 * Repeats calls without planning them again. The second time that the same arguments come, their
 * plan is kept if it is one of two simple kinds: a few transfers straight from the input to the result,
 * or a table in Rust of where each element of a tiny result comes from (`src/bindings/replay.rs`).
 */

import type { Tensor } from '../types.js';
import { copyInto, type Elements, KIND } from './arrays.js';
import { carryAll } from './carry.js';
import { type Arguments, Crossing, type Entry } from './crossing.js';
import { type Held, holdNew, holdOut, isMade, make, newArray, UNMADE } from './held.js';
import type { Numbers } from './numbers.js';
import { type Heap, heap, isCurrent, replay } from './runtime.js';

interface Plan {
  readonly shape: number[];
  readonly length: number;
  /** The plan holds for as long as these are the current views. */
  readonly memory: Heap;
  readonly transfers: Int32Array | undefined;
  /** For a table: where the input goes, in its elements, and where Rust leaves the result. */
  readonly inputAt: number;
  readonly result: Elements | undefined;
}

/** The last call that had a slot. It holds no tensor's data. */
interface Seen {
  entry: Entry | undefined;
  /** The bits of its numbers. */
  readonly bits: number[];
  count: number;
  text: string | undefined;
  /** Transfers into a new array skip its zeros. */
  hasOut: boolean;
  plan: Plan | undefined;
}

/** A call has one of `1 << SLOT_BITS` slots, by its hash, and takes it from any other. Rust has a table for each. */
const SLOT_BITS = 6;
const seenCalls: Seen[] = Array.from({ length: 1 << SLOT_BITS }, () => ({
  entry: undefined,
  bits: [],
  count: 0,
  text: undefined,
  hasOut: false,
  plan: undefined,
}));

function slotOf({ bits, length }: Numbers, text = '', hasOut = false): number {
  let hash = hasOut ? 1 : 0;
  // A small integer is all in the top of its high word.
  for (let at = 2 * length - 1; at > 0; at -= 2) hash = ((hash << 5) - hash + ((bits[at] as number) >> 10)) | 0;
  for (let at = Math.min(text.length, 32) - 1; at >= 0; at--) hash = ((hash << 5) - hash + text.charCodeAt(at)) | 0;
  return Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS);
}

function isSame(seen: Seen, entry: Entry, { numbers, texts, out }: Arguments): boolean {
  if (seen.entry !== entry || seen.count !== numbers.length) return false;
  const known = seen.bits;
  const { bits } = numbers;
  let at = 2 * seen.count - 1;
  while (at >= 0 && known[at] === bits[at]) at--;
  return at < 0 && seen.text === texts?.[0] && seen.hasOut === (out !== undefined);
}

/** Runs an export that has one input and one result. */
export function runRepeatable(entry: Entry, args: Arguments): Tensor {
  const { out, inputs } = args;
  const input = inputs.at(0) as Held;
  const { kind } = input;
  const slot = slotOf(args.numbers, args.texts?.[0], out !== undefined);
  const seen = seenCalls[slot] as Seen;
  // A `Float16Array` gives a result of another class than its bits would.
  if (!isSame(seen, entry, args) || input.type?.kind === KIND.float16) return runAndNote(entry, args, seen);
  const { plan } = seen;
  if (!plan || !isCurrent(plan.memory)) return runAndKeep(entry, args, seen, slot);

  const { length, memory, transfers, result } = plan;
  if (!transfers && !result) return new Crossing(args).enter(entry).result();
  const shape = plan.shape.slice();
  const given = out && holdOut(out, kind, shape, length, args);
  const tensor: Tensor = { dtype: kind.dtype, shape, data: given ? (given.data as Elements) : UNMADE };
  if (transfers) {
    const held = given ?? holdNew(kind, tensor, length);
    carryAll(memory, 0, transfers, 0, transfers.length, inputs, [held]);
    if (!isMade(held)) make(held);
  } else {
    copyInto(memory.elements[kind.code] as Elements, input.elements, plan.inputAt);
    replay(slot);
    if (given) copyInto(given.elements, result as Elements, 0);
    else tensor.data = newArray(kind, result as Elements, shape);
  }
  return tensor;
}

function runAndNote(entry: Entry, args: Arguments, seen: Seen): Tensor {
  const result = new Crossing(args).enter(entry).result();
  const { bits, length } = args.numbers;
  for (let at = 0; at < 2 * length; at++) seen.bits[at] = bits[at] as number;
  seen.count = length;
  seen.entry = entry;
  seen.text = args.texts?.[0];
  seen.hasOut = args.out !== undefined;
  seen.plan = undefined;
  return result;
}

function runAndKeep(entry: Entry, args: Arguments, seen: Seen, slot: number): Tensor {
  const memory = heap();
  const crossing = new Crossing(args, slot).enter(entry);
  // Memory that has grown has other views, and an instance that was replaced has lost the table.
  if (!isCurrent(memory)) return crossing.result();
  const { kind, length } = crossing.results.at(0);
  const [inputAt = 0, resultAt] = crossing.list(0) ?? [];
  seen.plan = {
    shape: crossing.result().shape.slice(),
    length,
    memory,
    transfers: crossing.directTransfers(),
    inputAt: inputAt >> kind.shift,
    result: resultAt === undefined ? undefined : new kind.Class(memory.buffer, resultAt, length),
  };
  return crossing.result();
}

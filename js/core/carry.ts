/** Copies bytes between tensors and wasm memory, as Rust directs. It decides nothing. */

import { byteOffsetOf, copyInto, type Elements, KIND, type Kind } from './arrays.js';
import { bufferOfHeld, type Held, type Holder, isMade, make } from './held.js';
import type { Heap } from './runtime.js';

/** The 32-bit fields in Rust's `Transfer`. */
export const TRANSFER_FIELDS = 12;

/**
 * Firefox copies `set(subarray())` without making the view, three times as fast as from a new one.
 * V8 takes a fifth longer that way. Only Firefox has this class.
 */
const IS_FIREFOX = 'InternalError' in globalThis;

/** Whether each of the transfers goes from one tensor to another, and so needs no kernel. */
export function skipsWindow(queue: Int32Array): boolean {
  return queue.every((field, at) => field !== 0 || at % TRANSFER_FIELDS > 1);
}

/** Carries out the transfers in `queue[start..end]`. The window starts at the address `window`. */
export function carryAll(
  memory: Heap,
  window: number,
  queue: Int32Array,
  start: number,
  end: number,
  inputs: Holder,
  results: Holder,
): void {
  for (let at = start; at < end; at += TRANSFER_FIELDS) {
    // Inputs count up from 1, and results down from -1. 0 is the window.
    const from = queue[at] as number;
    const to = queue[at + 1] as number;
    const source = from === 0 ? undefined : from > 0 ? inputs.at(from - 1) : results.at(-1 - from);
    const target = to === 0 ? undefined : results.at(-1 - to);
    const src = (queue[at + 2] as number) + (source ? 0 : window);
    const dst = (queue[at + 3] as number) + (target ? 0 : window);
    const run = queue[at + 4] as number;
    const { kind } = (source ?? target) as Held;
    // An echo of a result that is still all zeros changes nothing.
    if (source && !isMade(source)) continue;
    const block = queue[at + 6] === 1 && queue[at + 9] === 1 ? viewOf(memory, source, kind, src, run) : undefined;
    if (target && !isMade(target)) {
      const isAll = block !== undefined && run >> kind.shift === target.length;
      make(target, isAll ? block : undefined);
      if (isAll) continue;
    }
    if (block) copyInto(target ? target.elements : (memory.elements[kind.code] as Elements), block, dst >> kind.shift);
    else if (queue[at + 5] === 0)
      copyBlocks(bytesOf(memory, source), bytesOf(memory, target), src, dst, run, queue, at + 6);
    else copyWords(wordsOf(memory, source), wordsOf(memory, target), src, dst, run, queue, at + 6);
  }
}

function bytesOf(memory: Heap, held: Held | undefined): Uint8Array {
  if (!held) return memory.elements[KIND.uint8.code] as Uint8Array;
  held.bytes ??= new Uint8Array(bufferOfHeld(held), byteOffsetOf(held.data), held.length << held.kind.shift);
  return held.bytes;
}

function wordsOf(memory: Heap, held: Held | undefined): DataView {
  if (!held) return memory.words;
  held.words ??= new DataView(bufferOfHeld(held), byteOffsetOf(held.data), held.length << held.kind.shift);
  return held.words;
}

/** Some bytes of a tensor, or of wasm memory. */
export function viewOf(memory: Heap, held: Held | undefined, kind: Kind, start: number, bytes: number): Elements {
  const length = bytes >> kind.shift;
  if (!held) return new kind.Class(memory.buffer, start, length);
  // A whole tensor needs no view, and a small one has no buffer until it is asked for.
  if (held.length === length) return held.elements;
  return new kind.Class(bufferOfHeld(held), byteOffsetOf(held.data) + start, length);
}

/**
 * Block copies at each index of the two loops that `fields` has from `at` on: a count and two
 * strides in bytes, for the inner and then for the outer.
 */
function copyBlocks(
  source: Uint8Array,
  target: Uint8Array,
  src: number,
  dst: number,
  run: number,
  fields: Int32Array,
  at: number,
): void {
  const { buffer, byteOffset } = source;
  const count = fields[at] as number;
  const srcStride = fields[at + 1] as number;
  const dstStride = fields[at + 2] as number;
  for (let rows = fields[at + 3] as number; rows > 0; rows--) {
    let block: Uint8Array | undefined;
    for (let index = 0, from = src, to = dst; index < count; index++, from += srcStride, to += dstStride) {
      if (IS_FIREFOX) {
        target.set(source.subarray(from, from + run), to);
      } else {
        if (!block || srcStride !== 0) block = new Uint8Array(buffer, byteOffset + from, run);
        target.set(block, to);
      }
    }
    src += fields[at + 4] as number;
    dst += fields[at + 5] as number;
  }
}

/** As {@link copyBlocks}, for short runs, in integer words, which keep every NaN's bits. */
function copyWords(
  source: DataView,
  target: DataView,
  src: number,
  dst: number,
  run: number,
  fields: Int32Array,
  at: number,
): void {
  const count = fields[at] as number;
  const srcStride = fields[at + 1] as number;
  const dstStride = fields[at + 2] as number;
  for (let rows = fields[at + 3] as number; rows > 0; rows--) {
    let from = src | 0;
    let to = dst | 0;
    if (run === 4) {
      for (let left = count; left > 0; left--, from = (from + srcStride) | 0, to = (to + dstStride) | 0) {
        target.setInt32(to, source.getInt32(from, true), true);
      }
    } else if (run === 8) {
      for (let left = count; left > 0; left--, from = (from + srcStride) | 0, to = (to + dstStride) | 0) {
        target.setInt32(to, source.getInt32(from, true), true);
        target.setInt32(to + 4, source.getInt32(from + 4, true), true);
      }
    } else {
      for (let left = count; left > 0; left--, from = (from + srcStride) | 0, to = (to + dstStride) | 0) {
        let done = 0;
        for (; done + 4 <= run; done += 4) target.setInt32(to + done, source.getInt32(from + done, true), true);
        if (run & 2) target.setInt16(to + done, source.getInt16(from + done, true), true);
        if (run & 1) target.setInt8(to + run - 1, source.getInt8(from + run - 1));
      }
    }
    src += fields[at + 4] as number;
    dst += fields[at + 5] as number;
  }
}

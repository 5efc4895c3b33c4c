/** Copies bytes between tensors and wasm memory, as Rust directs. It decides nothing. */

import { byteOffsetOf, copyInto, type Elements, type Kind } from './arrays.js';
import { bufferOfHeld, type Held, isMade, make } from './held.js';
import type { Heap } from './runtime.js';

/** The 32-bit fields in Rust's `Transfer`. */
export const TRANSFER_FIELDS = 12;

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
  inputs: readonly (Held | undefined)[],
  results: readonly Held[],
): void {
  for (let at = start; at < end; at += TRANSFER_FIELDS) {
    // Inputs count up from 1, and results down from -1. 0 is the window.
    const from = queue[at] as number;
    const to = queue[at + 1] as number;
    const source = from === 0 ? undefined : from > 0 ? inputs[from - 1] : results[-1 - from];
    const target = to === 0 ? undefined : results[-1 - to];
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
    else carryRuns(memory, source, target, src, dst, run, queue, at + 5);
  }
}

function wordsOf(held: Held): DataView {
  held.words ??= new DataView(bufferOfHeld(held), byteOffsetOf(held.data), held.length << held.kind.shift);
  return held.words;
}

/** Some bytes of a tensor, or of wasm memory. */
function viewOf(memory: Heap, held: Held | undefined, kind: Kind, start: number, bytes: number): Elements {
  const length = bytes >> kind.shift;
  if (!held) return new kind.Class(memory.buffer, start, length);
  // A whole tensor needs no view, and a small one has no buffer until it is asked for.
  if (held.length === length) return held.elements;
  return new kind.Class(bufferOfHeld(held), byteOffsetOf(held.data) + start, length);
}

/** Copies a run of bytes at each index of the two loops that `fields` has from `at` on. An absent end is wasm memory. */
function carryRuns(
  memory: Heap,
  from: Held | undefined,
  to: Held | undefined,
  src: number,
  dst: number,
  run: number,
  fields: Int32Array,
  at: number,
): void {
  /** 0 for a block copy of each run, or else the size of word to loop over. */
  const word = fields[at] as number;
  const innerCount = fields[at + 1] as number;
  const innerSrc = fields[at + 2] as number;
  const innerDst = fields[at + 3] as number;
  const outerCount = fields[at + 4] as number;
  const outerSrc = fields[at + 5] as number;
  const outerDst = fields[at + 6] as number;
  if (word !== 0) {
    const source = from ? wordsOf(from) : memory.words;
    const target = to ? wordsOf(to) : memory.words;
    const loop = word === 4 ? (run === 4 ? copyWords : copyWordRuns) : word === 2 ? copyHalfRuns : copyByteRuns;
    for (let outer = 0; outer < outerCount; outer++) {
      loop(source, target, src + outer * outerSrc, dst + outer * outerDst, run, innerCount, innerSrc, innerDst);
    }
    return;
  }
  const { Class, shift, code } = ((from ?? to) as Held).kind;
  const target = to ? to.elements : (memory.elements[code] as Elements);
  const length = run >> shift;
  const buffer = from ? bufferOfHeld(from) : memory.buffer;
  const base = from ? byteOffsetOf(from.data) + src : src;
  for (let outer = 0; outer < outerCount; outer++) {
    let block: Elements | undefined;
    for (let inner = 0; inner < innerCount; inner++) {
      if (!block || innerSrc !== 0) block = new Class(buffer, base + outer * outerSrc + inner * innerSrc, length);
      copyInto(target, block, (dst + outer * outerDst + inner * innerDst) >> shift);
    }
  }
}

type Loop = (
  source: DataView,
  target: DataView,
  src: number,
  dst: number,
  run: number,
  count: number,
  srcStride: number,
  dstStride: number,
) => void;

// Integer words keep every NaN's bits. Each size has its own function, so each compiles to one loop.

const copyWords: Loop = (source, target, src, dst, _run, count, srcStride, dstStride) => {
  for (let left = count; left > 0; left--, src = (src + srcStride) | 0, dst = (dst + dstStride) | 0) {
    target.setInt32(dst, source.getInt32(src, true), true);
  }
};

const copyWordRuns: Loop = (source, target, src, dst, run, count, srcStride, dstStride) => {
  for (let left = count; left > 0; left--, src = (src + srcStride) | 0, dst = (dst + dstStride) | 0) {
    for (let at = 0; at < run; at += 4) target.setInt32(dst + at, source.getInt32(src + at, true), true);
  }
};

const copyHalfRuns: Loop = (source, target, src, dst, run, count, srcStride, dstStride) => {
  for (let left = count; left > 0; left--, src = (src + srcStride) | 0, dst = (dst + dstStride) | 0) {
    for (let at = 0; at < run; at += 2) target.setInt16(dst + at, source.getInt16(src + at, true), true);
  }
};

const copyByteRuns: Loop = (source, target, src, dst, run, count, srcStride, dstStride) => {
  for (let left = count; left > 0; left--, src = (src + srcStride) | 0, dst = (dst + dstStride) | 0) {
    for (let at = 0; at < run; at++) target.setInt8(dst + at, source.getInt8(src + at));
  }
};

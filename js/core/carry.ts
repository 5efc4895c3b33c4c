/** Copies bytes between tensors and wasm memory, as Rust directs. It decides nothing. */

import { bufferOf, byteOffsetOf, copyInto, type Elements, type Kind } from './arrays.js';
import { heap } from './runtime.js';

/** An input or a result, for the length of one call. */
export class Held {
  #words: DataView | undefined;

  constructor(
    readonly kind: Kind,
    /** Of the plain class of `kind`, so that copies are bit for bit. */
    readonly elements: Elements,
    readonly length: number,
  ) {}

  get words(): DataView {
    this.#words ??= new DataView(bufferOf(this.elements), byteOffsetOf(this.elements), this.length << this.kind.shift);
    return this.#words;
  }
}

/**
 * Copies `run` bytes at each index of two loops. An absent end is wasm memory. Offsets and strides
 * are in bytes. `word` is 0 for a block copy of each run, or else the size of word to loop over.
 */
export function carry(
  from: Held | undefined,
  to: Held | undefined,
  src: number,
  dst: number,
  run: number,
  word: number,
  innerCount: number,
  innerSrc: number,
  innerDst: number,
  outerCount: number,
  outerSrc: number,
  outerDst: number,
): void {
  const memory = heap();
  if (word !== 0) {
    const source = from ? from.words : memory.words;
    const target = to ? to.words : memory.words;
    const loop = word === 4 ? (run === 4 ? copyWords : copyWordRuns) : word === 2 ? copyHalfRuns : copyByteRuns;
    for (let outer = 0; outer < outerCount; outer++) {
      loop(source, target, src + outer * outerSrc, dst + outer * outerDst, run, innerCount, innerSrc, innerDst);
    }
    return;
  }
  const { Class, shift, code } = ((from ?? to) as Held).kind;
  const target = to ? to.elements : (memory.elements[code] as Elements);
  const length = run >> shift;
  // A whole tensor needs no view, and a small one has no buffer until it is asked for.
  const whole = from?.length === length ? from.elements : undefined;
  const buffer = from && !whole ? bufferOf(from.elements) : memory.buffer;
  const base = from && !whole ? byteOffsetOf(from.elements) + src : src;
  for (let outer = 0; outer < outerCount; outer++) {
    for (let inner = 0; inner < innerCount; inner++) {
      const block = whole ?? new Class(buffer, base + outer * outerSrc + inner * innerSrc, length);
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

/** Copies between a list's tensors and the one buffer that has them all, as Rust directs. */

import type { Tensor } from '../types.js';
import { byteOffsetOf, copyInto, type Elements, KIND } from './arrays.js';
import { viewOf } from './carry.js';
import { bufferOfHeld, type Held, type Holder, isMade, make } from './held.js';
import { InputList } from './inputs.js';
import type { Results } from './results.js';
import type { Heap } from './runtime.js';

/** The 32-bit fields in Rust's `Piece`. */
const PIECE_FIELDS = 4;

/**
 * Copies the `count` pieces from word `start` of wasm memory on, out of `items` and into `joined`.
 * Without that, they go to the window.
 */
export function joinPieces(
  memory: Heap,
  window: number,
  start: number,
  count: number,
  items: Holder,
  joined: Held | undefined,
): void {
  const pieces = memory.integers;
  const { kind } = joined ?? (items.at(pieces[start] as number) as Held);
  if (joined && !isMade(joined)) make(joined);
  const target = joined ? joined.elements : (memory.elements[kind.code] as Elements);
  const base = joined ? 0 : window;
  const list = items instanceof InputList ? items : undefined;
  const { shift } = kind;
  for (let at = start, end = start + count * PIECE_FIELDS; at < end; at += PIECE_FIELDS) {
    const index = pieces[at] as number;
    const run = pieces[at + 3] as number;
    const piece =
      list?.whole(index, run >> shift) ?? viewOf(memory, items.at(index), kind, pieces[at + 1] as number, run);
    copyInto(target, piece, (base + (pieces[at + 2] as number)) >> shift);
  }
}

/** The reverse of {@link joinPieces}. */
export function splitPieces(
  memory: Heap,
  window: number,
  start: number,
  count: number,
  items: Results,
  joined: Held | undefined,
): void {
  const pieces = memory.integers;
  const kind = KIND[(items.tensors[0] as Tensor).dtype];
  const { Class, shift } = kind;
  const buffer = joined ? bufferOfHeld(joined) : memory.buffer;
  const base = joined ? byteOffsetOf(joined.data) : window;
  for (let at = start, end = start + count * PIECE_FIELDS; at < end; at += PIECE_FIELDS) {
    const index = pieces[at] as number;
    const length = (pieces[at + 3] as number) >> shift;
    const piece = new Class(buffer, base + (pieces[at + 2] as number), length);
    if (items.makeWhole(index, kind, piece, length)) continue;
    const item = items.at(index);
    if (!isMade(item)) make(item);
    copyInto(item.elements, piece, (pieces[at + 1] as number) >> shift);
  }
}

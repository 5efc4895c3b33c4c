/** Converts token lists, and tensors of another dtype, into a batch that Rust has padded. */

import { within } from '../error.js';
import { copyIds, ElementWriter } from './elements.js';
import type { Held } from './held.js';

/** `places` says where each sequence goes; see `PadBatch::conversions`. */
export function writeSequences(batch: Held, sequences: readonly ArrayLike<unknown>[], places: readonly number[]): void {
  const writer = new ElementWriter(batch.kind, batch.elements, { exact: true });
  const [rows = 0, rowLength = 0] = places;
  const words = rows === 1 ? writer.words : undefined;
  for (let index = 0; index < sequences.length; index++) {
    if (words) index = copyIdLists(sequences, index, places, words, writer.step);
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
  step: number,
): number {
  for (let index = first, at = 2 + 4 * first; index < sequences.length; index++, at += 4) {
    const start = places[at] as number;
    const end = start + (places[at + 2] as number);
    if (
      copyIds(sequences[index] as ArrayLike<unknown>, start, end, words, step * (places[at + 1] as number), step) < end
    )
      return index;
  }
  return sequences.length;
}

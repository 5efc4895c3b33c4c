// The carry: a tensor's trip through wasm memory, which is the limit for work done there.

import { bytesOf } from '../tests/support/dtypes.js';

export const WINDOW_BYTES = 128 << 10;
/** The window, and after it room for a kernel to write as much again. */
export const memory = new WebAssembly.Memory({ initial: 5 });
const window = new Uint8Array(memory.buffer);

/**
 * The input through the window and new results out of it. A `kernel` is given the bytes in each
 * piece of a result, and returns where it has put them.
 */
export function carry(input, results, kernel = () => 0) {
  const source = bytesOf(input);
  const total = results.reduce((sum, { byteLength }) => sum + byteLength, 0);
  return () => {
    let [read, written] = [0, 0];
    return results.map(({ byteLength }) => {
      const out = new Uint8Array(byteLength);
      for (let at = 0; at < byteLength; at += WINDOW_BYTES) {
        const length = Math.min(WINDOW_BYTES, byteLength - at);
        written += length;
        const end = Math.floor((source.length * written) / total);
        for (; read < end; read = Math.min(end, read + WINDOW_BYTES)) {
          window.set(source.subarray(read, Math.min(end, read + WINDOW_BYTES)));
        }
        const start = kernel(length);
        out.set(window.subarray(start, start + length), at);
      }
      return out;
    });
  };
}

// The carry: a tensor's trip through wasm memory, which is the limit for work done there.

import { bytesOf } from '../tests/support/dtypes.js';

const WINDOW_BYTES = 128 << 10;
const window = new Uint8Array(new WebAssembly.Memory({ initial: 2 }).buffer);

/** The input through the window, and new results out of it. */
export function carry(input, results) {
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
        out.set(window.subarray(0, length), at);
      }
      return out;
    });
  };
}

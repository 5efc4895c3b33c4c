/** The module inside the bundle, so that there is no file to serve or to lose. See `scripts/inline-wasm.mjs`. */

import { byteOfCode, lastPrefix, length, text } from '#wasm-text';

export function compile(): WebAssembly.Module {
  // This loop mostly runs before it is optimised, when locals are faster than imports.
  const [codes, table, count, last] = [text, byteOfCode, length, lastPrefix];
  const bytes = new Uint8Array(count);
  for (let index = 0, at = 0; index < count; index++) {
    const code = codes.charCodeAt(at++);
    bytes[index] = table[code > last ? code : 128 * code + codes.charCodeAt(at++)] as number;
  }
  return new WebAssembly.Module(bytes);
}

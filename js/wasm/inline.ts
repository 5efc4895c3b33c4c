/** The module inside the bundle, so that there is no file to serve or to lose. See `scripts/inline-wasm.mjs`. */

import { byteOfCode, text } from '#wasm-text';

export function compile(): WebAssembly.Module {
  // This loop mostly runs before it is optimised, when locals are faster than imports.
  const [codes, table, length] = [text, byteOfCode, text.length];
  const bytes = new Uint8Array(length);
  for (let index = 0; index < length; index++) bytes[index] = table[codes.charCodeAt(index)] as number;
  return new WebAssembly.Module(bytes);
}

/** The module inside the bundle, so that there is no file to serve or to lose. See `scripts/inline-wasm.mjs`. */

import { byteOfCode, text } from '#wasm-text';

export function compile(): WebAssembly.Module {
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = byteOfCode[text.charCodeAt(index)] as number;
  return new WebAssembly.Module(bytes);
}

/**
 * The module inside the bundle, so that there is no file to serve or to lose. It is one character
 * for each byte: base64 would hide its repeats from gzip, and add a fifth to the download.
 */

import text from '#wasm-text';

export function compile(): WebAssembly.Module {
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = text.charCodeAt(index);
  return new WebAssembly.Module(bytes);
}

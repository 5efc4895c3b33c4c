/** The module inside the bundle, so that there is no file to serve or to lose. See `scripts/inline-wasm.mjs`. */

import { decoder, text } from '#wasm-text';

interface Decoder {
  readonly memory: WebAssembly.Memory;
  /** Turns the text at the start of the memory into the module, and returns its length. */
  decode(): number;
}

export function compile(): WebAssembly.Module {
  const instance = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(decoder)));
  const { memory, decode } = instance.exports as unknown as Decoder;
  const bytes = new Uint8Array(memory.buffer);
  new TextEncoder().encodeInto(text, bytes);
  return new WebAssembly.Module(bytes.subarray(0, decode()));
}

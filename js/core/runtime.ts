/** The one WebAssembly instance: started on first use, and replaced when it can't be trusted. */

import * as exports from '#bindings';
import { compile } from '#wasm';
import { Refusal, reason } from '../error.js';
import { type Elements, KINDS } from './arrays.js';

export type Exports = typeof exports;

/** Only a batch of about a million sequences grows memory past this. It is given back afterwards. */
const MAX_IDLE_BYTES = 16 << 20;

/** A function that returns `i32x4.splat(0)`. */
const SIMD_PROBE = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 17, 11,
];

/** Views of the whole of wasm memory. */
export class Heap {
  readonly buffer: ArrayBuffer;
  readonly words: DataView;
  readonly numbers: Float64Array;
  readonly integers: Int32Array;
  /** By dtype code. */
  readonly elements: readonly Elements[];

  constructor(memory: WebAssembly.Memory) {
    const { buffer } = memory;
    this.buffer = buffer;
    this.words = new DataView(buffer);
    this.numbers = new Float64Array(buffer);
    this.integers = new Int32Array(buffer);
    this.elements = KINDS.map((kind) => new kind.Class(buffer));
  }
}

let memory: WebAssembly.Memory | undefined;
let views: Heap | undefined;
let healthy = false;

export function heap(): Heap {
  // Growing the memory empties every view of it.
  if (views === undefined || views.numbers.length === 0) views = new Heap(memory as WebAssembly.Memory);
  return views;
}

/** Whether these are still the views of an instance that can be entered. */
export const isCurrent = (known: Heap): boolean => healthy && known === views;

/** The exports, ready to call. */
export function wasm(): Exports {
  if (!healthy) start();
  return exports;
}

/** Runs an export. One that was cut short, by a stack overflow say, has left its state half changed. */
export function enter<T>(run: (argument: T) => void, argument: T): void {
  if (!healthy) start();
  healthy = false;
  run(argument);
  healthy = heap().numbers.length <= MAX_IDLE_BYTES / 8;
  if (!healthy) start();
}

/** As {@link enter}, for the one export that allocates nothing and calls nothing. */
export function replay(slot: number): void {
  healthy = false;
  exports.replay(slot);
  healthy = true;
}

function start(): void {
  try {
    if (memory) exports.__wbg_reset_state();
    // Once there is an instance, this only returns its exports.
    memory = exports.initSync({ module: memory ? new Uint8Array() : compile() }).memory;
  } catch (cause) {
    throw new Refusal('UNSUPPORTED_RUNTIME', diagnose(cause), {}, { cause });
  }
  views = undefined;
  healthy = true;
}

function diagnose(cause: unknown): string {
  if (typeof WebAssembly === 'undefined') return 'this runtime has no WebAssembly, or has it turned off';
  if (!WebAssembly.validate(new Uint8Array(SIMD_PROBE))) {
    return 'this runtime has no WebAssembly SIMD; it needs Chrome 115, Firefox 115, Safari 16.4 or Node 18, on a processor with SSE4.1 or NEON';
  }
  if (cause instanceof RangeError) return `WebAssembly could not start: ${reason(cause)}`;
  return `WebAssembly may not be compiled here; a content security policy must allow 'wasm-unsafe-eval' in script-src (${reason(cause)})`;
}

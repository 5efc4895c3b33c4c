/** The tensors that one call returns. */

import type { Tensor } from '../types.js';
import { arrayType, asFloat16Array, type Elements, KIND, type Kind } from './arrays.js';
import { type Held, type Holder, holdNew, make, newArray, type Sources, UNMADE } from './held.js';

/** A larger result is made at once, so that a lack of memory is known before any work is done. */
const MAX_DEFERRED_BYTES = 16 << 20;

/** As in a list of inputs, a result is held only if it is carried in parts. */
export class Results implements Holder {
  tensors: Tensor[] = [];
  private lengths: number[] = [];
  private held: Held[] = [];

  addNew(kind: Kind, shape: number[], length: number): void {
    this.setNew(this.tensors.length, kind, shape, length);
  }

  /** Adds one for each of the 64-bit integers from `words[start]` on: `shape` with that many steps, of `row` elements. */
  addSequences(kind: Kind, shape: number[], row: number, words: Int32Array, start: number, count: number): void {
    this.tensors = new Array(count);
    this.lengths = new Array(count);
    const [, second = 0, ...rest] = shape;
    for (let index = 0, at = start; index < count; index++, at += 2) {
      const [low, high] = [words[at] as number, words[at + 1] as number];
      const steps = high === 0 && low >= 0 ? low : high * 2 ** 32 + (low >>> 0);
      // A literal is made in a fraction of the time of a copy.
      const own = shape.length === 1 ? [steps] : shape.length === 2 ? [steps, second] : [steps, second, ...rest];
      this.setNew(index, kind, own, steps * row);
    }
  }

  private setNew(index: number, kind: Kind, shape: number[], length: number): void {
    this.tensors[index] = { dtype: kind.dtype, shape, data: UNMADE };
    this.lengths[index] = length;
    if (length << kind.shift > MAX_DEFERRED_BYTES) make(this.at(index));
  }

  /** A call that takes `out` has no other result. */
  addOut(out: Held, shape: number[]): void {
    this.tensors.push({ dtype: out.kind.dtype, shape, data: out.data as Elements });
    this.held = [out];
  }

  at(index: number): Held {
    const tensor = this.tensors[index] as Tensor;
    if (this.held.length === 0) this.held = new Array(this.tensors.length);
    this.held[index] ??= holdNew(KIND[tensor.dtype], tensor, this.lengths[index] as number);
    return this.held[index];
  }

  /** Makes a result as a copy of `source`, and says so, if that is all of it. */
  makeWhole(index: number, kind: Kind, source: Elements, length: number): boolean {
    const tensor = this.tensors[index] as Tensor;
    const isWhole = length === this.lengths[index] && tensor.data === UNMADE;
    if (isWhole) tensor.data = newArray(kind, source, tensor.shape);
    return isWhole;
  }

  /** Makes those that nothing was carried to. A float16 one is a `Float16Array` if an input was. */
  finish(sources: Sources): void {
    let hadFloat16Array: boolean | undefined;
    for (let index = 0; index < this.tensors.length; index++) {
      const tensor = this.tensors[index] as Tensor;
      if (tensor.data === UNMADE) make(this.at(index));
      if (tensor.dtype !== 'float16') continue;
      hadFloat16Array ??= sources.someSource((data) => arrayType(data)?.kind === KIND.float16);
      if (hadFloat16Array) tensor.data = asFloat16Array(tensor.data as Elements);
    }
  }
}

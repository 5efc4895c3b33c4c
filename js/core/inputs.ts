/** A list of tensors as a call's inputs. */

import type { TypedArray } from '../types.js';
import { type ArrayType, arrayType, type Elements, lengthOf } from './arrays.js';
import { type Held, type Holder, hold, inputName, measure } from './held.js';
import type { Numbers } from './numbers.js';

/**
 * Holding a short item costs more than copying it, so one is held only when something asks for it.
 * The list keeps its lengths among the call's numbers, and so lasts no longer than they do.
 */
export class InputList implements Holder {
  /** Each item's typed array, or its list of token ids, which is no input. */
  readonly arrays: ArrayLike<unknown>[];
  /** Where each typed array's length goes among the call's numbers. */
  private readonly slots: number[];
  private held: Held[] | undefined = undefined;
  private converts = false;

  constructor(
    private readonly numbers: Numbers,
    readonly length: number,
  ) {
    this.arrays = new Array(length);
    this.slots = new Array(length);
  }

  /** For the tensor whose numbers were the last to be appended. */
  setTensor(index: number, data: TypedArray): void {
    this.arrays[index] = data;
    this.slots[index] = this.numbers.length - 1;
    this.converts ||= (arrayType(data) as ArrayType).converts;
  }

  /** As `measure`, for each typed array. */
  measure(): void {
    const { arrays, slots } = this;
    const { block } = this.numbers;
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index];
      // Holding an empty one finds out whether it is detached.
      if (slot !== undefined) block[slot] = lengthOf(arrays[index] as TypedArray) || this.at(index).length;
    }
  }

  /** An item's array, if it has this many elements and can be copied as it is. */
  whole(index: number, length: number): Elements | undefined {
    const isWhole = this.numbers.block[this.slots[index] as number] === length;
    return isWhole && !this.converts ? (this.arrays[index] as Elements) : undefined;
  }

  /** Only a typed array is asked for: Rust carries no token list. */
  at(index: number): Held {
    this.held ??= new Array(this.length);
    const data = this.arrays[index] as TypedArray;
    const type = arrayType(data) as ArrayType;
    // A declared dtype has the same class, which is all that a copy needs.
    this.held[index] ??= measure(hold(data, type, type.kind), inputName(index, this.length));
    return this.held[index];
  }

  someArray(test: (data: TypedArray) => boolean): boolean {
    return this.slots.some((_, index) => test(this.arrays[index] as TypedArray));
  }
}

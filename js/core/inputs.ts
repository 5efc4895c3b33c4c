/** A list of tensors as a call's inputs. */

import type { TypedArray } from '../types.js';
import { type ArrayType, arrayType, type Elements, lengthOf } from './arrays.js';
import { type Held, type Holder, hold, measure } from './held.js';

/** Holding a short item costs more than copying it, so one is held only if it is carried in parts. */
export class InputList implements Holder {
  /** Each item's typed array, or its list of token ids, which is no input. */
  readonly arrays: ArrayLike<unknown>[];
  /** Where each typed array's length goes among the call's numbers. */
  private readonly slots: number[];
  private held: Held[] | undefined = undefined;
  private converts = false;
  private numbers: Float64Array | undefined = undefined;

  constructor(readonly length: number) {
    this.arrays = new Array(length);
    this.slots = new Array(length);
  }

  setTensor(index: number, data: TypedArray, slot: number): void {
    this.arrays[index] = data;
    this.slots[index] = slot;
    this.converts ||= (arrayType(data) as ArrayType).converts;
  }

  /** As `measure`, for each typed array. */
  measureInto(numbers: Float64Array): void {
    const { arrays, slots } = this;
    this.numbers = numbers;
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index];
      // Holding an empty one finds out whether it is detached.
      if (slot !== undefined) numbers[slot] = lengthOf(arrays[index] as TypedArray) || (this.at(index) as Held).length;
    }
  }

  /** An item's array, if it has this many elements and can be copied as it is. */
  whole(index: number, length: number): Elements | undefined {
    const isWhole = this.numbers?.[this.slots[index] as number] === length;
    return isWhole && !this.converts ? (this.arrays[index] as Elements) : undefined;
  }

  at(index: number): Held | undefined {
    if (this.slots[index] === undefined) return undefined;
    this.held ??= new Array(this.length);
    const data = this.arrays[index] as TypedArray;
    const type = arrayType(data) as ArrayType;
    // A declared dtype has the same class, which is all that a copy needs.
    this.held[index] ??= measure(hold(data, type, type.kind), this.length > 1 ? index : 'the tensor');
    return this.held[index];
  }

  some(test: (input: Held | undefined) => boolean): boolean {
    return this.slots.some((_, index) => test(this.at(index)));
  }
}

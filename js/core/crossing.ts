/** One trip into wasm: what Rust may ask for on the way, and what it leaves. `src/bindings/caller.rs` is the other side. */

import { type ErrorCode, type ErrorDetails, Refusal } from '../error.js';
import type { DType, Tensor } from '../types.js';
import { KINDS, type Kind } from './arrays.js';
import { carryAll, skipsWindow, TRANSFER_FIELDS } from './carry.js';
import { type Data, type Holder, holdOut, type Sources } from './held.js';
import { type Numbers, toList } from './numbers.js';
import { joinPieces, splitPieces } from './pieces.js';
import { Results } from './results.js';
import { enter, heap } from './runtime.js';

/** A call's arguments, with nothing of the user's left in them but typed arrays, which have been measured. */
export interface Arguments extends Sources {
  readonly numbers: Numbers;
  readonly inputs: Holder;
  readonly texts: readonly string[] | undefined;
  readonly out: Data | undefined;
}

/** An export of the wasm module. */
export type Entry = (caller: Crossing) => void;

export class Crossing {
  /** The tensors that Rust asked for. */
  readonly results = new Results();
  /** Whatever else it gave back, in order. */
  readonly replies: unknown[] = [];

  private numbersRead = 0;
  private textsRead = 0;
  private carries = 0;
  private firstTransfers: Int32Array | undefined = undefined;
  private refusal: Refusal | undefined = undefined;

  /** `slot` is where Rust may keep a table for a call that has been seen before. */
  constructor(
    private readonly args: Arguments,
    private readonly slot = -1,
  ) {}

  enter(entry: Entry): this {
    enter(entry, this);
    if (this.refusal) throw this.refusal;
    if (!this.args.out) this.results.finish(this.args);
    return this;
  }

  /** The first result. */
  result<D extends DType>(): Tensor<D> {
    return this.results.tensors[0] as Tensor<D>;
  }

  /** A list of numbers that Rust gave back. */
  list(index: number): number[] {
    return this.replies[index] as number[];
  }

  /** For a call with a slot: its transfers, if they were few and did all the work. */
  directTransfers(): Int32Array | undefined {
    const transfers = this.carries === 1 ? this.firstTransfers : undefined;
    return transfers && skipsWindow(transfers) ? transfers : undefined;
  }

  // Rust calls the rest.

  tableSlot(): number {
    return this.slot;
  }

  nextNumbers(address: number, capacity: number): number {
    const target = heap().numbers;
    const { block, length } = this.args.numbers;
    const start = this.numbersRead;
    const count = Math.min(capacity, length - start);
    // A view costs more to make than a few numbers cost to copy.
    if (count > 64) target.set(block.subarray(start, start + count), address >> 3);
    else for (let index = 0; index < count; index++) target[(address >> 3) + index] = block[start + index] as number;
    this.numbersRead += count;
    return count;
  }

  nextText(): string {
    return this.args.texts?.[this.textsRead++] ?? '';
  }

  allocate(dtype: number, length: number, address: number, rank: number): number {
    const { out } = this.args;
    const kind = KINDS[dtype] as Kind;
    const shape = toList(heap().numbers, address >> 3, rank);
    try {
      if (out) this.results.addOut(holdOut(out, kind, shape, length, this.args), shape);
      else this.results.addNew(kind, shape, length);
      return out ? 0 : 1;
    } catch (thrown) {
      this.keepRefusal(thrown);
      return -1;
    }
  }

  allocateList(dtype: number, row: number, address: number, rank: number, lengths: number, count: number): boolean {
    const { numbers, integers } = heap();
    const shape = toList(numbers, address >> 3, rank);
    try {
      this.results.addSequences(KINDS[dtype] as Kind, shape, row, integers, lengths >> 2, count);
      return true;
    } catch (thrown) {
      this.keepRefusal(thrown);
      return false;
    }
  }

  /** Rust is about to write every byte of this new result. */
  skipClearing(index: number): void {
    this.results.at(index).isCovered = true;
  }

  replyNumbers(address: number, count: number): void {
    this.replies.push(toList(heap().numbers, address >> 3, count));
  }

  replyIntegers(address: number, count: number): void {
    const { integers } = heap();
    const list = new Array<number>(count);
    for (let index = 0; index < count; index++) list[index] = integers[(address >> 2) + index] as number;
    this.replies.push(list);
  }

  /** A list from pairs: an entry, and the index up to which it repeats. */
  replyRepeats(address: number, length: number): void {
    const { integers } = heap();
    const list = new Array<number>(length);
    for (let index = 0, at = address >> 2; index < length; at += 2) {
      const entry = integers[at] as number;
      for (const end = integers[at + 1] as number; index < end; index++) list[index] = entry;
    }
    this.replies.push(list);
  }

  replyValue(value: unknown): void {
    this.replies.push(value);
  }

  carry(window: number, address: number, count: number): void {
    const memory = heap();
    const start = address >> 2;
    const end = start + count * TRANSFER_FIELDS;
    try {
      if (!this.refusal) carryAll(memory, window, memory.integers, start, end, this.args.inputs, this.results);
    } catch (thrown) {
      this.keepRefusal(thrown);
    }
    if (this.slot >= 0 && this.carries++ === 0) this.firstTransfers = memory.integers.slice(start, end);
  }

  /** `buffer` is 0 for the window, or else the pieces join in the first result, or split from the first input. */
  carryPieces(window: number, joins: boolean, buffer: number, address: number, count: number): void {
    const { inputs } = this.args;
    const { results } = this;
    this.carries++;
    try {
      if (this.refusal) return;
      if (joins) joinPieces(heap(), window, address >> 2, count, inputs, buffer ? results.at(0) : undefined);
      else splitPieces(heap(), window, address >> 2, count, results, buffer ? inputs.at(0) : undefined);
    } catch (thrown) {
      this.keepRefusal(thrown);
    }
  }

  refuse(code: ErrorCode, message: string, details: ErrorDetails): void {
    this.refusal = new Refusal(
      code,
      details.item === undefined ? message.trimStart() : `in item ${details.item}, ${message}`,
      details,
    );
  }

  /** It is thrown on return, since an exception that unwinds wasm costs the instance. */
  private keepRefusal(thrown: unknown): void {
    if (!(thrown instanceof Refusal)) throw thrown;
    this.refusal = thrown;
  }
}

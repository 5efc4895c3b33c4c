/** One trip into wasm: what Rust may ask for on the way, and what it leaves. `src/bindings/caller.rs` is the other side. */

import { type ErrorCode, type ErrorDetails, Refusal, reason } from '../error.js';
import type { DType, Tensor } from '../types.js';
import { asFloat16Array, type Elements, KIND, KINDS, type Kind } from './arrays.js';
import { carry } from './carry.js';
import { type Data, type Held, hold, holdOut } from './held.js';
import { enter, heap } from './runtime.js';

export interface Input extends Data {
  readonly kind: Kind;
  /** Where its length goes among the numbers. */
  readonly slot: number;
  /** Its number for Rust. Lists of token ids have numbers too, but are not inputs. */
  readonly index: number;
}

/** Entries that Rust reads just before `numbers[at]`. */
export interface LongList {
  readonly at: number;
  readonly entries: Float64Array;
}

/** A call's arguments, with nothing of the user's left in them but typed arrays. */
export interface Arguments {
  /** As `src/bindings/args.rs` reads them. */
  readonly numbers: number[];
  readonly texts: readonly string[] | undefined;
  readonly lists: readonly LongList[] | undefined;
  readonly inputs: readonly Input[] | undefined;
  /** Typed arrays that were read as lists of integers. `out` may not overlap them either. */
  readonly typedLists: readonly Held[] | undefined;
  readonly out: Data | undefined;
}

/** An export of the wasm module. */
export type Entry = (caller: Crossing) => void;

/** The 32-bit fields in Rust's `Transfer`. */
const TRANSFER_FIELDS = 12;

export class Crossing {
  readonly inputs: Held[] = [];
  /** The tensors that Rust asked for. */
  readonly results: Tensor[] = [];
  /** Whatever else it gave back, in order. */
  readonly replies: unknown[] = [];

  private readonly heldResults: Held[] = [];
  private numbersRead = 0;
  private listsRead = 0;
  private entriesRead = 0;
  private entriesReplied = 0;
  private textsRead = 0;
  private refusal: Refusal | undefined = undefined;

  constructor(
    private readonly args: Arguments,
    private readonly repeated: boolean,
  ) {}

  enter(entry: Entry): this {
    const { inputs = [] } = this.args;
    for (const input of inputs) {
      const held = hold(input, input.kind, inputs.length > 1 ? input.index : 'the tensor');
      this.inputs[input.index] = held;
      this.args.numbers[input.slot] = held.length;
    }
    enter(entry, this);
    if (this.refusal) throw this.refusal;
    return this;
  }

  /** The first result. */
  result<D extends DType>(): Tensor<D> {
    return this.results[0] as Tensor<D>;
  }

  /** A list of numbers that Rust gave back. */
  list(index: number): number[] {
    return this.replies[index] as number[];
  }

  // Rust calls the rest.

  isRepeat(): boolean {
    return this.repeated;
  }

  nextNumbers(address: number, capacity: number): number {
    const block = heap().numbers;
    const { numbers, lists } = this.args;
    const list = lists?.[this.listsRead];
    const start = this.numbersRead;
    if (list?.at === start) {
      const entries = list.entries.subarray(this.entriesRead, this.entriesRead + capacity);
      block.set(entries, address >> 3);
      this.entriesRead = (this.entriesRead + entries.length) % list.entries.length;
      if (this.entriesRead === 0) this.listsRead++;
      return entries.length;
    }
    const count = Math.min(capacity, (list?.at ?? numbers.length) - start);
    for (let index = 0; index < count; index++) block[(address >> 3) + index] = numbers[start + index] as number;
    this.numbersRead += count;
    return count;
  }

  nextText(): string {
    return this.args.texts?.[this.textsRead++] ?? '';
  }

  allocate(code: number, address: number, rank: number, length: number): number {
    const { out, inputs } = this.args;
    const kind = KINDS[code] as Kind;
    const shape = readNumbers(address, rank, new Array<number>(rank), 0);
    try {
      const held = out
        ? holdOut(out, kind, shape, length, [...this.inputs, ...(this.args.typedLists ?? [])])
        : { kind, elements: new kind.Class(length), length, words: undefined };
      const wrap = kind === KIND.float16 && inputs?.some(({ type }) => type.kind === kind);
      const data = out ? out.data : wrap ? asFloat16Array(held.elements) : held.elements;
      this.heldResults.push(held);
      this.results.push({ dtype: kind.dtype, shape, data: data as Elements });
      return out ? 0 : 1;
    } catch (cause) {
      const text = `a result of shape [${shape.join(', ')}] could not be allocated: ${reason(cause)}`;
      this.refusal = cause instanceof Refusal ? cause : new Refusal('TOO_LARGE', text, { shape }, { cause });
      return -1;
    }
  }

  replyList(length: number): void {
    this.replies.push(new Array<number>(length));
    this.entriesReplied = 0;
  }

  replyNumbers(address: number, count: number): void {
    readNumbers(address, count, this.list(this.replies.length - 1), this.entriesReplied);
    this.entriesReplied += count;
  }

  replyValue(value: unknown): void {
    this.replies.push(value);
  }

  carry(window: number, address: number, count: number): void {
    const memory = heap();
    const queue = memory.integers;
    for (let at = address >> 2, left = count; left > 0; left--, at += TRANSFER_FIELDS) {
      carry(memory, window, this.buffer(queue[at] as number), this.buffer(queue[at + 1] as number), queue, at + 2);
    }
  }

  refuse(code: ErrorCode, message: string, details: ErrorDetails): void {
    this.refusal = new Refusal(
      code,
      details.item === undefined ? message.trimStart() : `in item ${details.item}, ${message}`,
      details,
    );
  }

  /** Inputs count up from 1, and results down from -1. 0 is wasm memory. */
  private buffer(number: number): Held | undefined {
    return number === 0 ? undefined : number > 0 ? this.inputs[number - 1] : this.heldResults[-1 - number];
  }
}

function readNumbers(address: number, count: number, list: number[], start: number): number[] {
  const block = heap().numbers;
  for (let index = 0; index < count; index++) {
    const number = block[(address >> 3) + index] as number;
    // Stored as a small integer, it keeps the array in the form that engines read fastest.
    if ((number | 0) === number) list[start + index] = number | 0;
    else list[start + index] = number;
  }
  return list;
}

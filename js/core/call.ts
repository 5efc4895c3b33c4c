/**
 * One call of a public function: the only place where the wrapper crosses into wasm.
 *
 * First the readers copy everything out of the user's objects. Only then does `run` look at the
 * arrays and enter wasm, so no getter can change them, or call back in, while Rust is at work.
 */

import { type ErrorCode, type ErrorDetails, Refusal, reason, within } from '../error.js';
import type { DType, Tensor, TypedArray } from '../types.js';
import {
  type ArrayType,
  bufferOf,
  byteOffsetOf,
  type Elements,
  type ElementsClass,
  holds,
  isDetached,
  KIND,
  KINDS,
  type Kind,
  lengthOf,
  viewAs,
} from './arrays.js';
import { carry, Held } from './carry.js';
import { enter, heap } from './runtime.js';

/** Checks the type of one argument, and appends it to the call's numbers. */
export type Reader = (call: Call, value: unknown) => void;

/** A user's typed array, with the class that it was found to have. */
export interface Data {
  readonly data: TypedArray;
  readonly type: ArrayType;
}

interface Input extends Data {
  readonly kind: Kind;
  /** Where its length goes among the numbers. */
  readonly slot: number;
  /** Its number for Rust. Lists of token ids have numbers too, but are not held. */
  readonly index: number;
}

export class Call {
  /** The arguments, as `src/bindings/args.rs` reads them. */
  readonly numbers: number[] = [];
  texts: string[] | undefined;
  out: Data | undefined;
  /** The tensors that Rust asked for. */
  readonly results: Tensor[] = [];
  /** Whatever else it gave back, in order. */
  readonly replies: unknown[] = [];

  readonly #inputs: Input[] = [];
  readonly #heldInputs: Held[] = [];
  readonly #heldResults: Held[] = [];
  #numbersRead = 0;
  #textsRead = 0;
  #float16Arrays = false;
  #refusal: Refusal | undefined;

  constructor(readonly name: string) {}

  /** Reads one of the function's arguments. */
  read(argument: string, reader: Reader, value: unknown): this {
    try {
      reader(this, value);
    } catch (thrown) {
      throw within(argument, thrown).toError(this.name);
    }
    return this;
  }

  /** Appends the length of a tensor's data, which is not known for sure until `run`. */
  addInput({ data, type }: Data, kind: Kind, index: number = this.#inputs.length): void {
    this.#inputs.push({ data, type, kind, slot: this.numbers.length, index });
    this.numbers.push(0);
  }

  /** Calls an export with the arguments read so far. */
  run(entry: (call: Call) => void): this {
    try {
      return this.attempt(entry);
    } catch (thrown) {
      throw thrown instanceof Refusal ? thrown.toError(this.name) : thrown;
    }
  }

  /** As `run`, for a step of a reader, which will add its path to a refusal. */
  attempt(entry: (call: Call) => void): this {
    for (const input of this.#inputs) {
      const held = this.#hold(input, input.kind, 'the tensor');
      this.#heldInputs[input.index] = held;
      this.numbers[input.slot] = held.length;
    }
    enter(entry, this);
    if (this.#refusal) throw this.#refusal;
    return this;
  }

  /** The first input, as it was given. */
  input(): Data & { readonly kind: Kind } {
    return this.#inputs[0] as Input;
  }

  /** The first input, as Rust saw it. */
  held(): Held {
    return this.#heldInputs[0] as Held;
  }

  /** The first result. */
  result<D extends DType>(): Tensor<D> {
    return this.results[0] as Tensor<D>;
  }

  /** A list of numbers that Rust gave back. */
  list(index: number): number[] {
    return this.replies[index] as number[];
  }

  #hold({ data, type }: Data, kind: Kind, name: string): Held {
    const length = lengthOf(data);
    if (length === 0 && isDetached(data)) {
      const text = `${name}'s buffer is detached; it was transferred, or resized to end before the array does`;
      throw new Refusal('INVALID_ARGUMENT', text);
    }
    if (!type.converts) return new Held(kind, data as Elements, length);
    this.#float16Arrays ||= kind === KIND.float16;
    return new Held(kind, viewAs(kind, data), length);
  }

  #takeOut(out: Data, kind: Kind, shape: number[], length: number): Held {
    if (!holds(out.type, kind)) {
      const text = `out is of class ${out.type.tag}, but the result is ${kind.dtype}; pass a ${kind.Class.name}`;
      throw new Refusal('INVALID_DTYPE', text, { dtype: kind.dtype });
    }
    const held = this.#hold(out, kind, 'out');
    if (held.length !== length) {
      const text = `out has ${held.length} elements, but the result of shape [${shape.join(', ')}] has ${length}`;
      throw new Refusal('INVALID_SHAPE', text, { shape, length: held.length });
    }
    if (this.#heldInputs.some((input) => overlap(input, held))) {
      throw new Refusal('INVALID_ARGUMENT', 'out overlaps an input; pass an array that shares no bytes with it');
    }
    return held;
  }

  // Rust calls the rest. See `src/bindings/caller.rs`.

  nextNumbers(address: number, capacity: number): number {
    const [block, start] = [heap().numbers, this.#numbersRead];
    const count = Math.min(capacity, this.numbers.length - start);
    for (let index = 0; index < count; index++) block[(address >> 3) + index] = this.numbers[start + index] as number;
    this.#numbersRead += count;
    return count;
  }

  nextText(): string {
    return this.texts?.[this.#textsRead++] ?? '';
  }

  allocate(code: number, address: number, rank: number, length: number): number {
    const kind = KINDS[code] as Kind;
    const shape = appendNumbers([], address, rank);
    try {
      let data: TypedArray | undefined = this.out?.data;
      const held = this.out ? this.#takeOut(this.out, kind, shape, length) : new Held(kind, new kind.Class(length), length);
      data ??= this.#float16Arrays && kind === KIND.float16 ? asFloat16Array(held.elements) : held.elements;
      this.#heldResults.push(held);
      this.results.push({ dtype: kind.dtype, shape, data: data as Elements });
      return this.out ? 0 : 1;
    } catch (cause) {
      const text = `a result of shape [${shape.join(', ')}] could not be allocated: ${reason(cause)}`;
      this.#refusal = cause instanceof Refusal ? cause : new Refusal('TOO_LARGE', text, { shape }, { cause });
      return -1;
    }
  }

  replyNumbers(address: number, count: number, starts: boolean): void {
    if (starts) this.replies.push([]);
    appendNumbers(this.list(this.replies.length - 1), address, count);
  }

  replyValue(value: unknown): void {
    this.replies.push(value);
  }

  carry(
    from: number,
    to: number,
    src: number,
    dst: number,
    run: number,
    word: number,
    innerCount: number,
    innerSrc: number,
    innerDst: number,
    outerCount: number,
    outerSrc: number,
    outerDst: number,
  ): void {
    const source = from === 0 ? undefined : from > 0 ? this.#heldInputs[from - 1] : this.#heldResults[-1 - from];
    const target = to === 0 ? undefined : this.#heldResults[-1 - to];
    carry(source, target, src, dst, run, word, innerCount, innerSrc, innerDst, outerCount, outerSrc, outerDst);
  }

  refuse(code: ErrorCode, message: string, details: ErrorDetails): void {
    this.#refusal = new Refusal(code, message.trimStart(), details);
  }
}

/** Runs a step that reads one argument of a function, outside any reader. */
export function named<T>(functionName: string, argument: string, step: () => T): T {
  try {
    return step();
  } catch (thrown) {
    throw within(argument, thrown).toError(functionName);
  }
}

function appendNumbers(list: number[], address: number, count: number): number[] {
  const block = heap().numbers;
  for (let index = address >> 3; index < (address >> 3) + count; index++) {
    const number = block[index] as number;
    // Stored as a small integer, it keeps the array in the form that engines read fastest.
    list.push((number | 0) === number ? number | 0 : number);
  }
  return list;
}

function overlap(a: Held, b: Held): boolean {
  if (a.length === 0 || b.length === 0 || bufferOf(a.elements) !== bufferOf(b.elements)) return false;
  const distance = byteOffsetOf(b.elements) - byteOffsetOf(a.elements);
  return distance < a.length << a.kind.shift && -distance < b.length << b.kind.shift;
}

/** Only reached when an input was a `Float16Array`, so the class exists. */
function asFloat16Array(bits: Elements): Elements {
  return new (globalThis as unknown as { Float16Array: ElementsClass }).Float16Array(bufferOf(bits));
}

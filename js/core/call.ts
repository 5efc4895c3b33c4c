/**
 * One call of a public function, while its arguments are read.
 *
 * The readers copy everything out of the user's objects first. Only then are the arrays looked at
 * and wasm entered, so no getter can change them, or call back in, while Rust is at work.
 */

import { Refusal, within } from '../error.js';
import type { DType, Tensor } from '../types.js';
import type { Kind } from './arrays.js';
import { type Arguments, Crossing, type Entry, type Input, type LongList } from './crossing.js';
import type { Data, Held } from './held.js';
import { runRepeatable } from './replay.js';

/** Checks the type of one argument, and appends it to the call's numbers. */
export type Reader = (call: Call, value: unknown) => void;

export class Call implements Arguments {
  readonly numbers: number[] = [];
  texts: string[] | undefined = undefined;
  lists: LongList[] | undefined = undefined;
  inputs: Input[] | undefined = undefined;
  typedLists: Held[] | undefined = undefined;
  out: Data | undefined = undefined;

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

  addText(text: string): void {
    if (this.texts) this.texts.push(text);
    else this.texts = [text];
  }

  /** Appends a list as it is, without copying its entries among the other numbers. */
  addLongList(entries: Float64Array): void {
    this.lists ??= [];
    this.lists.push({ at: this.numbers.push(entries.length), entries });
  }

  /** Appends the length of a tensor's data, which is not known for sure until the call is run. */
  addInput({ data, type }: Data, kind: Kind, index: number = this.inputs?.length ?? 0): void {
    const input = { data, type, kind, slot: this.numbers.length, index };
    if (this.inputs) this.inputs.push(input);
    else this.inputs = [input];
    this.numbers.push(0);
  }

  /** Calls an export with the arguments read so far. */
  run(entry: Entry): Crossing {
    try {
      return this.attempt(entry);
    } catch (thrown) {
      throw this.finish(thrown);
    }
  }

  /** As `run`, for an export that only rearranges one tensor. */
  rearrange<D extends DType>(entry: Entry): Tensor<D> {
    try {
      return runRepeatable(entry, this) as Tensor<D>;
    } catch (thrown) {
      throw this.finish(thrown);
    }
  }

  /** As `run`, for a step of a reader, which will add its path to a refusal. */
  attempt(entry: Entry): Crossing {
    return new Crossing(this, false).enter(entry);
  }

  private finish(thrown: unknown): unknown {
    return thrown instanceof Refusal ? thrown.toError(this.name) : thrown;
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

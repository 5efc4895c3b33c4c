/**
 * One call of a public function, while its arguments are read.
 *
 * The readers copy everything out of the user's objects first. Only then are the arrays looked at
 * and wasm entered, so no getter can change them, or call back in, while Rust is at work.
 */

import { Refusal, within } from '../error.js';
import type { DType, Tensor, TypedArray } from '../types.js';
import { type Arguments, Crossing, type Entry } from './crossing.js';
import { type Data, type Held, inputName, measure } from './held.js';
import type { InputList } from './inputs.js';
import { Numbers } from './numbers.js';
import { runRepeatable } from './replay.js';

/** Checks the type of one argument, and appends it to the call's numbers. */
export type Reader = (call: Call, value: unknown) => void;

const NO_INPUTS: Held[] = [];

export class Call implements Arguments {
  readonly numbers = Numbers.take();
  inputs: Held[] | InputList = NO_INPUTS;
  texts: string[] | undefined = undefined;
  /** Typed arrays that were read as lists of integers. */
  typedLists: TypedArray[] | undefined = undefined;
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

  // A first `push` would make room for 17 entries, and most calls have one.

  addText(text: string): void {
    if (this.texts) this.texts.push(text);
    else this.texts = [text];
  }

  /** A call has these, or else one list. */
  addInput(input: Held): void {
    if (this.inputs === NO_INPUTS) this.inputs = [input];
    else (this.inputs as Held[]).push(input);
  }

  someSource(test: (data: TypedArray) => boolean): boolean {
    const { inputs, typedLists } = this;
    const amongInputs = Array.isArray(inputs) ? inputs.some(({ data }) => test(data)) : inputs.someArray(test);
    return amongInputs || typedLists?.some(test) === true;
  }

  /** Calls an export with the arguments read so far, which ends the call. */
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
      this.measureInputs();
      const result = runRepeatable(entry, this);
      this.numbers.release();
      return result as Tensor<D>;
    } catch (thrown) {
      throw this.finish(thrown);
    }
  }

  /** As `run`, for a step of a reader, which will add its path to a refusal. */
  attempt(entry: Entry): Crossing {
    this.measureInputs();
    const crossing = new Crossing(this).enter(entry);
    this.numbers.release();
    return crossing;
  }

  private measureInputs(): void {
    const { inputs } = this;
    const { block } = this.numbers;
    if (!Array.isArray(inputs)) {
      inputs.measure();
      return;
    }
    for (let index = 0; index < inputs.length; index++) {
      const input = inputs[index] as Held;
      block[input.slot] = measure(input, inputName(index, inputs.length)).length;
    }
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

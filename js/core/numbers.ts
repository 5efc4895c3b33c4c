/** A call's arguments, flattened. `src/bindings/args.rs` reads them back. */

/** A block up to this long is kept for the next call. */
const MAX_SPARE = 1 << 17;

/** A typed array takes longer to make than a small call does to run, so calls hand one on. */
let spare: Numbers | undefined;

export class Numbers {
  block = new Float64Array(256);
  /** The bits of `block`, in which a NaN equals itself and -0 is not 0. */
  bits = new Int32Array(this.block.buffer);
  length = 0;

  /** An empty one that nothing else holds: a user's getter may start a call within a call. */
  static take(): Numbers {
    const numbers = spare ?? new Numbers();
    spare = undefined;
    return numbers;
  }

  /** Ends this one's use. After a failure it is just dropped. */
  release(): void {
    this.length = 0;
    if (this.block.length <= MAX_SPARE) spare = this;
  }

  push(number: number): void {
    const at = this.extend(1);
    this.block[at] = number;
  }

  /** Makes room for `count` more, which may replace `block`, and returns where they start. */
  extend(count: number): number {
    const start = this.length;
    this.length = start + count;
    if (this.length > this.block.length) this.grow();
    return start;
  }

  /** The list at `start`, which is its length and then its entries. */
  listAt(start: number): number[] {
    return toList(this.block, start + 1, this.block[start] as number);
  }

  private grow(): void {
    const old = this.block;
    this.block = new Float64Array(this.length + old.length);
    this.block.set(old);
    this.bits = new Int32Array(this.block.buffer);
  }
}

/** Some of a block, as a plain array. */
export function toList(block: Float64Array, start: number, count: number): number[] {
  const list = new Array<number>(count);
  for (let index = 0; index < count; index++) {
    const number = block[start + index] as number;
    // Stored as a small integer, it keeps the array in the form that engines read fastest.
    if ((number | 0) === number) list[index] = number | 0;
    else list[index] = number;
  }
  return list;
}

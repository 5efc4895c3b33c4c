// Inputs for the benchmark.

import { CLASSES, count } from '../tests/support/dtypes.js';

/** A tensor of values below 251, in a cycle too long to hide a misplaced row. */
export function filled(dtype, shape) {
  const data = new CLASSES[dtype](count(shape));
  const cycle = Math.min(data.length, 10_007);
  const value = dtype.endsWith('int64') ? BigInt : Number;
  for (let index = 0; index < cycle; index++) data[index] = value(((index * index) % 10_007) % 251);
  for (let done = cycle; done < data.length; done *= 2) data.copyWithin(done, 0, done);
  return { dtype, shape, data };
}

/** Opaque RGBA that is smooth enough for different resizers to agree on. */
export function photo(width, height) {
  const data = new Uint8Array(4 * width * height);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      data.set([128 + 100 * Math.sin(x / 37 + y / 91), 128 + 100 * Math.cos(y / 23), (255 * x) / width, 255], at);
    }
  }
  return { dtype: 'uint8', shape: [height, width, 4], data };
}

export const dataOf = (tensors) => tensors.map(({ data }) => data);

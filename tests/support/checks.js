// Assertions that work in Node and in browsers.

import { assert } from 'chai';
import { TensorError, toArray } from 'tensorprep';
import { bytesOf } from './dtypes.js';

export { assert };

export function assertSameTensor(actual, expected, label = '') {
  assert.deepEqual([actual.dtype, actual.shape], [expected.dtype, expected.shape], label);
  assert.equal(actual.data[Symbol.toStringTag], expected.data[Symbol.toStringTag], label);
  const [got, wanted] = [bytesOf(actual.data), bytesOf(expected.data)];
  assert.equal(got.length, wanted.length, label);
  for (let index = 0; index < got.length; index++) {
    if (got[index] !== wanted[index]) assert.fail(`${label}: byte ${index} is ${got[index]}, not ${wanted[index]}`);
  }
}

export const assertValues = (tensor, values) => assert.deepEqual(toArray(tensor), values);

/** Asserts that `call` throws a TensorError, and returns it. */
export function assertRefused(call, code, message) {
  try {
    call();
  } catch (error) {
    if (!(error instanceof TensorError)) throw error;
    if (code) assert.equal(error.code, code, error.message);
    if (message) assert.match(error.message, message);
    return error;
  }
  assert.fail(`${call} was not refused`);
}

// Every line of the corpus, into a new array and into a dirty `out`.

import * as tp from 'tensorprep';
import { assert, assertRefused, assertSameTensor } from '../support/checks.js';
import { CLASSES, dirtyLike } from '../support/dtypes.js';
import { readCorpus, test } from '../support/harness.js';

const CALLS = {
  pad: (x, { pads, ...options }) => tp.pad(x, pads, options),
  stridedSlice: (x, { begin, end, strides, ...options }) => tp.stridedSlice(x, begin, end, strides, options),
  slice: (x, { index, ...options }) => tp.slice(x, index, options),
  packPaddedSequence: (x, { lengths, ...options }) => tp.packPaddedSequence(x, lengths, options),
  packSequence: tp.packSequence,
  padPackedSequence: tp.padPackedSequence,
  padSequence: tp.padSequence,
  transpose: (x, { axes, ...options }) => tp.transpose(x, axes, options),
  reshape: (x, { shape }) => tp.reshape(x, shape),
  add: ([a, b], options) => tp.add(a, b, options),
  resize: (x, { size, ...options }) => tp.resize(x, size, options),
  imageToTensor: tp.imageToTensor,
};

function revive(_, value) {
  if (value?.bigint) return BigInt(value.bigint);
  if (value?.float) return Number(value.float);
  if (value?.hex === undefined) return value;
  const bytes = Uint8Array.from(value.hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
  return { dtype: value.dtype, shape: value.shape, data: new CLASSES[value.dtype](bytes.buffer) };
}

/** Splits a result into its tensor and the rest. */
function split(result) {
  if (result.shape) return [result, {}];
  const { data, padded, ...lists } = result;
  return [data ?? padded, lists];
}

const flatValues = (tensor) => tp.toArray(tp.reshape(tensor, [-1]));

/** How far a value may be from the reference's, or undefined where bytes must match. */
function tolerance({ op, oracle, expect }) {
  if (op === 'add') return expect.dtype.startsWith('float') && flatValues(expect).some(Number.isNaN) ? 0 : undefined;
  if (op === 'imageToTensor') return { float32: 1e-5, float16: 2e-3 }[expect.dtype];
  return oracle.startsWith('opencv') ? 1 : undefined;
}

function assertMatches(result, line) {
  const [[actual, lists], [expected, expectedLists]] = [split(result), split(line.expect)];
  assert.deepEqual(lists, expectedLists, line.id);
  const allowed = tolerance(line);
  if (allowed === undefined) return assertSameTensor(actual, expected, line.id);
  assert.deepEqual([actual.dtype, actual.shape], [expected.dtype, expected.shape], line.id);
  const wanted = flatValues(expected);
  flatValues(actual).forEach((value, index) => {
    const close = Object.is(value, wanted[index]) || (allowed > 0 && Math.abs(value - wanted[index]) <= allowed);
    assert(close, `${line.id}: element ${index} is ${value}, not ${wanted[index]}`);
  });
}

for (const [op, call] of Object.entries(CALLS)) {
  test(`conformance: ${op}`, async () => {
    const lines = (await readCorpus(op)).trim().split('\n');
    assert.isAtLeast(lines.length, 100);
    for (const line of lines.map((text) => JSON.parse(text, revive))) {
      if (line.error) {
        assertRefused(() => call(line.input, line.args), undefined, new RegExp(`^${op}: `));
        continue;
      }
      assertMatches(call(line.input, line.args), line);
      if (op === 'reshape') continue;
      const out = dirtyLike(split(line.expect)[0]);
      const result = call(line.input, { ...line.args, out });
      assert.strictEqual(split(result)[0].data, out);
      assertMatches(result, line);
    }
  });
}

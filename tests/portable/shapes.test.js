// Shapes without data, and what slicing errors carry.

import * as tp from 'tensorprep';
import { assert, assertRefused, assertSameTensor } from '../support/checks.js';
import { count, iota } from '../support/dtypes.js';
import { test } from '../support/harness.js';
import { seeded } from '../support/random.js';

test('names, offsets and unknown sizes', () => {
  const cases = [
    [tp.sliceShape([1, 'S-2', 16], ':, 2:'), [1, 'S-4', 16]],
    [tp.sliceShape(['S'], '-3:'), [3]],
    [tp.sliceShape(['S'], '::2'), [null]],
    [tp.sliceShape(['past_sequence_length + 1', 'batch-size'], '1:, 1:'), ['past_sequence_length', 'batch-size-1']],
    [tp.sliceShape([-1, 4294967295, null, 8n], ':1, 0, :, None'), [null, null, 1, 8]],
    [tp.sliceShape(null, '1:'), null],
    [tp.stridedSliceShape(['S'], [1], ['S-1']), ['S-2']],
    [tp.stridedSliceShape(['S'], [0], [2n ** 63n - 1n]), ['S']],
    [tp.padShape(['批次', 3, null], [[1, 1], [0, 2]], { axes: [0, -1] }), ['批次+2', 3, null]],
    [tp.padShape(Int32Array.of(2, 3), [[1, 1], [0, -2]]), [4, 1]],
  ];
  for (const [actual, expected] of cases) assert.deepEqual(actual, expected);
  assertRefused(() => tp.padShape([1, 1], [[0, 65535], [0, 65535]]), 'TOO_LARGE');
  assertRefused(() => tp.sliceShape(null, '::0'), 'INVALID_ARGUMENT');
  assertRefused(() => tp.sliceShape(undefined, ':'), 'INVALID_ARGUMENT');
});

function outcome(call) {
  try {
    return { shape: call() };
  } catch (error) {
    return { code: error.code };
  }
}

function randomSlicing(random, rank, named) {
  const length = random.int(0, rank + 1);
  const bound = () => (named && random.oneIn(5) ? `S${random.pick(['-6', '-1', '', '+3'])}` : random.pick([random.int(-6, 6), random.int(-6, 6), 2 ** 31 - 1, -(2 ** 40)]));
  const mask = (odds) => random.list(length, (bit) => (random.oneIn(odds) ? 1 << bit : 0)).reduce((a, b) => a | b, 0);
  const options = { beginMask: mask(3), endMask: mask(3), ellipsisMask: mask(8), newAxisMask: mask(8), shrinkAxisMask: mask(8), strict: random.oneIn(6) };
  return [random.list(length, bound), random.list(length, bound), random.list(length, () => random.pick([1, 1, -1, 2, -3])), options];
}

test('any large number for a name gives the shape of the real op', () => {
  const random = seeded(2);
  let compared = 0;
  for (let round = 0; round < 1500; round++) {
    const shape = random.list(random.int(1, 3), () => random.pick(['S', 'S-2', 'S + 1', 4, 0, null]));
    const [begin, end, strides, options] = randomSlicing(random, shape.length, true);
    const [pads, mode] = [shape.map(() => [random.int(-3, 5), random.int(-3, 5)]), random.pick(['constant', 'wrap'])];
    const index = random.list(random.int(0, 3), () => random.pick(['2:', ':-3', '-4:', '::-1', '1', '...', 'None', '5:1:-2', '-2:3', '::3'])).join();
    for (const S of [24, 37]) {
      const put = (size) => (size === null ? 30 : typeof size === 'string' ? S + Number(size.slice(1).replaceAll(' ', '')) : size);
      const x = { shape: shape.map(put), data: new Uint8Array(count(shape.map(put))) };
      const pairs = [
        [() => tp.padShape(shape, pads, { mode }), () => tp.pad(x, pads, { mode })],
        [() => tp.sliceShape(shape, index), () => tp.slice(x, index)],
        [() => tp.stridedSliceShape(shape, begin, end, strides, options), () => tp.stridedSlice(x, begin.map(put), end.map(put), strides, options)],
      ];
      for (const [infer, run] of pairs) {
        const [inferred, real] = [outcome(infer), outcome(() => run().shape)];
        // Only a bound can turn out to be wrong once the sizes are known.
        if (inferred.code || real.code !== 'OUT_OF_BOUNDS') assert.equal(inferred.code, real.code);
        if (!inferred.shape || !real.shape) continue;
        assert.deepEqual(inferred.shape.map((size, axis) => (size === null ? real.shape[axis] : put(size))), real.shape);
        compared++;
      }
    }
  }
  assert.isAbove(compared, 4000);
});

test('a slicing error carries the shape and the slices', () => {
  const error = assertRefused(() => tp.slice(iota([4, 5, 6]), ' 4:9 ,1, ', { strict: true }), 'OUT_OF_BOUNDS');
  assert.equal(error.message, 'slice: "4:9" is out of bounds for axis 0 of shape [4, 5, 6]; bounds must lie in [-4, 4]');
  assert.deepInclude(error.details, { shape: [4, 5, 6], slices: ['4:9', '1'] });
  assert.deepEqual([error.name, error instanceof Error], ['TensorError', true]);
  const masked = assertRefused(() => tp.stridedSlice(iota([4, 2]), [-5, 1], [0, 0], null, { endMask: 1, shrinkAxisMask: 2, strict: true }));
  assert.deepEqual(masked.details.slices, ['-5:', '1']);
  assert.deepInclude(assertRefused(() => tp.sliceShape(['S'], '1.5')).details, { shape: ['S'], slices: ['1.5'] });
});

test('the slices in an error parse back to the same slice', () => {
  const [random, x] = [seeded(3), iota([7, 7, 7, 7])];
  let compared = 0;
  for (let round = 0; round < 400; round++) {
    const [begin, end, strides, masks] = randomSlicing(random, 3, false);
    const options = { ...masks, strict: false };
    if (outcome(() => tp.stridedSlice(x, begin, end, strides, options)).code || !outcome(() => tp.stridedSlice(iota([]), begin, end, strides, options)).code) continue;
    const { slices } = assertRefused(() => tp.stridedSlice(iota([]), begin, end, strides, options)).details;
    assertSameTensor(tp.slice(x, slices.join()), tp.stridedSlice(x, begin, end, strides, options));
    compared++;
  }
  assert.isAbove(compared, 100);
});

test('an index may be spaced as people type it', () => {
  for (const index of ['1:,...,::-1', ' 1 : ,\t... , : : - 1 ,\n', '+1:None:None,\u00a0...,None:None:-1']) {
    assertSameTensor(tp.slice(iota([3, 2, 2]), index), tp.slice(iota([3, 2, 2]), '1:, ..., ::-1'));
  }
  assertSameTensor(tp.slice(iota([2]), ' '), iota([2]));
  // In NumPy these brackets would pick two rows.
  assertRefused(() => tp.slice(iota([3, 3]), '[1, 2]'), 'INVALID_ARGUMENT', /no brackets/);
});

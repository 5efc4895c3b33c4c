// Lists of every proportion, beside plain loops. The sizes reach each way that a list is moved.

import * as tp from 'tensorprep';
import { assert, assertRefused, assertSameTensor } from '../support/checks.js';
import { CLASSES, count, dirtyLike, iota } from '../support/dtypes.js';
import { test } from '../support/harness.js';
import { seeded } from '../support/random.js';

/** `[items, longest, row]`: many short items, a few long ones, and long rows in few steps and in many. */
const PROPORTIONS = [[1, 9, 2], [900, 6, 1], [70, 90, 3], [3, 9000, 1], [5, 4, 2500], [4, 30, 600], [400, 150, 1]];

/** Each proportion with lengths that are equal, mixed, or nearly all padding. */
function* batches(seed) {
  const random = seeded(seed);
  for (const [items, longest, row] of PROPORTIONS) {
    for (const draw of [() => longest, () => random.int(0, longest), () => random.int(0, 1)]) {
      const lengths = random.list(items, draw);
      lengths[random.int(0, items - 1)] = longest;
      const dtype = random.pick(['uint8', 'int16', 'float32', 'int64']);
      const { data } = iota([longest * row + items + 1], dtype);
      const parts = lengths.map((length, index) => data.subarray(index + 1, index + 1 + length * row));
      yield { random, dtype, longest, row, lengths, parts };
    }
  }
}

function full(dtype, shape, value) {
  return { dtype, shape, data: new CLASSES[dtype](count(shape)).fill(dtype === 'int64' ? BigInt(value) : value) };
}

test('padSequence and unpadSequence put every row in its place', () => {
  for (const { random, dtype, longest, row, lengths, parts } of batches(1)) {
    const sequences = parts.map((data, index) => ({ dtype, shape: [lengths[index], row], data }));
    for (const batchFirst of [true, false]) {
      const [paddingValue, paddingSide] = [random.pick([0, 7]), random.pick(['left', 'right'])];
      const expected = full(dtype, batchFirst ? [parts.length, longest, row] : [longest, parts.length, row], paddingValue);
      for (const [index, data] of parts.entries()) {
        for (let step = 0; step < lengths[index]; step++) {
          const place = paddingSide === 'left' ? longest - lengths[index] + step : step;
          const at = batchFirst ? index * longest + place : place * parts.length + index;
          expected.data.set(data.subarray(step * row, (step + 1) * row), at * row);
        }
      }
      for (const out of [undefined, dirtyLike(expected)]) {
        assertSameTensor(tp.padSequence(sequences, { batchFirst, paddingValue, paddingSide, out }), expected);
      }
      const cut = tp.unpadSequence(tp.padSequence(sequences, { batchFirst }), lengths, { batchFirst });
      for (const [index, sequence] of sequences.entries()) assertSameTensor(cut[index], sequence);
    }
  }
});

test('concat joins along an outer or an inner axis', () => {
  for (const { dtype, row, lengths, parts } of batches(2)) {
    const total = lengths.reduce((sum, length) => sum + length);
    for (const axis of [0, 1]) {
      const [rows, unit] = axis === 0 ? [1, row] : [row, 1];
      const shapeOf = (length) => (axis === 0 ? [length, row] : [row, length]);
      const expected = full(dtype, shapeOf(total), 0);
      for (let line = 0, at = 0; line < rows; line++) {
        for (const [index, data] of parts.entries()) {
          const run = lengths[index] * unit;
          expected.data.set(data.subarray(line * run, (line + 1) * run), at);
          at += run;
        }
      }
      const tensors = parts.map((data, index) => ({ dtype, shape: shapeOf(lengths[index]), data }));
      for (const out of [undefined, dirtyLike(expected)]) assertSameTensor(tp.concat(tensors, axis, { out }), expected);
    }
  }
});

test('padBatch cuts, pads and masks token lists in any form', () => {
  const forms = [(ids) => ids, (ids) => ids.map(BigInt), (ids) => Int32Array.from(ids), (ids) => BigInt64Array.from(ids, BigInt)];
  for (const { random, longest, lengths } of batches(3)) {
    const lists = lengths.map((length) => random.list(length, () => (random.oneIn(200) ? -5 : random.int(0, 50_000))));
    const [dtype, maskDtype] = [random.pick(['int32', 'int64', 'float32']), random.pick(['uint8', 'int64', 'float32'])];
    const [paddingSide, truncate] = random.list(2, () => random.pick(['left', 'right']));
    const [paddingValue, length] = [random.pick([0, 1, -100]), random.int(1, longest + 2)];
    const [padded, mask] = [full(dtype, [lists.length, length], paddingValue), full(maskDtype, [lists.length, length], 0)];
    const kept = lists.map((ids) => (truncate === 'left' ? ids.slice(-length) : ids.slice(0, length)));
    for (const [index, ids] of kept.entries()) {
      const start = index * length + (paddingSide === 'left' ? length - ids.length : 0);
      padded.data.set(dtype === 'int64' ? ids.map(BigInt) : ids, start);
      mask.data.fill(maskDtype === 'int64' ? 1n : 1, start, start + ids.length);
    }
    for (const form of [...forms, (ids) => random.pick(forms)(ids)]) {
      const batch = tp.padBatch(lists.map(form), { dtype, maskDtype, paddingSide, truncate, paddingValue, length });
      assertSameTensor(batch.padded, padded);
      assertSameTensor(batch.mask, mask);
      assert.deepEqual(batch.lengths, kept.map((ids) => ids.length));
    }
  }
});

test('an item that differs from those before it is refused, wherever it comes', () => {
  const good = { shape: [2, 3], data: new Float32Array(6) };
  const faults = [
    [{ ...good, shape: [3, 3] }, 'INVALID_SHAPE', /needs 9 elements, but data has 6/],
    [{ ...good, shape: [3, 2] }, 'INVALID_SHAPE', /may differ only along axis 0/],
    [{ ...good, shape: [2, 3, 1] }, 'INVALID_SHAPE', /may differ only along axis 0/],
    [{ ...good, shape: [-2, 3] }, 'INVALID_SHAPE', /negative size/],
    [{ ...good, data: new Int32Array(6) }, 'INVALID_DTYPE', /is int32, but item 0 is float32/],
  ];
  // The arguments cross in blocks, and these places lie on both sides of the first one's end.
  for (const place of [1, 2, 200, 201, 202, 203, 204, 205, 206, 499]) {
    for (const [item, code, message] of faults) {
      const list = Array.from({ length: 500 }, (_, index) => (index === place ? item : good));
      for (const join of [tp.concat, tp.padSequence, tp.packSequence, tp.padBatch]) {
        assert.include(assertRefused(() => join(list), code, message).message, `item ${place}`);
      }
    }
  }
  const empty = (size) => ({ shape: [size, 0], data: new Float32Array() });
  assertRefused(() => tp.concat([empty(2), empty(-1)]), 'INVALID_SHAPE', /negative size/);
});

test('sequences with no elements keep lengths past 32 bits', () => {
  const lengths = [2 ** 31, 2 ** 32 + 5, 2 ** 40, 3];
  const cut = tp.unpadSequence({ shape: [2 ** 40, 4, 0, 2], data: new Int8Array() }, lengths);
  assert.deepEqual(cut.map(({ shape }) => shape), lengths.map((length) => [length, 0, 2]));
});

test('batch sizes are read no further than one that grows', () => {
  const batchSizes = Object.defineProperty([2, 1, 2, 1, 0], 4, { get: () => assert.fail('it was read') });
  assertRefused(() => tp.unpackSequence({ data: new Int8Array(7), batchSizes }), 'INVALID_ARGUMENT', /\[2\] is 2.*never grow/);
});

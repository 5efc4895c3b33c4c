// Inputs that have broken other libraries.

import * as tp from 'tensorprep';
import { assert, assertRefused, assertValues } from '../support/checks.js';
import { iota } from '../support/dtypes.js';
import { test } from '../support/harness.js';

const { tensor } = tp;

test('pads wider than the axis, and crops before pads', () => {
  assertValues(tp.pad(tensor([[1, 2], [3, 4]]), [[0, 0], [3, 0]], { mode: 'reflect' }), [[2, 1, 2, 1, 2], [4, 3, 4, 3, 4]]);
  assertValues(tp.pad(tensor([6]), [[2, 2]], { mode: 'reflect' }), [6, 6, 6, 6, 6]);
  assertValues(tp.pad(tensor([4, 7, 9]), [[7, 1]], { mode: 'wrap' }), [9, 4, 7, 9, 4, 7, 9, 4, 7, 9, 4]);
  assertValues(tp.pad(tensor([1, 2, 3, 4]), [[-3, 3]], { mode: 'reflect' }), [4, 4, 4, 4]);
  assertRefused(() => tp.pad(iota([2, 2, 2]), [[0, 0], [1, 1]]), 'INVALID_RANK');
  assertRefused(() => tp.pad(iota([1, 1]), [[0, 65535], [0, 65535]]), 'TOO_LARGE');
});

test('fill values are exact', () => {
  const filled = (dtype, value) => tp.pad(tensor([1], dtype), [[1, 0]], { value }).data[0];
  assert.equal(filled('int32', 16777217), 16777217);
  assert.equal(filled('float64', 0.1), 0.1);
  assert.equal(filled('int64', -(2n ** 63n)), -(2n ** 63n));
  assert.equal(filled('uint64', 2n ** 64n - 1n), 2n ** 64n - 1n);
  assert.equal(filled('bool', true), 1);
  assert(Object.is(filled('float32', -0), -0));
  const halves = tp.pad(tensor(Uint16Array.of(0x3c00, 0xc000), 'float16'), [[1, 0]], { value: 1 });
  assert.deepEqual([...halves.data], [0x3c00, 0x3c00, 0xc000]);
  for (const [dtype, value] of [['uint8', 256], ['int32', 0.5], ['bool', 2], ['int64', 2n ** 63n], ['int64', -(2n ** 63n) - 1n], ['uint64', 2n ** 64n]]) {
    assertRefused(() => filled(dtype, value), 'INVALID_ARGUMENT', /^pad: value is .* holds only whole numbers/);
  }
});

test('masks and negative steps', () => {
  const masks = { beginMask: 1, endMask: 1, shrinkAxisMask: 2 };
  assertValues(tp.stridedSlice(iota([2, 3]), [0, -1], [0, 0], [1, 1], masks), [2, 5]);
  const kept = tp.stridedSlice(iota([2, 2, 3]), [0, 1], [0, 0], [1, 1], { ellipsisMask: 1, endMask: 2 });
  assertValues(kept, [[[1, 2], [4, 5]], [[7, 8], [10, 11]]]);
  const expected = { '4:1:-1': [14, 13, 12], '1:4:-1': [], '3:1': [], ':3:-1': [15, 14], '3:-1:-1': [], '3:-99:-1': [13, 12, 11, 10] };
  for (const [index, values] of Object.entries(expected)) assertValues(tp.slice(tensor([10, 11, 12, 13, 14, 15]), index), values);
  assertValues(tp.slice(iota([4]), '4:', { strict: true }), []);
  assertValues(tp.slice(iota([0]), ':', { strict: true }), []);
});

test('an index is checked against its own axis, and a -1 beside a 0 is refused', () => {
  assertRefused(() => tp.get(iota([2, 2]), [0, 2]), 'OUT_OF_BOUNDS');
  assert.deepEqual(tp.reshape(iota([0, 4]), [-1, 2]).shape, [0, 2]);
  assertRefused(() => tp.reshape(iota([0, 4]), [0, -1]), 'INVALID_SHAPE');
});

test('an unsorted batch is packed, or refused by name', () => {
  const batch = tensor([[5, 0, 0], [1, 2, 3], [7, 8, 0]]);
  const { data, ...lists } = tp.packPaddedSequence(batch, [1, 3, 2], { batchFirst: true, enforceSorted: false });
  assertValues(data, [1, 7, 5, 2, 8, 3]);
  assert.deepEqual(lists, { batchSizes: [3, 2, 1], sortedIndices: [1, 2, 0], unsortedIndices: [2, 0, 1] });
  assertRefused(() => tp.packPaddedSequence(batch, [1, 3, 2], { batchFirst: true }), 'INVALID_ARGUMENT', /descending.*enforceSorted/);
});

test('token lists, empty or padded on the left', () => {
  const ragged = tp.padBatch([[4, 5], [], [6]]);
  assertValues(ragged.padded, [[4n, 5n], [0n, 0n], [6n, 0n]]);
  assertValues(ragged.mask, [[1n, 1n], [0n, 0n], [1n, 0n]]);
  const left = tp.padBatch([[11, 12, 13], [21]], { paddingSide: 'left', length: 4 });
  assertValues(left.padded, [[0n, 11n, 12n, 13n], [0n, 0n, 0n, 21n]]);
  assertValues(left.mask, [[0n, 1n, 1n, 1n], [0n, 0n, 0n, 1n]]);
});

test('frames that run past the end', () => {
  const [signal, frames] = [tensor([3, 1, 4, 1, 5, 9, 2]), [[3, 1, 4, 1, 5], [4, 1, 5, 9, 2], [5, 9, 2, 0, 0], [2, 0, 0, 0, 0]]];
  assertValues(tp.frame(signal, 5, 2, { padEnd: true }), frames);
  assertValues(tp.frame(signal, 5, 2), frames.slice(0, 2));
});

const gray = (...rows) => tensor(rows, [rows.length, rows[0].length, 1], 'uint8');

test('resizing antialiases, and runs across before down', () => {
  const row = gray([255, 0, 0, 255, 0, 0, 255, 0, 0]);
  assert.deepEqual([...tp.resize(row, { width: 3, height: 1 }).data], [96, 85, 64]);
  assert.deepEqual([...tp.resize(row, { width: 3, height: 1 }, { antialias: false }).data], [0, 0, 0]);
  const sharpened = tp.resize(gray([0, 255], [0, 255], [255, 0]), { width: 4, height: 1 }, { filter: 'bicubic' });
  assert.deepEqual([...sharpened.data], [78, 98, 157, 177]);
});

test('centring rounds the margin down, and alpha weighs nothing', () => {
  const options = { color: 'gray', dtype: 'uint8', cropOrPad: { width: 4, height: 1 } };
  assert.deepEqual([...tp.imageToTensor(gray([0, 10, 20, 30, 40, 50, 60]), options).data], [10, 20, 30, 40]);
  const letterbox = { resize: { longestEdge: 8 }, cropOrPad: { width: 8, height: 8 } };
  assert.include(tp.imagePlacement({ width: 30, height: 10 }, letterbox), { height: 3, top: 2 });
  assert.include(tp.imagePlacement({ width: 16, height: 5 }, letterbox), { height: 2, top: 3 });
  const pixels = { data: Uint8ClampedArray.of(200, 100, 50, 0, 0, 0, 0, 255), width: 2, height: 1 };
  assert.deepEqual([...tp.imageToTensor(pixels, { resize: { width: 1, height: 1 }, dtype: 'uint8' }).data], [100, 50, 25]);
});

test('a view is read from its own offset', () => {
  assertValues(tp.pad(Float32Array.of(9, 1, 2, 3, 9).subarray(1, 4), [[1, 1]], { mode: 'edge' }), [1, 1, 2, 3, 3]);
});

test('a result keeps its bytes, and has its buffer to itself', () => {
  // The third call is replayed, and so takes another way out.
  for (const { data } of [1, 2, 3].map(() => tp.pad(tensor([1, 2, 3]), [[1, 1]]))) {
    tp.slice(new Uint8Array(64 << 20).fill(7), '::-1');
    const moved = structuredClone(data, { transfer: [data.buffer] });
    assert.deepEqual([...new Float32Array(moved.buffer)], [0, 1, 2, 3, 0]);
  }
});

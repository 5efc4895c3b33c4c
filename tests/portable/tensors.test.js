// Making, reading and joining tensors.

import * as tp from 'tensorprep';
import { assert, assertRefused, assertSameTensor, assertValues } from '../support/checks.js';
import { CLASSES, iota } from '../support/dtypes.js';
import { test } from '../support/harness.js';
import { seeded } from '../support/random.js';

const { tensor } = tp;

test('tensor infers a dtype and a shape', () => {
  const cases = [
    [tensor(1.5), 'float32', [], [1.5]],
    [tensor([]), 'float32', [0], []],
    [tensor([[], []]), 'float32', [2, 0], []],
    [tensor([[1n], [-2n]]), 'int64', [2, 1], [1n, -2n]],
    [tensor([true, false]), 'bool', [2], [1, 0]],
    [tensor([1, 2, 3, 4], [2, 2], 'uint8'), 'uint8', [2, 2], [1, 2, 3, 4]],
    [tensor([-100, 2 ** 40, true, 5n], 'int64'), 'int64', [4], [-100n, 2n ** 40n, 1n, 5n]],
    [tensor([1n, true, 0.1], 'float64'), 'float64', [3], [1, 1, 0.1]],
    [tensor([1, -2, 65520, 2 ** -24], 'float16'), 'float16', [4], [0x3c00, 0xc000, 0x7c00, 1]],
    [tensor([Int16Array.of(1, 2), Int16Array.of(3, 4)]), 'int16', [2, 2], [1, 2, 3, 4]],
    // Rounded once: by way of float64 it would be a tie, and go down.
    [tensor([2n ** 60n + 2n ** 36n + 1n], 'float32'), 'float32', [1], [2 ** 60 + 2 ** 37]],
  ];
  for (const [actual, dtype, shape, values] of cases) assertSameTensor(actual, { dtype, shape, data: CLASSES[dtype].from(values) });
});

test('tensor refuses what it would have to change or guess', () => {
  const cyclic = [];
  cyclic.push(cyclic);
  assertRefused(() => tensor([[1, 300]], 'uint8'), 'INVALID_ARGUMENT', /^tensor: data\[0\]\[1\] is 300, but uint8 holds only whole numbers from 0 to 255$/);
  assertRefused(() => tensor([1.5], 'int64'), 'INVALID_ARGUMENT');
  assertRefused(() => tensor([-1], 'uint64'), 'INVALID_ARGUMENT');
  assertRefused(() => tensor([2], 'bool'), 'INVALID_ARGUMENT');
  assertRefused(() => tensor([1, 2n]), 'INVALID_ARGUMENT', /unless a dtype is given/);
  assertRefused(() => tensor([1n, 2]), 'INVALID_ARGUMENT', /unless a dtype is given/);
  assertRefused(() => tensor(['1']), 'INVALID_ARGUMENT');
  assertRefused(() => tensor([[1, 2], [3]]), 'INVALID_SHAPE', /data\[1\] is an array of length 1/);
  assertRefused(() => tensor([1, [2]]), 'INVALID_SHAPE');
  assertRefused(() => tensor([1, 2, 3], [2, 2]), 'INVALID_SHAPE');
  assertRefused(() => tensor(new Float32Array(2), 'int32'), 'INVALID_DTYPE');
  assertRefused(() => tensor([1], 'float'), 'INVALID_DTYPE');
  assertRefused(() => tensor([Int8Array.of(1), Float32Array.of(0.5)]), 'INVALID_DTYPE');
  assertRefused(() => tensor(cyclic), 'TOO_LARGE');
});

test('tensor and reshape share their data', () => {
  const data = new Uint8Array(6);
  assert.strictEqual(tensor(data, [2, 3], 'bool').data, data);
  assert.strictEqual(tp.reshape(data, [-1, 2]).data, data);
});

test('toArray and get undo tensor, for every dtype', () => {
  for (const dtype of Object.keys(CLASSES)) {
    const value = dtype === 'bool' ? Boolean : dtype.endsWith('int64') ? BigInt : Number;
    const values = [[0, 1, 1], [1, 0, 1]].map((row) => row.map((entry) => value(entry)));
    assertValues(tensor(values, dtype), values);
    assertValues(tensor(value(1), dtype), value(1));
    assert.strictEqual(tp.get(tensor(values, dtype), [-1, 1n]), values[1][1]);
  }
  assertValues(tensor(Uint16Array.of(0xc000, 0x0001, 0x7e00), 'float16'), [-2, 2 ** -24, Number.NaN]);
  assertRefused(() => tp.toArray({ data: new Uint8Array(), shape: [2 ** 40, 0] }), 'TOO_LARGE');
});

test('numel and strides', () => {
  assert.deepEqual([[], [2, 3, 4], [5, 0], [65536, 65536]].map(tp.numel), [1, 24, 0, 2 ** 32]);
  assert.deepEqual([[], [2, 3, 4]].map(tp.strides), [[], [12, 4, 1]]);
  assertRefused(() => tp.numel([2, -1]), 'INVALID_SHAPE');
});

test('concat joins what slice cut', () => {
  const random = seeded(1);
  for (let round = 0; round < 200; round++) {
    const x = iota(random.list(random.int(1, 4), () => random.int(0, 9)), random.pick(['uint8', 'int16', 'float32', 'int64']));
    const axis = random.int(0, x.shape.length - 1);
    const cuts = ['', ...random.list(random.int(0, 3), () => random.int(0, 9)).sort(), ''];
    const parts = cuts.slice(1).map((end, index) => tp.slice(x, `${':,'.repeat(axis)}${cuts[index]}:${end}`));
    assertSameTensor(tp.concat(parts, random.pick([axis, axis - x.shape.length])), x);
  }
  assertRefused(() => tp.concat([iota([1]), iota([1], 'uint32')]), 'INVALID_DTYPE');
  assertRefused(() => tp.concat([iota([1, 2]), iota([1, 3])]), 'INVALID_SHAPE');
  assertRefused(() => tp.concat([iota([])]), 'INVALID_RANK');
});

test('add in float16 rounds every sum as float32 does', () => {
  const all = tensor(Uint16Array.from({ length: 65536 }, (_, bits) => bits), 'float16');
  const values = tp.toArray(all);
  for (const addend of [0, 2 ** -24, -0.333251953125, 1, 48, 65504, Number.NEGATIVE_INFINITY]) {
    const expected = tp.toArray(tensor(values.map((value) => Math.fround(value + addend)), 'float16'));
    const wrong = tp.toArray(tp.add(all, tensor(addend, 'float16'))).findIndex((sum, bits) => !Object.is(sum, expected[bits]));
    assert.equal(wrong, -1, `plus ${addend}`);
  }
  assertRefused(() => tp.add(tensor(true), tensor(true)), 'INVALID_DTYPE');
});

test('padTo places, rounds up and crops', () => {
  const row = iota([3]);
  assertValues(tp.padTo(row, [6], { value: 9, align: 'center' }), [9, 0, 1, 2, 9, 9]);
  assertValues(tp.padTo(row, [{ multipleOf: 4 }], { mode: 'edge', align: 'end' }), [0, 0, 1, 2]);
  assertValues(tp.padTo(iota([2, 5]), [null, 2], { align: 'center', crop: true }), [[1, 2], [6, 7]]);
  assertRefused(() => tp.padTo(row, [2]), 'INVALID_SHAPE', /crop: true/);
  assertRefused(() => tp.padTo(row, [{ multiple_of: 4 }]), 'INVALID_ARGUMENT', /did you mean multipleOf/);
});

test('all 32 axes can be used', () => {
  const x = iota([2, ...new Array(30).fill(1), 3]);
  const pads = x.shape.map((_, axis) => [0, axis % 8 === 7 ? 1 : 0]);
  assert.equal(tp.pad(x, pads, { mode: 'wrap' }).data.length, 2 * 8 * 4);
  assert.deepEqual([...tp.transpose(x).data], [0, 3, 1, 4, 2, 5]);
  const zeros = x.shape.map(() => 0);
  assert.deepEqual([...tp.stridedSlice(x, zeros, x.shape, null, { shrinkAxisMask: 1 << 31 }).data], [0, 3]);
  assertRefused(() => tp.slice(x, 'None'), 'TOO_LARGE');
});

test('transpose turns matrices whose rows lie a power of two apart, or nearly', () => {
  for (const dtype of ['uint8', 'int16', 'float32', 'float64']) {
    for (const [rows, columns] of [[6, 1301], [17, 512], [33, 1024], [129, 256], [131, 40], [270, 2048], [2049, 260]]) {
      const x = iota([rows, columns], dtype);
      if (dtype === 'uint8') x.data = x.data.map((_, at) => at % 251);
      const data = x.data.map((_, at) => x.data[(at % rows) * columns + Math.floor(at / rows)]);
      assertSameTensor(tp.transpose(x), { dtype, shape: [columns, rows], data });
    }
  }
});

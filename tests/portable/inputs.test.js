// Tensors as users hold them, `out`, and objects that misbehave while they are read.

import * as tp from 'tensorprep';
import { assert, assertRefused, assertSameTensor, assertValues } from '../support/checks.js';
import { bytesOf, dirtyLike, iota } from '../support/dtypes.js';
import { test } from '../support/harness.js';
import { seeded } from '../support/random.js';

const flip = (x, options) => tp.slice(x, '::-1', options);

test('every form of one tensor gives the same result', () => {
  const clean = iota([2, 3, 1], 'uint8');
  const { data, shape } = clean;
  const over = (buffer) => Object.assign(new Uint8Array(buffer, 2, 6), data);
  class Lying extends Uint8Array {
    get length() {
      return 99;
    }
    get buffer() {
      throw new Error('asked');
    }
  }
  const forms = [
    Object.freeze({ data, shape: Object.freeze([...shape]) }),
    { data, shape: shape.map(BigInt) },
    { data, shape: Int32Array.from(shape) },
    { data, shape: tp.tensor(shape, 'int64') },
    { data, shape, strides: [3, 1, 99] },
    Object.create(Object.defineProperties({}, { data: { get: () => data }, dims: { get: () => shape }, type: { get: () => 'uint8' } })),
    { data: Uint8ClampedArray.from(data), width: 3, height: 2 },
    { data, info: { width: 3, height: 2, channels: 1 } },
    { data: over(new ArrayBuffer(9)), shape },
    { data: over(new ArrayBuffer(8, { maxByteLength: 16 })), shape },
    { data: over(new SharedArrayBuffer(8)), shape },
    { data: new Lying(data), shape },
  ];
  for (const [index, form] of forms.entries()) {
    assertSameTensor(flip(form), flip(clean), `form ${index}`);
    assertSameTensor(tp.concat([form, form], 1), tp.concat([clean, clean], 1), `form ${index}`);
    assertValues(form, tp.toArray(clean));
  }
});

test('what is not a tensor is refused, with what to do', () => {
  const data = new Float32Array(4);
  assertRefused(() => flip([1, 2]), 'INVALID_ARGUMENT', /tensor\(\) makes one/);
  assertRefused(() => flip({ data, shape: [5] }), 'INVALID_SHAPE', /needs 5 elements, but data has 4/);
  assertRefused(() => flip({ data, shape: [2, 2], stride: [1, 2] }), 'INVALID_ARGUMENT', /row-major/);
  assertRefused(() => flip({ data, shape: [2, 2], stride() {}, strides: [1, 2] }), 'INVALID_ARGUMENT', /row-major/);
  assertRefused(() => flip({ data: new Uint8Array(4), width: 2, height: 2, stride: [1, 2, 1] }), 'INVALID_ARGUMENT', /row-major/);
  assertRefused(() => tp.concat([data, { data, shape: [5] }]), 'INVALID_SHAPE', /in item 1, shape/);
  assertRefused(() => tp.transpose(data, { out: data }), 'INVALID_ARGUMENT', /axes is an object; it must be a list of integers/);
  assertRefused(() => flip({ data, shape: [4], dtype: 'int32' }), 'INVALID_DTYPE');
  assertRefused(() => flip({ data: ['a'], dims: [1], type: 'string' }), 'INVALID_DTYPE');
  assertRefused(() => flip({ data: new Uint8Array(7), width: 2, height: 2 }), 'INVALID_SHAPE');
  assertRefused(() => flip(new DataView(data.buffer)), 'INVALID_ARGUMENT');
  assertRefused(() => tp.packSequence([data], { enforce_sorted: false }), 'INVALID_ARGUMENT', /did you mean enforceSorted\?/);
  structuredClone(data.buffer, { transfer: [data.buffer] });
  assertRefused(() => tp.tensor([data]), 'INVALID_ARGUMENT', /detached/);
  for (const x of [data, { data, shape: [4] }]) assertRefused(() => flip(x), 'INVALID_ARGUMENT', /detached/);
});

test('a Float16Array comes back as one, where the runtime has them', () => {
  const bits = tp.tensor([1.5, -2], 'float16');
  for (let round = 0; round < 3; round++) assert.instanceOf(flip(bits).data, Uint16Array);
  assertValues({ data: bits.data, shape: [2], dims: [2], type: 'float16' }, [1.5, -2]);
  if (typeof Float16Array === 'undefined') return;
  assert.deepEqual(tp.tensor([Float16Array.of(1.5)]).data, Float16Array.of(1.5));
  for (let round = 0; round < 3; round++) {
    assert.deepEqual(flip(Float16Array.of(1.5, -2)).data, Float16Array.of(-2, 1.5));
    assert.deepEqual(flip(bits, { out: new Float16Array(2) }).data, Float16Array.of(-2, 1.5));
  }
  assert.deepEqual(tp.padBatch([Float16Array.of(0.5), [3]]).padded.data, Float16Array.of(0.5, 3));
  assert.equal(tp.get(Float16Array.of(1.5), [0]), 1.5);
});

test('a NaN keeps its bits on every route', () => {
  const words = Uint32Array.from({ length: 4000 }, (_, index) => 0x7f800001 + index);
  for (const [length, step] of [[8, 2], [8, 2], [8, 2], [4000, 1], [4000, 2], [4000, 100]]) {
    const { data } = tp.slice(new Float32Array(words.buffer, 0, length), `::${step}`);
    assert.deepEqual(new Uint32Array(data.buffer), words.slice(0, length).filter((_, index) => index % step === 0));
  }
});

test('out must fit, and share no bytes with an input', () => {
  const memory = Int32Array.of(1, 2, 9, 9, 9);
  const x = memory.subarray(0, 2);
  // By the third round the call is replayed.
  for (let round = 0; round < 3; round++) {
    assertRefused(() => flip(x, { out: memory.subarray(1, 3) }), 'INVALID_ARGUMENT', /overlaps/);
    assertRefused(() => flip(x, { out: memory.subarray(2) }), 'INVALID_SHAPE', /out has 3 elements/);
    assertRefused(() => flip(x, { out: new Uint32Array(2) }), 'INVALID_DTYPE', /Int32Array/);
    assertRefused(() => tp.add(iota([2]), x, { out: x }), 'INVALID_ARGUMENT', /overlaps/);
    assertRefused(() => tp.packPaddedSequence(iota([1, 1]), x.subarray(0, 1), { out: x.subarray(0, 1) }), 'INVALID_ARGUMENT', /overlaps/);
    flip(x, { out: memory.subarray(2, 4) });
    assert.deepEqual([...memory], [1, 2, 2, 1, 9]);
  }
});

test('a repeated call gives the new data, and shares nothing with the last', () => {
  const random = seeded(5);
  for (let round = 0; round < 300; round++) {
    const x = iota(random.list(random.int(1, 3), () => random.int(1, 6)), random.pick(['uint8', 'int16', 'float32', 'int64']));
    const pads = x.shape.map(() => [random.int(0, 3), random.int(0, 3)]);
    const options = { mode: random.pick(['constant', 'constant', 'reflect', 'edge', 'wrap']), value: random.pick([0, -0, 7]) };
    const call = random.pick([(out) => tp.pad(x, pads, { ...options, out }), (out) => tp.transpose(x, null, { out }), (out) => tp.frame(x, 2, 1, { padEnd: true, value: options.value, out })]);
    const first = call();
    const original = x.data.slice();
    bytesOf(x.data).fill(3);
    call().shape.push(99);
    call().shape.push(99);
    x.data.set(original);
    assertSameTensor(call(), first);
    for (let again = 0; again < 3; again++) assertSameTensor(call(dirtyLike(first)), first);
  }
});

test('a repeated call of long runs gives the new data, whether or not it has out', () => {
  for (const [mode, value] of [['constant', 0], ['constant', 7], ['edge', 0], ['wrap', 0]]) {
    for (let round = 1; round <= 8; round++) {
      const x = { shape: [2, 3000], data: Int32Array.from({ length: 6000 }, (_, index) => index + round) };
      const row = (index) => [...x.data.subarray(3000 * index, 3000 * (index + 1))];
      const border = { constant: new Array(3000).fill(value), edge: row(0), wrap: row(1) }[mode];
      const out = round % 2 ? undefined : new Int32Array(9000).fill(-1);
      const padded = tp.pad(x, [[1, 0], [0, 0]], { mode, value, out });
      assertSameTensor(padded, { dtype: 'int32', shape: [3, 3000], data: Int32Array.from([...border, ...x.data]) });
      padded.shape.fill(0);
      const last = tp.slice(x, '-1');
      assertValues(last, row(1));
      assert.equal(last.data.buffer.byteLength, 12_000);
    }
  }
});

test('a getter may call back in, throw, or pull a buffer away', () => {
  const x = iota([300]);
  const reentrant = { data: x.data, get shape() { return tp.pad(iota([100]), [[100, 100]]).shape; } };
  assertSameTensor(tp.concat([x, reentrant, x]), tp.concat([x, x, x]));

  const cause = new Error('The data is not on CPU');
  const error = assertRefused(() => flip({ get data() { throw cause; } }), 'INVALID_ARGUMENT', /^slice: x could not be read: The data is not on CPU$/);
  assert.strictEqual(error.cause, cause);

  const buffer = new ArrayBuffer(8, { maxByteLength: 8 });
  const shrinking = { get strict() { return !!buffer.resize(4); } };
  assertRefused(() => flip(new Uint8Array(buffer), shrinking), 'INVALID_SHAPE');
  const detaching = { get strict() { return !structuredClone(x.data.buffer, { transfer: [x.data.buffer] }); } };
  assertRefused(() => flip(x, detaching), 'INVALID_ARGUMENT', /detached/);
});

test('100,000 failures leave the module healthy', () => {
  const x = iota([4]);
  const failures = [() => tp.slice(x, '9'), () => tp.pad(x, []), () => flip(x, { out: x.data }), () => flip({ get data() { throw null; } })];
  let refused = 0;
  for (let round = 0; round < 100_000; round++) {
    try {
      failures[round % failures.length]();
    } catch (error) {
      refused += error instanceof tp.TensorError;
    }
  }
  assert.equal(refused, 100_000);
  assertValues(flip(x), [3, 2, 1, 0]);
});

test('a stack overflow in the middle of a call does not outlast it', () => {
  const [x, results] = [iota([40, 50]), []];
  // On the way back up, the call overflows at each depth in turn, until it fits.
  const dive = () => {
    try {
      dive();
    } catch {
      results.push(tp.pad(x, [[1, 1], [1, 1]], { mode: 'reflect' }));
    }
  };
  tp.numel([]);
  dive();
  assertSameTensor(results[0], tp.pad(x, [[1, 1], [1, 1]], { mode: 'reflect' }));
});

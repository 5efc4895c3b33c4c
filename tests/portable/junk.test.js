// Junk in every position of every function. The outcome is a sound result or a TensorError, with the
// arguments untouched by a refusal, and the next call works.

import * as tp from 'tensorprep';
import { CALLS } from '../support/calls.js';
import { assert } from '../support/checks.js';
import { bytesOf, CLASSES, count, iota } from '../support/dtypes.js';
import { LONG, test } from '../support/harness.js';
import { seeded } from '../support/random.js';

function revoked() {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  return proxy;
}

function detached() {
  const data = new Int32Array(2);
  structuredClone(data.buffer, { transfer: [data.buffer] });
  return data;
}

function cyclic() {
  const tensor = { data: Int32Array.of(1) };
  return Object.assign(tensor, { shape: tensor });
}

const hostile = () => new Proxy([1], { get() { throw revoked(); } });

/** Right in no position, so it must be refused wherever it is read. */
const NEVER_RIGHT = [() => Symbol('junk'), () => () => 1, revoked, hostile, cyclic, () => new Map([[1, 2]]), () => Promise.resolve(1), () => new Array(2)];
const SOMETIMES_RIGHT = [
  ...[undefined, null, true, false, 0, -0, 1, -1, 2, 7, 33, 0.5, -1.5, Number.NaN, Number.POSITIVE_INFINITY, 5e-324, 1e300, -1e300].map((value) => () => value),
  ...[2 ** 31, 2 ** 32, 2 ** 32 + 1, -(2 ** 31), Number.MAX_SAFE_INTEGER, 1n, 2n ** 63n, -(2n ** 63n), 2n ** 2000n].map((value) => () => value),
  ...['', '1', 'constructor', '__proto__', '\ud800', 'S+99999999999999999999', 'float16', 'bool'].map((value) => () => value),
  ...[() => [], () => [[]], () => [1, [2]], () => [[1, 2], [3]], () => new Array(200).fill(1), () => ({}), () => Object.create(null), () => ({ length: 2 })],
  ...[() => new Date(0), () => Object(1), () => new ArrayBuffer(8), () => Float32Array.of(0.5), () => BigInt64Array.of(-1n), detached],
  ...[() => iota([]), () => iota([0, 2]), () => iota([2, 2], 'bool'), () => ({ data: new Int32Array(), shape: [2 ** 50, 0] })],
];

/** Every place in the arguments, as its holder and its key. */
function places(holder) {
  return Object.entries(holder).flatMap(([key, value]) => [[holder, key], ...(value && typeof value === 'object' && !ArrayBuffer.isView(value) ? places(value) : [])]);
}

function assertSound(result, label) {
  if (result?.dtype) {
    assert(result.shape.every((size) => Number.isSafeInteger(size) && size >= 0 && !Object.is(size, -0)), label);
    assert.equal(result.data.length, count(result.shape), label);
    assert.equal(result.data.BYTES_PER_ELEMENT, CLASSES[result.dtype].BYTES_PER_ELEMENT, label);
  } else if (result && typeof result === 'object' && !ArrayBuffer.isView(result)) {
    for (const part of Object.values(result)) assertSound(part, label);
  } else {
    assert.notStrictEqual(result, undefined, label);
  }
}

/** Whether the call was refused. */
function attempt(name, spoil, label) {
  const args = CALLS[name]();
  const arrays = places(args).map(([holder, key]) => [key, holder[key]]).filter(([, value]) => ArrayBuffer.isView(value));
  const before = arrays.map(([, data]) => bytesOf(data).join());
  spoil(places(args));
  let [result, refused] = [undefined, false];
  try {
    result = tp[name](...args);
  } catch (error) {
    assert.instanceOf(error, tp.TensorError, `${label}: ${error?.stack}`);
    assert.match(error.message, RegExp(`^${name}: \\S`), label);
    assert.notMatch(error.message, /\{\}|\[object|Cannot read prop|is not a function/, label);
    assert.notEqual(error.code, 'UNSUPPORTED_RUNTIME', label);
    refused = true;
  }
  if (!refused) assertSound(result, label);
  arrays.forEach(([key, data], index) => {
    if (refused || key !== 'out') assert.equal(bytesOf(data).join(), before[index], label);
  });
  return refused;
}

test('every public function has a call to spoil', () => {
  assert.sameMembers([...Object.keys(CALLS), 'TensorError'], Object.keys(tp));
});

for (const name of Object.keys(CALLS)) {
  test(`junk in each position of ${name}`, () => {
    const expected = tp[name](...CALLS[name]());
    places(CALLS[name]()).forEach(([, key], place) => {
      [...NEVER_RIGHT, ...SOMETIMES_RIGHT].forEach((junk, kind) => {
        const label = `junk ${kind} at place ${place} (${key})`;
        const refused = attempt(name, (all) => Reflect.set(all[place][0], key, junk()), label);
        // A `stride` that is not an object is some library's method or number.
        if (kind < NEVER_RIGHT.length && key !== 'stride') assert(refused, label);
      });
    });
    const random = seeded(name.length);
    for (let round = 0; round < (LONG ? 40_000 : 300); round++) {
      const spoil = (all) => random.list(random.int(2, 3), () => Reflect.set(...random.pick(all), random.pick(SOMETIMES_RIGHT)()));
      attempt(name, spoil, `round ${round}`);
    }
    assert.deepEqual(tp[name](...CALLS[name]()), expected);
  });
}

test('an unknown option is refused at any depth', () => {
  const isOptions = (value) => value?.constructor === Object && !value.data;
  for (const name of Object.keys(CALLS)) {
    places(CALLS[name]()).forEach(([holder, key], place) => {
      // A bare size may be any object that has one, such as a rectangle.
      if (!isOptions(holder[key]) || (name === 'imagePlacement' && place === 0)) return;
      assert(attempt(name, (all) => Object.assign(all[place][0][key], { unheardOf: 1 }), name), `${name} ${key}`);
    });
  }
});

// Memory stays bounded and level, and the limits hold on both sides, in real 32-bit wasm.

import { spawnSync } from 'node:child_process';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import * as tp from 'tensorprep';
import { assert, assertRefused } from '../support/checks.js';
import { iota } from '../support/dtypes.js';
import { LONG, test } from '../support/harness.js';
import { seeded } from '../support/random.js';

const MIB = 2 ** 20;

// The package starts its instance on first use, so this sees every one, after the one that decodes it.
const memories = [];
WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Instance, args) {
    const instance = new Instance(...args);
    if (!instance.exports.decode) memories.push(instance.exports.memory);
    return instance;
  },
});
const peakBytes = () => Math.max(...memories.map(({ buffer }) => buffer.byteLength));

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

function heapBytes() {
  collect();
  return process.memoryUsage().heapUsed;
}

test('wasm memory and the heap are level after many mixed calls', () => {
  const random = seeded(6);
  const pool = iota([4096], 'uint8').data;
  const mixedCalls = (rounds) => {
    for (let round = 0; round < rounds; round++) {
      const shape = [random.int(1, 30), random.int(1, 30), 3];
      const x = { shape, data: pool.subarray(0, shape[0] * shape[1] * 3) };
      tp.pad(x, [[random.int(0, 9), 1]], { axes: [1], mode: 'reflect' });
      tp.slice(x, `${round % 9999}:, ::-1`);
      tp.transpose(x);
      tp.add(x, x);
      tp.unpackSequence(
        tp.packPaddedSequence(
          x,
          random.list(shape[1], () => random.int(1, shape[0])),
          { enforceSorted: false },
        ),
      );
      tp.padBatch([[round], shape]);
      tp.imageToTensor(x, { resize: { longestEdge: random.int(1, 12) } });
      tp.sliceShape([`n${round}`], '1:');
      assertRefused(() => tp.slice(x, `${round + 30}`));
    }
  };
  mixedCalls(2000);
  const [wasm, heap] = [peakBytes(), heapBytes()];
  mixedCalls(LONG ? 100_000 : 10_000);
  assert.equal(peakBytes(), wasm);
  assert.isBelow(heapBytes() - heap, MIB);
  assert.lengthOf(memories, 1);
});

test('a 1 GB tensor streams through 16 MiB', () => {
  const data = new Uint8Array(1e9);
  data.set([1, 2, 3, 4], 1e9 - 4);
  const bgr = tp.slice({ data, shape: [2.5e8, 4] }, ':, 2::-1');
  assert.deepEqual([...bgr.data.subarray(-4)], [0, 3, 2, 1]);
  assert.isAtMost(peakBytes(), 16 * MIB);
});

test('so do a 48-megapixel photo, the steepest shrinks and half a million sequences', () => {
  const data = new Uint8Array(8192 * 8192 * 4).fill(200);
  const cases = [
    [6000, 8000, 3, 224, 299],
    [8192, 8192, 4, 8, 8192],
    [32768, 40, 4, 1, 40],
    [40, 32768, 4, 40, 1],
    [32768, 2, 4, 32767, 32768 / 64],
  ];
  for (const [rows, columns, channels, height, width] of cases) {
    const image = { data: data.subarray(0, rows * columns * channels), shape: [rows, columns, channels] };
    const levels = tp.resize(image, { width, height }, { filter: 'lanczos' }).data;
    // Thousands of rounded weights no longer add up to exactly 1.
    assert(levels.every((level) => Math.abs(level - 200) <= 1));
  }
  const lengths = Int32Array.from({ length: 500_000 }, (_, index) => 1 + (index % 3));
  const packed = tp.packPaddedSequence(iota([3, 500_000], 'uint8'), lengths, { enforceSorted: false });
  assert.deepEqual(Int32Array.from(tp.padPackedSequence(packed).lengths), lengths);
  assert.isAtMost(peakBytes(), 16 * MIB);
});

test('offsets reach both ends of a tensor just under 2 GiB', () => {
  const size = 2 ** 31 - 1;
  const data = new Uint8Array(size);
  data.set([1, 2, 3]);
  data.set([4, 5, 6], size - 3);
  const ends = (tensor) => [...tensor.data.subarray(0, 3), ...tensor.data.subarray(-3)];
  assert.deepEqual([...tp.slice(data, `::${size - 1}`).data], [1, 6]);
  assert.deepEqual([...tp.slice(data, `::-${size - 2}`).data], [6, 2]);
  assert.deepEqual(ends(tp.slice(data, ':-9999:-1')), [6, 5, 4, 0, 0, 0]);
  assert.deepEqual(ends(tp.pad(data, [[4 - size, 2]], { mode: 'reflect' })), [0, 4, 5, 6, 5, 4]);
  assert.equal(tp.get(data, [-1]), 6);
  assert.equal(tp.pad(Uint8Array.of(7), [[size - 1, 0]]).data.at(-1), 7);
  assertRefused(() => tp.pad(data, [[0, 1]]), 'TOO_LARGE');
  assertRefused(() => tp.slice(new Int16Array(2 ** 30), '0'), 'TOO_LARGE');
  if (!LONG) return;
  const out = new Uint8Array(size);
  assert.deepEqual(ends(tp.slice(data, '::-1', { out })), [6, 5, 4, 3, 2, 1]);
  assert.deepEqual(ends(tp.add(data, Uint8Array.of(1), { out })), [2, 3, 4, 5, 6, 7]);
  assert.deepEqual(ends(tp.pad(data.subarray(0, 3), [[size - 4, 1]], { mode: 'wrap', out })), [1, 2, 3, 2, 3, 1]);
  const rows = { data: data.subarray(1), shape: [2, size >> 1] };
  assert.deepEqual(ends(tp.transpose(rows, null, { out: out.subarray(1) })), [2, 0, 3, 5, 0, 6]);
  const batch = { ...rows, shape: [2, 3 * 11 * 31, 7 * 151 * 331, 3] };
  assert.deepEqual(
    ends(tp.packPaddedSequence(batch, [1023, 1023], { batchFirst: true, out: out.subarray(1) }).data),
    [2, 3, 0, 4, 5, 6],
  );
});

test('what is too large is refused, and what is empty is done, in a small heap', () => {
  const script = `
    const tp = require('tensorprep');
    const one = Uint8Array.of(1), huge = 2 ** 40;
    const empty = (...shape) => ({ data: new Uint8Array(), shape });
    const outcomes = [
      () => tp.pad(one, [[2 ** 31, 0]], { mode: 'wrap' }),
      () => tp.pad(one, [[2n ** 63n, -(2n ** 63n)]]),
      () => tp.pad({ data: one, shape: new Array(33).fill(1) }, []),
      () => tp.frame(new Uint8Array(2 ** 17), 2 ** 16, 1),
      () => tp.add({ data: new Uint8Array(2 ** 16), shape: [2 ** 16, 1] }, new Uint8Array(2 ** 16)),
      () => tp.padBatch([[1]], { length: 2 ** 28 }),
      () => tp.resize({ data: one, width: 1, height: 1 }, { width: 32769, height: 1 }),
      () => tp.imageToTensor({ data: one, width: 1, height: 1 }, { resize: { shortestEdge: 32768 } }),
      () => tp.tensor(new Array(2 ** 16).fill(new Array(2 ** 16).fill(0))),
      () => tp.unpackSequence({ data: empty(huge, 0), batchSizes: [huge] }),
      () => tp.numel(new Array(2 ** 32 - 1)),
      () => tp.reshape(one, new Uint8Array(2 ** 25)),
      () => tp.concat(new Array(2 ** 32 - 1)),
      () => tp.slice(one, '0,'.repeat(2 ** 19)),
      () => tp.sliceShape(['S'.repeat(2 ** 20)], ''),
      () => tp.pad(empty(huge, 0, huge), [[5, 5], [0, 0], [huge, 0]], { mode: 'reflect' }),
      () => tp.transpose(empty(huge, huge, 0)),
      () => tp.frame(empty(0, huge), 2, 1, { padEnd: true }),
      () => tp.padSequence([empty(huge, 0), empty(1, 0)]),
      () => tp.padPackedSequence({ data: empty(1, 0), batchSizes: [1] }, { totalLength: huge }).padded,
      () => tp.pad(Uint8Array.of(1, 2, 3), [[1e7, 1e7]], { mode: 'symmetric' }),
    ].map((call) => { try { return call().data.length; } catch (error) { return error.code; } });
    console.log(JSON.stringify(outcomes));`;
  // The time limit only ends a call that would take hours.
  const child = spawnSync(process.execPath, ['--max-old-space-size=32', '-e', script], {
    encoding: 'utf8',
    timeout: 60_000,
    cwd: new URL('.', import.meta.url),
  });
  assert.equal(child.status, 0, child.stderr);
  assert.deepEqual(JSON.parse(child.stdout), [
    ...new Array(13).fill('TOO_LARGE'),
    'INVALID_ARGUMENT',
    'INVALID_ARGUMENT',
    0,
    0,
    0,
    0,
    0,
    20_000_003,
  ]);
});

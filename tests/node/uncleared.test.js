// Node can give a result memory that has not been cleared. No byte of what it held may show.

import { runInNewContext } from 'node:vm';
import * as tp from 'tensorprep';
import { assert } from '../support/checks.js';
import { bytesOf, iota } from '../support/dtypes.js';
import { test } from '../support/harness.js';

/** The results of `call` when uncleared memory holds `junk`, and how often that was asked for. */
function withJunk(junk, call) {
  const { allocUnsafeSlow } = Buffer;
  let asked = 0;
  Buffer.allocUnsafeSlow = (bytes) => {
    asked++;
    return junk(allocUnsafeSlow(bytes));
  };
  try {
    return { results: [call()].flat().map(({ data }) => data), asked };
  } finally {
    Buffer.allocUnsafeSlow = allocUnsafeSlow;
  }
}

const image = iota([301, 403, 3], 'uint8');
const batch = iota([40, 701, 5], 'float32');
const lengths = Array.from({ length: 40 }, (_, index) => 701 - 17 * index);
const sequences = lengths.map((length) => iota([length, 5], 'float32'));
const lists = Array.from({ length: 900 }, (_, index) => Array(1 + (index % 50)).fill(index));
const padAndMask = ({ padded, mask }) => [padded, mask];

const CALLS = {
  'a pad with zeros': () =>
    tp.pad(image, [
      [9, 2],
      [0, 5],
      [0, 1],
    ]),
  'a slice': () => tp.slice(image, ':, ::-1'),
  'a transpose': () => tp.transpose(batch, [0, 2, 1]),
  'a sum': () => tp.add(batch, iota([5], 'float32')),
  'a pack': () => tp.packPaddedSequence(batch, lengths, { batchFirst: true }).data,
  'padded sequences': () => tp.padSequence(sequences),
  'a batch of lists': () => padAndMask(tp.padBatch(lists, { paddingValue: 1, paddingSide: 'left' })),
  'a batch that is partly converted': () => padAndMask(tp.padBatch([...lists, iota([7], 'int32')], { dtype: 'int32' })),
  'letterboxed images': () =>
    tp.imageToTensor([image, iota([9, 500, 3], 'uint8')], { cropOrPad: { width: 416, height: 320 } }),
  pixels: () => tp.tensorToImage(iota([3, 301, 403], 'float32')),
};

for (const [name, call] of Object.entries(CALLS)) {
  test(`every uncleared byte is written: ${name}`, () => {
    const [clean, dirty] = [0, 0xa5].map((byte) => withJunk((buffer) => buffer.fill(byte), call));
    assert.isAbove(dirty.asked, 0);
    for (const [index, data] of dirty.results.entries()) {
      assert.equal(Buffer.compare(bytesOf(data), bytesOf(clean.results[index])), 0);
    }
  });
}

test('an uncleared result has a whole buffer of its own, which can be transferred', () => {
  const { data } = tp.slice(image, ':, ::-1');
  assert.equal(data.constructor, Uint8Array);
  assert.equal(structuredClone(data.buffer, { transfer: [data.buffer] }).byteLength, image.data.length);
  assert.equal(data.length, 0);
});

test("another realm's buffer is not used", () => {
  const foreign = ({ length }) => runInNewContext(`new Uint8Array(${length})`);
  const { results, asked } = withJunk(foreign, CALLS['a slice']);
  assert.equal(asked, 1);
  assert.instanceOf(results[0].buffer, ArrayBuffer);
});

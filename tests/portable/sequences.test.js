// Round trips between the forms of a batch, and `padBatch`.

import * as tp from 'tensorprep';
import { assert, assertRefused, assertSameTensor, assertValues } from '../support/checks.js';
import { dirtyLike, iota } from '../support/dtypes.js';
import { test } from '../support/harness.js';
import { seeded } from '../support/random.js';

test('every way between lists, batches and packs agrees', () => {
  const random = seeded(4);
  for (let round = 0; round < 60; round++) {
    // Large enough to cross several windows, and to take each route.
    const [batch, steps, row] = random.pick([[3, 5, [2, 3]], [1500, 30, []], [20, 1200, [13]], [9, 20, [700]], [300, 128, [1]]]);
    const dtype = random.pick(['uint8', 'int16', 'float32', 'int64']);
    const [batchFirst, enforceSorted, paddingValue] = [random.oneIn(2), random.oneIn(2), random.pick([0, 7])];
    const lengths = random.list(batch, () => random.int(1, steps));
    if (enforceSorted) lengths.sort((a, b) => b - a);
    const source = iota([steps + batch, ...row], dtype);
    const sequences = lengths.map((length, index) => tp.slice(source, `${index}:${index + length}`));
    const assertSequences = (list) => {
      assert.equal(list.length, batch);
      for (const [index, sequence] of list.entries()) assertSameTensor(sequence, sequences[index]);
    };

    const padded = tp.padSequence(sequences, { batchFirst, paddingValue });
    assertSequences(tp.unpadSequence(padded, lengths, { batchFirst }));
    const packed = tp.packPaddedSequence(padded, Int32Array.from(lengths), { batchFirst, enforceSorted });
    assertSameTensor(tp.packSequence(sequences, { enforceSorted, out: dirtyLike(packed.data) }).data, packed.data);
    assertSequences(tp.unpackSequence({ ...packed, sortedIndices: null }));
    const back = tp.padPackedSequence(packed, { batchFirst, paddingValue, out: random.oneIn(2) ? dirtyLike(padded) : undefined });
    assertSameTensor(back.padded, padded);
    assert.deepEqual(back.lengths, lengths);
  }
});

test('a pack built by hand is checked', () => {
  const pack = { data: iota([4]), batchSizes: [3, 1] };
  assertValues(tp.padPackedSequence({ ...pack, unsortedIndices: [2, 0, 1] }).padded, [[2, 0, 1], [0, 3, 0]]);
  assertRefused(() => tp.unpackSequence({ ...pack, sortedIndices: [1, 2, 0], unsortedIndices: [1, 2, 0] }), 'INVALID_ARGUMENT', /inverses/);
  assertRefused(() => tp.unpackSequence({ ...pack, sortedIndices: [0, 0, 1] }), 'INVALID_ARGUMENT', /twice/);
  assertRefused(() => tp.unpackSequence({ ...pack, batchSizes: [3] }), 'INVALID_SHAPE');
  assertRefused(() => tp.unpackSequence({ ...pack, sorted_indices: [1, 2, 0] }), 'INVALID_ARGUMENT', /sortedIndices/);
  assertRefused(() => tp.packPaddedSequence(iota([2, 1]), [3]), 'OUT_OF_BOUNDS');
});

test('padBatch rounds up, cuts and masks', () => {
  const cases = [
    [{ multipleOf: 4 }, [[1, 2, 3, 0], [4, 0, 0, 0]], [3, 1]],
    [{ multipleOf: 4, maxLength: 3, paddingValue: -100 }, [[1, 2, 3], [4, -100, -100]], [3, 1]],
    [{ maxLength: 2, truncate: 'right' }, [[1, 2], [4, 0]], [2, 1]],
    [{ length: 2, truncate: 'left', paddingSide: 'left' }, [[2, 3], [0, 4]], [2, 1]],
  ];
  for (const [options, ids, lengths] of cases) {
    // Lists, tensors of the batch's dtype and tensors of another all give the same.
    for (const form of [(list) => list, (list) => Int32Array.from(list), (list) => BigInt64Array.from(list, BigInt)]) {
      const batch = tp.padBatch([[1, 2, 3], [4]].map(form), { ...options, dtype: 'int32', maskDtype: 'bool' });
      assertValues(batch.padded, ids);
      assertValues(batch.mask, ids.map((row) => row.map((id) => id > 0)));
      assert.deepEqual(batch.lengths, lengths);
    }
  }
  assertRefused(() => tp.padBatch([[1, 2, 3]], { maxLength: 2 }), 'OUT_OF_BOUNDS', /truncate/);
  assertRefused(() => tp.padBatch([]), 'INVALID_ARGUMENT', /empty/);
});

test('a padding value of 1 leaves the mask its own ones, whatever the two dtypes', () => {
  const dtypes = ['uint8', 'int16', 'int32', 'int64'];
  for (const [dtype, maskDtype] of dtypes.flatMap((dtype) => dtypes.map((maskDtype) => [dtype, maskDtype]))) {
    for (const length of [8, 512, 1024, 9000]) {
      for (const sequence of [[5, 6], tp.tensor([5, 6], dtype)]) {
        const { padded, mask } = tp.padBatch([sequence], { dtype, maskDtype, length, paddingValue: 1 });
        const row = (first, rest) => [[...first, ...new Array(length - 2).fill(rest)]];
        assertSameTensor(padded, tp.tensor(row([5, 6], 1), dtype));
        assertSameTensor(mask, tp.tensor(row([1, 1], 0), maskDtype));
      }
    }
  }
});

test('padBatch pads any axis, converting or not', () => {
  for (const dtype of [undefined, 'float32']) {
    const { padded, mask } = tp.padBatch([iota([2, 3]), iota([2, 1])], { axis: -1, dtype, length: 2, truncate: 'left' });
    assertValues(padded, [[[1, 2], [4, 5]], [[0, 0], [1, 0]]]);
    assertValues(mask, [[1n, 1n], [1n, 0n]]);
  }
});

test('padBatch converts integers exactly, and nothing else', () => {
  assertValues(tp.padBatch([[-1, 2 ** 31, 2 ** 53 - 1, 2n ** 62n, 7]]).padded, [[-1n, 2n ** 31n, 2n ** 53n - 1n, 2n ** 62n, 7n]]);
  assertValues(tp.padBatch([[1, 2], [3], BigInt64Array.of(4n)], { paddingValue: -1 }).padded, [[1n, 2n], [3n, -1n], [4n, -1n]]);
  assertValues(tp.padBatch([[1, 2], [3]], { paddingValue: -1 }).padded, [[1n, 2n], [3n, -1n]]);
  assert.equal(tp.padBatch([[1], Int16Array.of(2)]).padded.dtype, 'int16');
  assertRefused(() => tp.padBatch([[1], [2, 1.5]]), 'INVALID_ARGUMENT', /^padBatch: sequences\[1\]\[1\] is 1.5/);
  assertRefused(() => tp.padBatch([[1, '2']]), 'INVALID_ARGUMENT');
  assertRefused(() => tp.padBatch([Int32Array.of(256)], { dtype: 'uint8' }), 'INVALID_ARGUMENT');
  assertRefused(() => tp.padBatch([[16777217]], { dtype: 'float32' }), 'INVALID_ARGUMENT', /exactly/);
  assertRefused(() => tp.padBatch([[0.1]], { dtype: 'float32' }), 'INVALID_ARGUMENT', /exactly/);
  assertRefused(() => tp.padBatch([BigInt64Array.of(2n ** 53n + 1n)], { dtype: 'float64' }), 'INVALID_ARGUMENT', /sequences\[0\].data\[0\] is 9007199254740993n/);
  assertRefused(() => tp.padBatch([Float32Array.of(1)], { dtype: 'int64' }), 'INVALID_DTYPE');
  assertRefused(() => tp.padBatch([Int32Array.of(1), Int16Array.of(1)]), 'INVALID_DTYPE');
});

test('ids are packed right whatever the batch, with sequences that end within a square', () => {
  for (const dtype of ['int32', 'int64']) {
    for (const [batch, steps] of [[4, 1], [5, 7], [6, 128], [7, 9001], [259, 64], [3001, 50]]) {
      const x = iota([batch, steps], dtype);
      const lengths = Array.from({ length: batch }, (_, index) => 1 + ((index * index * 7 + steps - 1) % steps));
      const order = [...lengths.keys()].sort((a, b) => lengths[b] - lengths[a]);
      const expected = Array.from({ length: steps }, (_, step) =>
        order.filter((index) => lengths[index] > step).map((index) => index * steps + step),
      ).flat();
      const { data } = tp.packPaddedSequence(x, lengths, { batchFirst: true, enforceSorted: false });
      assert.equal(data.data.join(), expected.join(), `${dtype} [${batch}, ${steps}]`);
    }
  }
});

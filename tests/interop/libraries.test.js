// Tensors from the real libraries that users hold them in.

import { test } from 'node:test';
import { RawImage, Tensor as TransformersTensor } from '@huggingface/transformers';
import '@tensorflow/tfjs-backend-cpu';
import * as tf from '@tensorflow/tfjs-core';
import ndarray from 'ndarray';
import * as ort from 'onnxruntime-web';
import sharp from 'sharp';
import * as tp from '../../dist/tensorprep.js';
import { assert, assertRefused, assertSameTensor, assertValues } from '../support/checks.js';
import { CLASSES, iota } from '../support/dtypes.js';

test('every dtype goes to onnxruntime and back', () => {
  for (const dtype of Object.keys(CLASSES)) {
    const x = tp.tensor([[0, 1, 1]], dtype);
    assertValues(tp.transpose(new ort.Tensor(x.dtype, x.data, x.shape)), tp.toArray(tp.transpose(x)));
  }
});

test('an onnxruntime tensor of strings, or one that was disposed of, is refused', () => {
  assertRefused(() => tp.transpose(new ort.Tensor(['a'])), 'INVALID_DTYPE');
  assertRefused(() => tp.transpose(new ort.Tensor('uint4', new Uint8Array(1), [2])), 'INVALID_DTYPE');
  const disposed = new ort.Tensor(new Float32Array(2));
  disposed.dispose();
  assertRefused(() => tp.transpose(disposed), 'INVALID_ARGUMENT', /could not be read: .*disposed/);
});

test('transformers.js tensors, as data and as lengths', () => {
  const { data, shape } = iota([2, 3], 'int64');
  const lengths = new TransformersTensor('int64', BigInt64Array.of(3n, 1n), [2]);
  assertValues(
    tp.packPaddedSequence(new TransformersTensor('int64', data, shape), lengths, { batchFirst: true }).data,
    [0n, 3n, 1n, 2n],
  );
  // A row is a view into its tensor's data.
  assertValues(tp.slice(new TransformersTensor('int64', data, shape)[1], '::-1'), [5n, 4n, 3n]);
});

test('a RawImage and sharp output are images', async () => {
  const image = iota([4, 5, 3], 'uint8');
  const png = await sharp(image.data, { raw: { width: 5, height: 4, channels: 3 } })
    .png()
    .toBuffer();
  const decoded = await sharp(png).raw().toBuffer({ resolveWithObject: true });
  for (const source of [decoded, new RawImage(Uint8ClampedArray.from(image.data), 5, 4, 3)]) {
    assertSameTensor(tp.imageToTensor(source), tp.imageToTensor(image));
    assert.include(tp.imagePlacement(source), { width: 5, height: 4 });
  }
  const deep = await sharp(png).toColourspace('rgb16').raw({ depth: 'ushort' }).toBuffer({ resolveWithObject: true });
  assertRefused(() => tp.imageToTensor(deep), 'INVALID_SHAPE');
});

test('an ndarray is read if it is row-major, and never misread', () => {
  for (const data of [
    iota([6]).data,
    iota([6], 'int64').data,
    Uint8ClampedArray.from(iota([6]).data),
    Buffer.from([0, 1, 2, 3, 4, 5]),
  ]) {
    const matrix = ndarray(data, [2, 3]);
    assert.deepEqual([...tp.transpose(matrix).data].map(Number), [0, 3, 1, 4, 2, 5]);
    for (const view of [
      matrix.transpose(1, 0),
      matrix.step(-1, 1),
      matrix.lo(1, 0),
      matrix.hi(1, 3),
      matrix.pick(null, 1),
    ]) {
      assertRefused(() => tp.transpose(view));
    }
  }
});

test('a TensorFlow.js tensor is refused, with the way in', () => {
  tf.enableProdMode();
  const x = tf.tensor([[1, 2]]);
  assertRefused(() => tp.transpose(x), 'INVALID_ARGUMENT', /dataSync\(\)/);
  assertValues(tp.transpose({ data: x.dataSync(), shape: x.shape }), [[1], [2]]);
});

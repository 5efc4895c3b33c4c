// The image functions, past what the corpus's small pictures reach.

import * as tp from 'tensorprep';
import { assert, assertRefused, assertSameTensor } from '../support/checks.js';
import { dirtyLike } from '../support/dtypes.js';
import { test } from '../support/harness.js';

const IMAGENET = { mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225] };

function noise(height, width, channels) {
  const data = Uint8Array.from({ length: height * width * channels }, (_, index) => Math.imul(index, index + 0x9e3779b1) >>> 13);
  return { dtype: 'uint8', shape: [height, width, channels], data };
}

test('one fused pass equals its steps, over several strips and tiles', () => {
  for (const [image, size, filter] of [
    [noise(70, 5000, 4), { width: 2500, height: 33 }, 'lanczos'],
    [noise(900, 300, 3), { width: 300, height: 301 }, 'bicubic'],
    [noise(40, 50, 3), { width: 4200, height: 40 }, 'bilinear'],
  ]) {
    const target = { width: size.width - 21, height: size.height + 40 };
    const steps = tp.padTo(tp.slice(tp.resize(image, size, { filter }), '..., 2::-1'), [target.height, target.width, 3], { align: 'center', crop: true, value: 114 });
    const options = { resize: size, filter, cropOrPad: target, color: 'bgr', paddingValue: 114 };
    const expected = tp.slice(tp.transpose(steps, [2, 0, 1]), 'None');
    assertSameTensor(tp.imageToTensor(image, { ...options, dtype: 'uint8', out: dirtyLike(expected) }), expected);
    // By default each float is the nearest to level / 255.
    assertSameTensor(tp.imageToTensor(image, options), { ...expected, dtype: 'float32', data: Float32Array.from(expected.data, (level) => level / 255) });
  }
});

test('a steep shrink of the height alone reads only its own rows', () => {
  for (const [height, channels] of [[7, 1], [2, 3], [31, 4]]) {
    const image = noise(1080, 24, channels);
    const sideways = tp.resize(tp.transpose(image, [1, 0, 2]), { width: height, height: 24 });
    assertSameTensor(tp.resize(image, { width: 24, height }), tp.transpose(sideways, [1, 0, 2]));
  }
});

test('normalised values are within one float32 step of the float64 answer', () => {
  const ramp = { data: Uint8Array.from({ length: 256 }, (_, level) => level), width: 256, height: 1 };
  for (const { scale = 1 / 255, mean, std } of [IMAGENET, { scale: 1, mean: [123.675, 116.28, 128], std: [1, 57.12, 3] }, { scale: -2, mean: [900, -900, 0], std: [7, -7, 1] }]) {
    tp.imageToTensor(ramp, { scale, mean, std }).data.forEach((value, index) => {
      const exact = ((index % 256) * scale - mean[index >> 8]) / std[index >> 8];
      assert.isAtMost(Math.abs(value - exact), Math.abs(exact) * 2 ** -23);
    });
  }
});

test('tensorToImage undoes imageToTensor', () => {
  const image = noise(130, 111, 3);
  const rgba = tp.pad(image, [[0, 1]], { axes: [2], value: 255 }).data;
  for (const dtype of ['float32', 'float16', 'uint8']) {
    for (const format of [{ layout: 'nchw', color: 'bgr' }, { layout: 'nhwc', color: 'rgb' }]) {
      const options = dtype === 'uint8' ? format : { ...format, ...IMAGENET };
      const { data, ...size } = tp.tensorToImage(tp.imageToTensor(image, { ...options, dtype }), options);
      assert.deepEqual([size, data[Symbol.toStringTag], data.buffer.byteLength], [{ width: 111, height: 130 }, 'Uint8ClampedArray', rgba.length]);
      assert(data.every((level, index) => level === rgba[index]), `${dtype} ${format.layout}`);
    }
  }
  const out = new Uint8ClampedArray(20);
  const { data } = tp.tensorToImage(tp.tensor([[[-1, 0.5, 2, Number.NaN, Number.POSITIVE_INFINITY]]]), { out });
  assert.strictEqual(data, out);
  assert.deepEqual([...data], [0, 128, 255, 0, 255].flatMap((level) => [level, level, level, 255]));
});

test('a batch may mix sizes and channels if they end alike', () => {
  const [images, options] = [[noise(30, 20, 1), noise(9, 40, 4)], { resize: { shortestEdge: 12 }, cropOrPad: { width: 12, height: 12 } }];
  assertSameTensor(tp.imageToTensor(images, options), tp.concat(images.map((image) => tp.imageToTensor(image, options))));
  assertRefused(() => tp.imageToTensor(images), 'INVALID_SHAPE', /image 1 ends at 40×9 pixels.*cropOrPad/);
});

test('imagePlacement maps a point back onto the picture', () => {
  const placement = tp.imagePlacement(noise(30, 60, 3), { resize: { shortestEdge: 15 }, cropOrPad: { width: 9, height: 20 } });
  assert.deepEqual(placement, { left: -10, top: 2, width: 30, height: 15, scaleX: 0.5, scaleY: 0.5 });
  assert.deepEqual(tp.imagePlacement({ width: 4, height: 2 }), { left: 0, top: 0, width: 4, height: 2, scaleX: 1, scaleY: 1 });
});

test('bad image options name their cause', () => {
  const refused = (options, code, message) => {
    assertRefused(() => tp.imageToTensor(noise(2, 2, 3), options), code, message);
    assertRefused(() => tp.imagePlacement({ width: 2, height: 2 }, options), code, message);
  };
  refused({ std: [1, 0, 1] }, 'INVALID_ARGUMENT', /std is 0/);
  refused({ resize: { shortestEdge: 2, longestEdge: 3 } }, 'INVALID_ARGUMENT', /exactly one rule/);
  refused({ resize: { width: 2 } }, 'INVALID_ARGUMENT', /both width and height/);
  refused({ resize: { shortest_edge: 2 } }, 'INVALID_ARGUMENT', /options.resize .* did you mean shortestEdge/);
  refused({ cropOrPad: { width: 32769, height: 1 } }, 'TOO_LARGE', /32768/);
  refused({ dtype: 'uint8', mean: 0 }, 'INVALID_ARGUMENT', /no scale, mean or std/);
  refused({ dtype: 'int32' }, 'INVALID_DTYPE');
  refused({ paddingValue: 0.5 }, 'INVALID_ARGUMENT', /paddingValue, a level before normalising, is 0.5/);
  refused({ color: 'gray', mean: [0, 0, 0] }, 'INVALID_ARGUMENT', /mean/);
  assertRefused(() => tp.resize(tp.tensor([[[0.5]]]), { longestEdge: 2 }), 'INVALID_DTYPE');
  assertRefused(() => tp.tensorToImage(tp.imageToTensor(noise(5, 5, 3), { layout: 'nhwc' })), 'INVALID_SHAPE', /layout "nchw"/);
});

import '@tensorflow/tfjs-backend-cpu';
import { setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import * as tf from '@tensorflow/tfjs-core';
import { affine, letterboxPads, narrowed, rangeLength } from './shared.js';

function peer(backend) {
  /** Its only integer dtype is int32, so smaller ones are widened and narrowed again. */
  const call =
    (x, compute, like = x.data) =>
    () => {
      if (tf.getBackend() !== backend) tf.setBackend(backend);
      const data = x.dtype === 'float32' ? x.data : new Int32Array(x.data);
      return narrowed(
        tf.tidy(() => compute(tf.tensor(data, x.shape)).dataSync()),
        like,
      );
    };
  return {
    name: `tfjs ${backend}`,
    pad(x, { pads, mode, value }) {
      if (mode === 'constant') return call(x, (t) => tf.pad(t, pads, value));
      // A symmetric pad of one element is an edge pad.
      return call(x, (t) => tf.mirrorPad(t, pads, mode === 'edge' ? 'symmetric' : mode));
    },
    slice(x, { ranges }) {
      const [begin, end, strides] = [0, 1, 2].map((part) => ranges.map((range) => range[part]));
      if (strides.includes(-1)) return call(x, (t) => tf.reverse(t, strides.indexOf(-1)));
      if (strides.every((step) => step === 1)) return call(x, (t) => tf.slice(t, begin, ranges.map(rangeLength)));
      return call(x, (t) => tf.stridedSlice(t, begin, end, strides));
    },
    transpose: (x, { axes }) => call(x, (t) => tf.transpose(t, axes)),
    add: (x, { addend }) => call(x, (t) => tf.add(t, addend.data)),
    frame: (x, { length, hop }) => call(x, (t) => tf.signal.frame(t, length, hop)),
    letterbox(x, spec) {
      const { gain, bias } = affine(spec);
      const padded = (t) => tf.pad(tf.slice(t, [0, 0, 0], [-1, -1, 3]), letterboxPads(x, spec), spec.level);
      return call(x, (t) => tf.transpose(tf.add(tf.mul(tf.cast(padded(t), 'float32'), gain), bias), [2, 0, 1]), gain);
    },
  };
}

export default async function load(modulesUrl) {
  if (modulesUrl) setWasmPaths(`${modulesUrl}/@tensorflow/tfjs-backend-wasm/dist/`);
  tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', false);
  tf.enableProdMode();
  for (const backend of ['wasm', 'cpu']) await tf.setBackend(backend);
  return [peer('cpu'), peer('wasm')];
}

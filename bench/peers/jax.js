import { defaultDevice, init, jit, numpy as np } from '@jax-js/jax';
import { affine, letterboxPads, narrowed, rangeLength } from './shared.js';

/** Its smallest integer dtype is int32, so smaller ones are widened and narrowed again. */
function call(x, compute, like = x.data) {
  const compiled = jit(compute);
  return () =>
    narrowed(
      compiled(np.array(x.dtype === 'float32' ? x.data : new Int32Array(x.data), { shape: x.shape })).dataSync(),
      like,
    );
}

export default async function load() {
  await init('wasm');
  defaultDevice('wasm');
  const peer = {
    name: 'jax-js',
    pad(x, { pads, mode, value }) {
      // It pads only with zeros, which a subtraction and an addition turn into any value.
      return mode === 'constant'
        ? call(x, (a) => (value ? np.pad(a.sub(value), pads).add(value) : np.pad(a, pads)))
        : undefined;
    },
    slice(x, { ranges }) {
      const flipped = ranges.findIndex(([, , step]) => step < 0);
      if (flipped >= 0) return call(x, (a) => np.flip(a, flipped));
      // It has no steps, so each axis is split in two and the inner one indexed.
      const split = ranges.flatMap((range) => [rangeLength(range), range[2]]);
      return call(x, (a) =>
        a
          .slice(...ranges.map(([start, stop]) => [start, stop]))
          .reshape(split)
          .slice(...ranges.flatMap(() => [[], 0])),
      );
    },
    transpose: (x, { axes }) => call(x, (a) => np.transpose(a, axes)),
    add: (x, { addend }) => call(x, (a) => a.add(np.array(addend.data))),
    letterbox(x, spec) {
      const { gain, bias } = affine(spec);
      const padded = (a) => np.pad(a.slice([], [], [0, 3]).sub(spec.level), letterboxPads(x, spec)).add(spec.level);
      return call(
        x,
        (a) => np.transpose(padded(a).astype(np.float32).mul(np.array(gain)).add(np.array(bias)), [2, 0, 1]),
        gain,
      );
    },
  };
  return [peer];
}

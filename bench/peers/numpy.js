import * as np from 'numpy-ts';
import { affine, letterboxPads } from './shared.js';

/** `compute` passes every array that it makes through `keep`, so that their wasm memory is freed. */
const call = (x, compute) => () => {
  const made = [];
  const keep = (array) => made[made.push(array) - 1];
  const wrap = ({ data, dtype, shape }) => keep(keep(np.frombuffer(data.buffer, dtype)).reshape(...shape));
  const data = keep(compute(wrap(x), keep, wrap)).data.slice();
  for (const array of made) array.dispose();
  return data;
};

export default async () => [
  {
    name: 'numpy-ts',
    pad: (x, { pads, mode, value }) => call(x, (a) => np.pad(a, pads, mode, value)),
    slice(x, { ranges }) {
      const flipped = ranges.findIndex(([, , step]) => step < 0);
      if (flipped >= 0) return call(x, (a, keep) => keep(np.flip(a, flipped)).copy());
      const index = ranges.map((range) => range.join(':'));
      return call(x, (a, keep) => keep(a.slice(...index)).copy());
    },
    transpose: (x, { axes }) => call(x, (a, keep) => keep(a.transpose(axes)).copy()),
    add: (x, { addend }) => call(x, (a, _, wrap) => np.add(a, wrap(addend))),
    letterbox(x, spec) {
      const [gain, bias] = Object.values(affine(spec)).map((data) => ({ data, dtype: 'float32', shape: [3, 1, 1] }));
      return call(x, (a, keep, wrap) => {
        const padded = keep(
          np.pad(keep(keep(a.slice(':', ':', ':3')).copy()), letterboxPads(x, spec), 'constant', spec.level),
        );
        const planes = keep(keep(keep(padded.transpose([2, 0, 1])).copy()).astype('float32'));
        return np.add(keep(np.multiply(planes, wrap(gain))), wrap(bias));
      });
    },
  },
];

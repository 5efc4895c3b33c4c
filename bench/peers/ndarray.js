import ndarray from 'ndarray';
import ops from 'ndarray-ops';
import { affine, letterboxPads, rangeLength } from './shared.js';

const blank = (Class, shape) => ndarray(new Class(shape.reduce((count, size) => count * size, 1)), shape);

function copied(view) {
  const out = blank(view.data.constructor, view.shape);
  ops.assign(out, view);
  return out.data;
}

const wrap = (x) => ndarray(x.data, x.shape);

export default async () => [
  {
    name: 'ndarray',
    pad(x, { pads, mode, value }) {
      if (mode !== 'constant') return undefined;
      const [shape, before] = [
        x.shape.map((size, axis) => size + pads[axis][0] + pads[axis][1]),
        pads.map(([pad]) => pad),
      ];
      return () => {
        const out = blank(x.data.constructor, shape);
        if (value) out.data.fill(value);
        ops.assign(out.lo(...before).hi(...x.shape), wrap(x));
        return out.data;
      };
    },
    slice(x, { ranges }) {
      const [low, steps, sizes] = [
        ranges.map(([start, , step]) => (step > 0 ? start : 0)),
        ranges.map(([, , step]) => step),
        ranges.map(rangeLength),
      ];
      return () =>
        copied(
          wrap(x)
            .lo(...low)
            .step(...steps)
            .hi(...sizes),
        );
    },
    transpose:
      (x, { axes }) =>
      () =>
        copied(wrap(x).transpose(...axes)),
    frame:
      (x, { length, hop }) =>
      () =>
        copied(ndarray(x.data, [1 + Math.floor((x.shape[0] - length) / hop), length], [hop, 1])),
    add:
      (x, { addend }) =>
      () => {
        const out = blank(Float32Array, x.shape);
        ops.add(out, wrap(x), ndarray(addend.data, x.shape, [0, 1]));
        return out.data;
      },
    letterbox(x, spec) {
      const [{ gain, bias }, [[top]]] = [affine(spec), letterboxPads(x, spec)];
      return () => {
        const out = blank(Float32Array, [3, spec.side, spec.side]);
        for (let channel = 0; channel < 3; channel++) {
          const picture = out.pick(channel).lo(top).hi(x.shape[0]);
          out.data.fill(
            spec.level * gain[channel] + bias[channel],
            channel * spec.side ** 2,
            (channel + 1) * spec.side ** 2,
          );
          ops.muls(picture, wrap(x).pick(null, null, channel), gain[channel]);
          ops.addseq(picture, bias[channel]);
        }
        return out.data;
      };
    },
  },
];

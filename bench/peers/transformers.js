import { RawImage, Tensor } from '@huggingface/transformers';

const wrap = (x) => new Tensor(x.dtype, x.data, x.shape);
const image = ({ data, shape: [height, width, channels] }) => new RawImage(data, width, height, channels);

export default async () => [
  {
    name: 'transformers.js',
    pad: (x, { pads, value }) =>
      value === 255 && pads.flat().join('') === '000001' ? () => image(x).rgba().data : undefined,
    slice(x, { ranges }) {
      if (x.shape[2] === 4 && ranges[2][1] === 3) return () => image(x).rgb().data;
      const bounds = ranges.map(([start, stop]) => [start, stop]);
      return ranges.every(([, , step]) => step === 1) ? () => wrap(x).slice(...bounds).data : undefined;
    },
    transpose:
      (x, { axes }) =>
      () =>
        wrap(x).permute(...axes).data,
  },
];

// Random images, to a model's input and back.

import { count } from '../../tests/support/dtypes.js';
import { filled } from '../data.js';
import { compile } from './codegen.js';

function imageSides(random, pixels) {
  const width = random.logInt(Math.max(1, Math.sqrt(pixels) / 3), Math.sqrt(pixels) * 3);
  return [Math.ceil(pixels / width), width];
}

export function imageToTensor(random, bytes) {
  const [channels, layout] = [random.pick([1, 3, 4]), random.pick(['nchw', 'nhwc'])];
  const x = filled('uint8', [...imageSides(random, bytes / 12), channels]);
  const pixels = x.data.length / channels;
  const writes = [0, 1, 2].map(
    (c) =>
      `out[${layout === 'nchw' ? `i + ${c * pixels}` : `3 * i + ${c}`}] = src[${channels} * i + ${c % channels}] * (1 / 255);`,
  );
  return {
    x,
    detail: layout,
    ours: (tp, out) => tp.imageToTensor(x, { layout, out }).data,
    loop: compile(
      { src: x.data },
      `const out = new Float32Array(${3 * pixels}); for (let i = 0; i < ${pixels}; i++) { ${writes.join('')} } return out;`,
    ),
  };
}

export function tensorToImage(random, bytes) {
  const [channels, layout, sides] = [
    random.pick([1, 3]),
    random.pick(['nchw', 'nhwc']),
    imageSides(random, bytes / 12),
  ];
  const x = filled('float32', layout === 'nchw' ? [channels, ...sides] : [...sides, channels]);
  const pixels = count(sides);
  const writes = [0, 1, 2].map(
    (c) =>
      `out[4 * i + ${c}] = src[${layout === 'nchw' ? `i + ${(c % channels) * pixels}` : `${channels} * i + ${c % channels}`}] * 2;`,
  );
  return {
    x,
    detail: layout,
    ours: (tp, out) => tp.tensorToImage(x, { layout, scale: 0.5, out }).data,
    loop: compile(
      { src: x.data },
      `const out = new Uint8ClampedArray(${4 * pixels}); for (let i = 0; i < ${pixels}; i++) { ${writes.join('')} out[4 * i + 3] = 255; } return out;`,
    ),
  };
}

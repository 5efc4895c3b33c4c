/** The image panel's functions: each turns the controls into a call, and into the code of that call. */

import {
  type ImageToTensorOptions,
  imageToTensor,
  type PadMode,
  pad,
  slice,
  stridedSlice,
  type Tensor,
} from 'tensorprep';

export interface Step {
  readonly code: string;
  readonly run: () => Tensor;
  /** How a model's input was normalised. */
  readonly format?: Pick<ImageToTensorOptions, 'mean' | 'std'>;
}

const square = (side: number): { width: number; height: number } => ({ width: side, height: side });

const RECIPES: Record<string, ImageToTensorOptions<'float32'>> = {
  YOLO: { resize: { longestEdge: 640 }, antialias: false, cropOrPad: square(640), paddingValue: 114 },
  ResNet: {
    resize: { shortestEdge: 256 },
    cropOrPad: square(224),
    mean: [0.485, 0.456, 0.406],
    std: [0.229, 0.224, 0.225],
  },
  CLIP: {
    resize: { shortestEdge: 224 },
    filter: 'bicubic',
    cropOrPad: square(224),
    mean: [0.48145466, 0.4578275, 0.40821073],
    std: [0.26862954, 0.26130258, 0.27577711],
  },
};

/** A value as JavaScript source. */
function source(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(source).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  return `{ ${Object.entries(value)
    .map(([key, entry]) => `${key}: ${source(entry)}`)
    .join(', ')} }`;
}

function step<Args extends unknown[]>(
  name: string,
  op: (image: Tensor, ...args: Args) => Tensor,
  image: Tensor,
  ...args: Args
): Step {
  return { code: `${name}(image, ${args.map(source).join(', ')});`, run: () => op(image, ...args) };
}

export function stepFor(image: Tensor, field: (name: string) => string): Step {
  const op = field('op');
  if (op === 'slice') return step(op, slice, image, field('index'));
  if (op === 'pad') {
    const pads = [field('rows'), field('columns'), 0].map((width) => [Number(width), Number(width)]);
    return step(op, pad, image, pads, { mode: field('mode') as PadMode });
  }
  if (op === 'stridedSlice') {
    const strides = [field('rowStride'), field('columnStride')].map(Number);
    return step(op, stridedSlice, image, [0, 0], [0, 0], strides, { beginMask: 3, endMask: 3 });
  }
  const recipe = RECIPES[field('recipe')] ?? {};
  return { ...step(op, imageToTensor<'float32'>, image, recipe), format: { mean: recipe.mean, std: recipe.std } };
}

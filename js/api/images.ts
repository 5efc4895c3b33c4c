/** From pixels to a model's input, and back. */

import * as wasm from '#bindings';
import { arrayType, bufferOf, byteOffsetOf, lengthOf } from '../core/arrays.js';
import { Call, type Reader } from '../core/call.js';
import { mismatch } from '../error.js';
import { draw, drawableSize } from '../read/drawable.js';
import { out, tensor } from '../read/tensor.js';
import {
  checkedLength,
  choice,
  dtype,
  finite,
  flag,
  flagged,
  integer,
  listOf,
  MAX_TENSORS,
  optional,
  options,
  or,
  record,
} from '../read/values.js';
import type { Drawable, OutOption, Tensor, TensorLike } from '../types.js';

/** uint8 `[height, width, channels]` with 1, 3 or 4 channels, or something that a canvas can draw. */
export type ImageLike = TensorLike | Drawable;

/** A size in pixels. */
export interface ImageSize {
  readonly width: number;
  readonly height: number;
}

type Only<Rule> = Rule &
  Partial<Record<Exclude<'width' | 'height' | 'shortestEdge' | 'longestEdge', keyof Rule>, undefined>>;

/** The size to resize to. The other side is rounded down under `shortestEdge`, and to the nearest under `longestEdge`. */
export type Resize = Only<ImageSize> | Only<{ readonly shortestEdge: number }> | Only<{ readonly longestEdge: number }>;

const FILTERS = ['nearest', 'bilinear', 'bicubic', 'lanczos'] as const;

/** A resampling filter. Each gives Pillow 12's bytes. */
export type Filter = (typeof FILTERS)[number];
/** The channels of a model's input. */
export type Color = 'rgb' | 'bgr' | 'gray';
/** The order of a model input's axes. */
export type ImageLayout = 'nchw' | 'nhwc';

type ImageDType = 'float32' | 'float16' | 'uint8';
type PerChannel = number | ArrayLike<number>;

interface SamplingOptions {
  /** @defaultValue `'bilinear'` */
  filter?: Filter | undefined;
  /** Whether to stretch the filter when shrinking. Without it, `bilinear` is OpenCV's `INTER_LINEAR`. @defaultValue true */
  antialias?: boolean | undefined;
}

/** A value is `(level * scale - mean) / std`. A `uint8` tensor holds levels, and takes none of the three. */
interface FormatOptions {
  /** @defaultValue `'rgb'` */
  color?: Color | undefined;
  /** @defaultValue `'nchw'` */
  layout?: ImageLayout | undefined;
  /** @defaultValue 1 / 255 */
  scale?: number | undefined;
  /** One number, or one for each of the tensor's channels. @defaultValue 0 */
  mean?: PerChannel | undefined;
  /** One number, or one for each of the tensor's channels. @defaultValue 1 */
  std?: PerChannel | undefined;
}

/** The options of {@link resize}. */
export interface ResizeOptions extends SamplingOptions, OutOption<'uint8'> {}

/** The options of {@link imageToTensor} and {@link imagePlacement}. */
export interface ImageToTensorOptions<D extends ImageDType = ImageDType>
  extends SamplingOptions,
    FormatOptions,
    OutOption<NoInfer<D>> {
  /** @defaultValue the size that the image has */
  resize?: Resize | null | undefined;
  /** The result's size: what is larger is cropped, and what is smaller is padded. */
  cropOrPad?: ImageSize | null | undefined;
  /** @defaultValue `'center'` */
  align?: 'center' | 'start' | undefined;
  /** A whole level, normalised like any pixel: one, or one for each channel. @defaultValue 0 */
  paddingValue?: PerChannel | undefined;
  /** @defaultValue `'float32'` */
  dtype?: D | undefined;
}

/** The options of {@link tensorToImage}. */
export interface TensorToImageOptions extends FormatOptions, OutOption<'uint8'> {}

/** Where the whole resized picture lies in the result. A point maps back as `(x - left) / scaleX`. */
export interface Placement extends ImageSize {
  /** Negative where the picture was cropped. */
  readonly left: number;
  readonly top: number;
  readonly scaleX: number;
  readonly scaleY: number;
}

/** Opaque RGBA, ready for `new ImageData(data, width, height)`. */
export interface RgbaPixels extends ImageSize {
  readonly data: ReturnType<Uint8ClampedArray['slice']>;
}

const side = optional(integer);
const resizeRule = record({ width: side, height: side, shortestEdge: side, longestEdge: side });
const exactSize = record({ width: integer, height: integer });
const numberList = listOf('a number, or one for each channel', finite);
const perChannel = optional((call, value) => {
  const list = value as ArrayLike<unknown>;
  numberList(
    call,
    typeof value === 'number'
      ? [value]
      : arrayType(value)
        ? Array.from({ length: checkedLength(list) }, (_, index) => list[index])
        : value,
  );
});

const SAMPLING = { filter: or('bilinear', choice(FILTERS)), antialias: or(true, flag) };
const FORMAT = {
  color: or('rgb', choice(['rgb', 'bgr', 'gray'])),
  layout: or('nchw', choice(['nchw', 'nhwc'])),
  scale: optional(finite),
  mean: perChannel,
  std: perChannel,
};
const toTensorOptions = options({
  resize: flagged(resizeRule),
  cropOrPad: flagged(exactSize),
  align: or('center', choice(['center', 'start'])),
  ...SAMPLING,
  ...FORMAT,
  paddingValue: perChannel,
  dtype: or('float32', dtype),
  out,
});

function checkOneImage(value: unknown): asserts value is object {
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return;
  throw mismatch(
    value,
    'one decoded image: { data, width, height }, a uint8 tensor, or something that a canvas can draw',
  );
}

/** The size of a drawable or of a bare `{ width, height }`, or else the image itself. */
const imageOrSize: Reader = (call, value) => {
  checkOneImage(value);
  const isBare = !('data' in value) && 'width' in value;
  const size = drawableSize(value) ?? (isBare ? (value as ImageSize) : undefined);
  call.numbers.push(size ? 0 : 1);
  if (size) exactSize(call, { width: size.width, height: size.height });
  else tensor(call, value);
};

const image: Reader = (call, value) => {
  checkOneImage(value);
  const size = drawableSize(value);
  if (size) {
    // Rust refuses a side past the limit, before anything is drawn.
    const check = new Call(call.name);
    toTensorOptions(check, undefined);
    imageOrSize(check, size);
    check.attempt(wasm.imagePlacement);
  }
  tensor(call, size ? draw(value, size) : value);
};

const resizeOptions = options({ ...SAMPLING, out });

/**
 * Resizes an image, each channel on its own, with Pillow 12's bytes.
 * @example resize(photo, { longestEdge: 512 }, { filter: 'lanczos' }); // uint8 [384, 512, 4]
 */
export function resize(source: ImageLike, to: Resize, options?: ResizeOptions): Tensor<'uint8'> {
  const call = new Call('resize').read('image', image, source).read('to', resizeRule, to);
  return call.read('options', resizeOptions, options).run(wasm.resize).result();
}

const imageList = listOf('an array of images', image, MAX_TENSORS);
const images: Reader = (call, value) => {
  if (Array.isArray(value)) return imageList(call, value);
  call.numbers.push(1);
  image(call, value);
};

/**
 * Converts, resizes, crops or pads, and normalises images into a model's input, in one pass.
 * @example
 * imageToTensor(photo, { resize: { shortestEdge: 256 }, cropOrPad: { width: 224, height: 224 } });
 * // float32 [1, 3, 224, 224]
 */
export function imageToTensor<D extends ImageDType = 'float32'>(
  source: ImageLike | readonly ImageLike[],
  options?: ImageToTensorOptions<D>,
): Tensor<NoInfer<D>> {
  const call = new Call('imageToTensor').read('options', toTensorOptions, options);
  return call.read('image', images, source).run(wasm.imageToTensor).result();
}

/**
 * Where {@link imageToTensor} puts the picture, for mapping a model's boxes back onto it.
 * @example
 * imagePlacement({ width: 1280, height: 720 }, { resize: { longestEdge: 640 }, cropOrPad: { width: 640, height: 640 } });
 * // { left: 0, top: 140, width: 640, height: 360, scaleX: 0.5, scaleY: 0.5 }
 */
export function imagePlacement(source: ImageLike | ImageSize, options?: ImageToTensorOptions): Placement {
  const call = new Call('imagePlacement').read('options', toTensorOptions, options).read('image', imageOrSize, source);
  const [left = 0, top = 0, width = 0, height = 0, ownWidth = 0, ownHeight = 0] = call.run(wasm.imagePlacement).list(0);
  return { left, top, width, height, scaleX: width / ownWidth, scaleY: height / ownHeight };
}

const toImageOptions = options({ ...FORMAT, out });

/**
 * Undoes the normalisation of one image of 1 or 3 channels. It rounds, clamps and gives opaque RGBA.
 * @example const { data, width, height } = tensorToImage(x); new ImageData(data, width, height);
 */
export function tensorToImage(x: TensorLike, options?: TensorToImageOptions): RgbaPixels {
  const call = new Call('tensorToImage').read('x', tensor, x).read('options', toImageOptions, options);
  const { data, shape } = call.run(wasm.tensorToImage).result();
  const clamped = arrayType(data)?.converts
    ? data
    : new Uint8ClampedArray(bufferOf(data), byteOffsetOf(data), lengthOf(data));
  return { data: clamped as RgbaPixels['data'], width: shape[1] as number, height: shape[0] as number };
}

/**
 * Prepares tensors for ML models, with the same bytes as NumPy, PyTorch, TensorFlow and Pillow.
 * Every function is synchronous, and there is nothing to initialise.
 * @packageDocumentation
 */

export type { Nested, ValueOf, Values } from './api/arrays.js';
export { get, tensor, toArray } from './api/arrays.js';
export type { Batch, PadBatchOptions, PadSequenceOptions, Side } from './api/batching.js';
export { padBatch, padSequence, unpadSequence } from './api/batching.js';
export type {
  Color,
  Filter,
  ImageLayout,
  ImageLike,
  ImageSize,
  ImageToTensorOptions,
  Placement,
  Resize,
  ResizeOptions,
  RgbaPixels,
  TensorToImageOptions,
} from './api/images.js';
export { imagePlacement, imageToTensor, resize, tensorToImage } from './api/images.js';
export type {
  BatchFirstOption,
  PackedLike,
  PackedSequence,
  PackPaddedSequenceOptions,
  PackSequenceOptions,
  PadPackedSequenceOptions,
} from './api/packing.js';
export { packPaddedSequence, packSequence, padPackedSequence, unpackSequence } from './api/packing.js';
export type { PadMode, PadOptions, PadShapeOptions, Pads, PadToOptions, TargetSize } from './api/padding.js';
export { pad, padTo } from './api/padding.js';
export type { Bounds, Dim, Dims, ShapeFor } from './api/shapes.js';
export { numel, padShape, sliceShape, stridedSliceShape, strides } from './api/shapes.js';
export type {
  FrameOptions,
  SliceOptions,
  SliceShapeOptions,
  StridedSliceOptions,
  StridedSliceShapeOptions,
} from './api/slicing.js';
export { frame, slice, stridedSlice } from './api/slicing.js';
export { add, concat, reshape, transpose } from './api/tensors.js';
export type { ErrorCode, ErrorDetails } from './error.js';
export { TensorError } from './error.js';
export type * from './types.js';

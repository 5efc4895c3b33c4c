// One valid call of each public function, with every argument and option given.

import { iota } from './dtypes.js';

const image = () => ({ data: iota([36], 'uint8').data, width: 4, height: 3, channels: 3 });
const sequences = () => [iota([2, 2]), iota([3, 2])];
const pack = () => ({ data: iota([5, 2]), batchSizes: [2, 2, 1], sortedIndices: [1, 0], unsortedIndices: [1, 0] });
const masks = { beginMask: 1, endMask: 0, ellipsisMask: 0, newAxisMask: 0, shrinkAxisMask: 2, strict: false };
const format = () => ({ color: 'bgr', layout: 'nchw', scale: 0.5, mean: [1, 2, 3], std: 2 });
const toTensor = () => ({
  ...{ resize: { longestEdge: 6 }, filter: 'bicubic', antialias: true, cropOrPad: { width: 5, height: 5 }, align: 'start' },
  ...{ paddingValue: [1, 2, 3], dtype: 'float32', ...format(), out: new Float32Array(75).fill(9) },
});
const out = (length) => new Int32Array(length).fill(9);

/** Each gives fresh arguments. */
export const CALLS = {
  tensor: () => [[[1, 2], [3, 4]], [4], 'int32'],
  toArray: () => [iota([2, 3])],
  get: () => [iota([2, 3]), [1, -1]],
  numel: () => [[2, 3]],
  strides: () => [[2, 3]],
  reshape: () => [{ data: out(6), dims: [2, 3], type: 'int32' }, [3, -1]],
  transpose: () => [{ ...iota([2, 3]), stride: [3, 1] }, [1, 0], { out: out(6) }],
  concat: () => [sequences(), 0, { out: out(10) }],
  add: () => [iota([2, 3]), iota([3]), { out: out(6) }],
  pad: () => [iota([2, 3]), [[1, 2]], { mode: 'constant', value: 5, axes: [1], out: out(12) }],
  padTo: () => [iota([2, 3]), [1, { multipleOf: 4 }], { mode: 'wrap', value: 0, align: 'end', crop: true, out: out(4) }],
  stridedSlice: () => [iota([2, 3]), [0, 1], [2, 2], [1, 1], { ...masks, out: out(2) }],
  slice: () => [iota([2, 3]), '::-1, 1:', { strict: true, out: out(4) }],
  frame: () => [iota([5]), 3, 2, { axis: 0, padEnd: true, value: 1, out: out(9) }],
  padShape: () => [['S-1', 3], [[1, 2]], { mode: 'edge', value: 0, axes: [0] }],
  stridedSliceShape: () => [['S', 3], [0, 1], ['S-1', 2], [1, 1], { ...masks }],
  sliceShape: () => [['S', null, 4], '1:, ...', { strict: true }],
  packPaddedSequence: () => [iota([2, 3]), [2, 3], { batchFirst: true, enforceSorted: false, out: out(5) }],
  padPackedSequence: () => [pack(), { batchFirst: true, paddingValue: 1, totalLength: 4, out: out(16) }],
  packSequence: () => [sequences(), { enforceSorted: false, out: out(10) }],
  unpackSequence: () => [pack()],
  padSequence: () => [sequences(), { batchFirst: false, paddingValue: 1, paddingSide: 'left', out: out(12) }],
  unpadSequence: () => [iota([2, 3]), [2, 3], { batchFirst: true }],
  padBatch: () => [
    [[1, 2, 3], iota([2], 'int16')],
    { paddingValue: 1, paddingSide: 'left', axis: 0, length: null, maxLength: 3, multipleOf: 2, truncate: 'left', dtype: 'int64', maskDtype: 'bool' },
  ],
  resize: () => [image(), { width: 2, height: 5 }, { filter: 'lanczos', antialias: false, out: new Uint8Array(30).fill(9) }],
  imageToTensor: () => [[image()], toTensor()],
  imagePlacement: () => [{ width: 4, height: 3 }, toTensor()],
  tensorToImage: () => [iota([1, 3, 2, 2], 'float32'), { ...format(), out: new Uint8ClampedArray(16).fill(9) }],
};

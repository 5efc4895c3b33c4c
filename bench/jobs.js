// The jobs that the targets are stated for.
//
// `make()` builds one: its input `x`, our call `ours(tp, out)`, the hand-written `loop()`, and a
// `spec` from which each peer builds its own best call. Calls give the result's typed array.

import { seeded } from '../tests/support/random.js';
import { filled, photo } from './data.js';
import * as loops from './loops.js';

/** The least speed-up over the fastest library and over the JS loop, for each kind of job. */
export const TARGETS = {
  shuffle: { library: 2, loop: 3, byCarry: true, withOut: true },
  fused: { library: 2, loop: 3, byCarry: true, withOut: true },
  mixed: { library: 2, loop: 1.5, byCarry: true, withOut: true },
  rows: { library: 2, loop: 0.9, withOut: true },
  sparse: { library: 0.9, loop: 0.8 },
  tiny: { library: 1.5, loop: 0.5 },
  resize: { library: 2 },
  other: { loop: 0.8 },
  'other, tiny': {},
};

const SHORT = { uint8: 'u8', int16: 'i16', int64: 'i64', float32: 'f32' };

function job(kind, title, dtype, shape, make) {
  const build = () => {
    const x = filled(dtype, shape);
    return { x, ...make(x) };
  };
  return { kind, name: `${title} [${shape}] ${SHORT[dtype]}`, make: build };
}

const padding = (pads, options, loop) => (x) => ({
  spec: { op: 'pad', pads, mode: 'constant', value: 0, ...options },
  ours: (tp, out) => tp.pad(x, pads, out ? { ...options, out } : options).data,
  loop: () => loop(x.data, x.shape),
});

/** `ranges` has `[start, stop, step]` for each axis, with nothing left out and no bound negative but a last -1. */
const slicing = (index, ranges, loop) => (x) => ({
  spec: { op: 'slice', ranges },
  ours: (tp, out) => tp.slice(x, index, out && { out }).data,
  loop: () => loop(x.data, x.shape),
});

const transposing = (axes, loop) => (x) => ({
  spec: { op: 'transpose', axes },
  ours: (tp, out) => tp.transpose(x, axes, out && { out }).data,
  loop: () => loop(x.data, x.shape),
});

/** From a quarter of the steps to all of them, longest first. */
function lengthsFor([batch, steps]) {
  const random = seeded(batch);
  return random.list(batch, (index) => (index ? random.int(steps / 4, steps) : steps)).sort((a, b) => b - a);
}

const packing = (loop) => (x) => {
  const lengths = lengthsFor(x.shape);
  return {
    ours: (tp, out) => tp.packPaddedSequence(x, lengths, { batchFirst: true, out }).data.data,
    loop: () => loop(x.data, x.shape, lengths),
  };
};

function unpacking({ shape }) {
  const lengths = lengthsFor(shape);
  const batchSizes = Array.from({ length: shape[1] }, (_, step) => lengths.filter((length) => length > step).length);
  const x = filled('float32', [batchSizes.reduce((sum, size) => sum + size), shape[2]]);
  return {
    x,
    ours: (tp, out) => tp.padPackedSequence({ data: x, batchSizes }, { batchFirst: true, out }).padded.data,
    loop: () => loops.unpackShortRows(x.data, shape, batchSizes),
  };
}

function fused(x) {
  const recipe = { side: 640, level: 114, mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225] };
  const options = { cropOrPad: { width: 640, height: 640 }, paddingValue: 114, mean: recipe.mean, std: recipe.std };
  return {
    spec: { op: 'letterbox', ...recipe },
    tolerance: 1e-5,
    ours: (tp, out) => tp.imageToTensor(x, out ? { ...options, out } : options).data,
    loop: () => loops.letterboxNormalised(x.data, x.shape, recipe),
  };
}

function adding(x) {
  const bias = filled('float32', x.shape.slice(-1));
  return {
    spec: { op: 'add', addend: bias },
    ours: (tp, out) => tp.add(x, bias, out && { out }).data,
    loop: () => loops.addBias(x.data, bias.data),
  };
}

function tokenLists() {
  const random = seeded(64);
  // Without `| 0`, the engine would hold some lists as floats, which a tokenizer's are not.
  const id = () => random.int(0, 30_521) | 0;
  const lists = random.list(64, (index) => random.list(index ? random.int(16, 256) : 256, id));
  const ours = (tp) => {
    const { padded, mask } = tp.padBatch(lists);
    return [padded.data, mask.data];
  };
  return { x: { data: Int32Array.from(lists.flat()) }, lists, noOut: true, ours, loop: () => loops.padTokenLists(lists) };
}

const framing = (x) => ({
  spec: { op: 'frame', length: 400, hop: 160 },
  ours: (tp, out) => tp.frame(x, 400, 160, out && { out }).data,
  loop: () => loops.frames(x.data, 400, 160),
});

export const RESIZES = [[1920, 1080, 398, 224], [641, 427, 336, 224], [500, 375, 1024, 768]];

const resizeJobs = RESIZES.map(([fromWidth, fromHeight, width, height]) => ({
  kind: 'resize',
  name: `lanczos RGBA ${fromWidth}×${fromHeight} to ${width}×${height}`,
  make() {
    const x = photo(fromWidth, fromHeight);
    const ours = (tp, out) => tp.resize(x, { width, height }, { filter: 'lanczos', out }).data;
    return { x, spec: { op: 'resize', width, height }, tolerance: 4, ours };
  },
}));

const all = (size) => [0, size, 1];
const both = (...pads) => pads.map((pad) => [pad, pad]);

export const JOBS = [
  job('shuffle', 'RGB to RGBA', 'uint8', [720, 1280, 3], padding([[0, 0], [0, 0], [0, 1]], { value: 255 }, loops.rgbToRgba)),
  job('shuffle', 'RGB to BGR', 'uint8', [720, 1280, 3], slicing('..., ::-1', [all(720), all(1280), [2, -1, -1]], loops.rgbToBgr)),
  job('shuffle', 'mirror', 'uint8', [720, 1280, 3], slicing(':, ::-1', [all(720), [1279, -1, -1], all(3)], loops.mirror)),
  job('shuffle', 'drop alpha', 'uint8', [1080, 1920, 4], slicing('..., :3', [all(1080), all(1920), all(3)], loops.dropAlpha)),
  job('shuffle', 'one channel of', 'int16', [480000, 2], slicing(':, 0', [all(480000), all(1)], loops.leftChannel)),
  job('fused', 'letterbox and normalise', 'uint8', [480, 640, 4], fused),
  job('mixed', 'reflect by 32', 'uint8', [512, 512, 3], padding(both(32, 32, 0), { mode: 'reflect' }, (data, shape) => loops.reflectImage(data, shape, 32))),
  job('mixed', 'edge by 1', 'float32', [1, 512, 14, 14], padding(both(0, 0, 1, 1), { mode: 'edge' }, loops.edgeByOne)),
  job('mixed', 'every second row and column', 'float32', [1, 3, 640, 640], slicing('..., ::2, ::2', [all(1), all(3), [0, 640, 2], [0, 640, 2]], loops.everySecond)),
  job('mixed', 'pack', 'float32', [32, 1000, 13], packing(loops.packShortRows)),
  job('mixed', 'unpack', 'float32', [32, 1000, 13], unpacking),
  job('mixed', 'pack', 'int64', [256, 128, 1], packing(loops.packIds)),
  job('mixed', 'HWC to CHW', 'float32', [640, 640, 3], transposing([2, 0, 1], loops.hwcToChw)),
  job('mixed', 'transpose', 'float32', [1, 84, 8400], transposing([0, 2, 1], loops.transposeMatrix)),
  job('mixed', 'add a row to', 'float32', [512, 768], adding),
  { kind: 'mixed', name: 'padBatch of 64 lists of up to 256 ids', make: tokenLists },
  job('rows', 'pad by 3', 'float32', [1, 3, 224, 224], padding(both(0, 0, 3, 3), undefined, (data, shape) => loops.padPlanes(data, shape, 3))),
  job('rows', 'letterbox', 'uint8', [640, 480, 3], padding(both(0, 80, 0), { value: 114 }, (data, shape) => loops.letterbox(data, shape, 80, 114))),
  job('rows', 'reflect by 200', 'float32', [480000], padding(both(200), { mode: 'reflect' }, (data) => loops.reflectSignal(data, 200))),
  job('rows', 'crop to 224', 'float32', [3, 256, 256], slicing(':, 16:240, 16:240', [all(3), [16, 240, 1], [16, 240, 1]], (data, shape) => loops.cropPlanes(data, shape, 16, 224))),
  job('rows', 'last token of', 'float32', [1, 128, 50257], slicing(':, -1', [all(1), [127, 128, 1], all(50257)], (data) => data.slice(-50257))),
  job('rows', 'pack', 'float32', [64, 128, 256], packing(loops.packLongRows)),
  job('rows', 'frame by 400 and 160', 'float32', [480000], framing),
  job('sparse', 'one column of', 'float32', [25200, 85], slicing(':, 4', [all(25200), [4, 5, 1]], (data, shape) => loops.column(data, shape, 4))),
  job('tiny', 'pad by 1', 'float32', [4, 8], padding(both(1, 1), undefined, loops.padTiny)),
  job('tiny', "'1:5, ::2' of", 'float32', [8, 16], slicing('1:5, ::2', [[1, 5, 1], [0, 16, 2]], loops.sliceTiny)),
  ...resizeJobs,
];

import proto from 'onnx-proto';
import * as ort from 'onnxruntime-web';
import { affine, letterboxPads } from './shared.js';

const { ModelProto } = proto.onnx;
const TYPES = { float32: 1, uint8: 2, int16: 5, int64: 7 };

const constant = (dtype, data, dims = [data.length]) => ({
  dataType: TYPES[dtype],
  dims,
  rawData: new Uint8Array(data.buffer),
});
const integers = (list) => constant('int64', BigInt64Array.from(list, BigInt));

/** A prebuilt session for a chain of `[operator, constant inputs, attributes]`. */
async function chain(x, steps, resultType = x.dtype) {
  const initializer = [];
  const node = steps.map(([opType, constants = [], attribute = []], index) => ({
    opType,
    attribute,
    input: [
      `v${index}`,
      ...constants.map((tensor) => `c${initializer.push({ ...tensor, name: `c${initializer.length + 1}` })}`),
    ],
    output: [`v${index + 1}`],
  }));
  const output = `v${steps.length}`;
  const graph = {
    name: 'job',
    node,
    initializer,
    input: [
      {
        name: 'v0',
        type: { tensorType: { elemType: TYPES[x.dtype], shape: { dim: x.shape.map((dimValue) => ({ dimValue })) } } },
      },
    ],
    output: [{ name: output, type: { tensorType: { elemType: TYPES[resultType] } } }],
  };
  const model = ModelProto.encode({ irVersion: 8, opsetImport: [{ version: 19 }], graph }).finish();
  const session = await ort.InferenceSession.create(model);
  return async () => (await session.run({ v0: new ort.Tensor(x.dtype, x.data, x.shape) }))[output].data;
}

const pad = (x, pads, mode, value) => [
  'Pad',
  [
    integers([0, 1].flatMap((end) => pads.map((pair) => pair[end]))),
    constant(x.dtype, x.data.constructor.of(value), []),
  ],
  [{ name: 'mode', type: 3, s: new TextEncoder().encode(mode) }],
];
const slice = (ranges) => [
  'Slice',
  [
    ranges.map(([start]) => start),
    ranges.map(([, stop]) => (stop < 0 ? -(2 ** 40) : stop)),
    ranges.map((_, axis) => axis),
    ranges.map(([, , step]) => step),
  ].map(integers),
];
const transpose = (ints) => ['Transpose', [], [{ name: 'perm', type: 7, ints }]];

export default async function load(modulesUrl) {
  ort.env.wasm.numThreads = 1;
  if (modulesUrl) ort.env.wasm.wasmPaths = `${modulesUrl}/onnxruntime-web/dist/`;
  const peer = {
    name: 'onnxruntime',
    pad: (x, { pads, mode, value }) => chain(x, [pad(x, pads, mode, value)]),
    slice: (x, { ranges }) => chain(x, [slice(ranges)]),
    transpose: (x, { axes }) => chain(x, [transpose(axes)]),
    add: (x, { addend }) => chain(x, [['Add', [constant(x.dtype, addend.data)]]]),
    letterbox(x, spec) {
      const { gain, bias } = affine(spec);
      const [rows] = letterboxPads(x, spec);
      // Planes first, while it is still bytes, so that every later step has long rows.
      const steps = [
        transpose([2, 0, 1]),
        slice([[0, 3, 1]]),
        pad(x, [[0, 0], rows, [0, 0]], 'constant', spec.level),
        ['Cast', [], [{ name: 'to', type: 2, i: TYPES.float32 }]],
        ['Mul', [constant('float32', gain, [3, 1, 1])]],
        ['Add', [constant('float32', bias, [3, 1, 1])]],
      ];
      return chain(x, steps, 'float32');
    },
  };
  return [peer];
}

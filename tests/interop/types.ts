// Compiled, never run: dtypes flow from input to result, and no call here needs a cast.

import type { RawImage, Tensor as TransformersTensor } from '@huggingface/transformers';
import * as ort from 'onnxruntime-web';
import type { DType, PackedSequence, Tensor } from '../../dist/tensorprep.js';
import * as tp from '../../dist/tensorprep.js';

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function typeOf<Actual>(value: Actual): { is<Expected>(...proof: Same<Actual, Expected> extends true ? [] : [never]): void };

const floats = tp.tensor([[1, 2]]);
typeOf(floats).is<Tensor<'float32'>>();
typeOf(tp.tensor([1n])).is<Tensor<'int64'>>();
typeOf(tp.tensor(true)).is<Tensor<'bool'>>();
typeOf(tp.tensor([])).is<Tensor<'float32'>>();
typeOf(tp.tensor([1], 'float16')).is<Tensor<'float16'>>();
typeOf(tp.tensor(new Uint8Array(2), [2], 'bool')).is<Tensor<'bool'>>();
typeOf(tp.tensor(new Int16Array(2))).is<Tensor<'int16'>>();
typeOf(tp.pad(floats, [[0, 0], [1, 1]]).data).is<Float32Array>();
typeOf(tp.slice(new Uint8ClampedArray(2), ':')).is<Tensor<'uint8'>>();
typeOf(tp.stridedSlice({ data: new Float64Array(2), shape: [2] }, [0], [1])).is<Tensor<'float64'>>();
typeOf(tp.transpose(tp.tensor([true]))).is<Tensor<'bool'>>();
typeOf(tp.concat([floats, floats])).is<Tensor<'float32'>>();
typeOf(tp.add(floats, new Float32Array(2))).is<Tensor<'float32'>>();
typeOf(tp.get(tp.tensor([1n]), [0])).is<bigint>();
typeOf(tp.packSequence([floats])).is<PackedSequence<'float32'>>();
typeOf(tp.padPackedSequence(tp.packPaddedSequence(floats, [1, 1])).padded).is<Tensor<'float32'>>();
typeOf(tp.unpackSequence(tp.packSequence([new Int8Array(1)]))).is<Tensor<'int8'>[]>();
typeOf(tp.padBatch([[1], [2, 3]]).padded).is<Tensor<'int64'>>();
typeOf(tp.padBatch([floats]).padded).is<Tensor<'float32'>>();
typeOf(tp.padBatch([[1]], { dtype: 'int32' }).padded).is<Tensor<'int32'>>();
typeOf(tp.padBatch([[1]], { maskDtype: 'bool' }).mask).is<Tensor<'bool'>>();
typeOf(tp.sliceShape(['S', 1, null], '1:')).is<tp.Dim[]>();
typeOf(tp.padShape(null, [])).is<null>();

typeOf(tp.tensor([new Int32Array(2)])).is<Tensor<'int32'>>();
export const generic = <D extends DType>(x: Tensor<D>, out: Tensor<D>): Tensor<D>[] =>
  tp.unpackSequence(tp.packSequence([tp.add(tp.pad(x, [[1, 1]]), tp.slice(x, ':', { out: out.data }))]));
// @ts-expect-error The result's type can't be chosen by assigning it.
export const relabelled: Tensor<'int8'> = tp.transpose(new Float32Array(1));

declare const sources: [HTMLImageElement, HTMLVideoElement, HTMLCanvasElement, OffscreenCanvas, ImageBitmap, VideoFrame, ImageData, RawImage];
typeOf(tp.imageToTensor(sources)).is<Tensor<'float32'>>();
typeOf(tp.imageToTensor(sources[0], { dtype: 'uint8', out: new Uint8Array(3) })).is<Tensor<'uint8'>>();
typeOf(tp.transpose(sources[6])).is<Tensor<'uint8'>>();
const pixels = tp.tensorToImage(floats);
new ImageData(pixels.data, pixels.width, pixels.height);

declare const [outputs, anyTensor, foreign, session]: [ort.InferenceSession.ReturnType, Tensor, TransformersTensor, ort.InferenceSession];
typeOf(new ort.Tensor(floats.dtype, floats.data, floats.shape)).is<ort.TypedTensor<'float32'>>();
typeOf(tp.slice(new ort.Tensor('bool', [true]), ':')).is<Tensor<'bool'>>();
const last = tp.slice(outputs.logits, ':, -1');
typeOf(last).is<Tensor<DType>>();
for (const t of [last, anyTensor, tp.slice(foreign, ':'), tp.tensor([1], 'float16'), tp.padBatch([[1]]).mask]) new ort.Tensor(t.dtype, t.data, t.shape);
const [input] = session.inputMetadata;
if (input.isTensor) tp.sliceShape(input.shape, ':, -1');

// @ts-expect-error An option in snake case.
tp.packPaddedSequence(floats, [1], { batch_first: true });
// @ts-expect-error An `out` of another dtype.
tp.pad(floats, [], { out: new Int32Array(1) });
// @ts-expect-error Nested arrays go through `tensor`.
tp.slice([[1]], ':');
// @ts-expect-error Two rules at once.
tp.resize(sources[0], { shortestEdge: 1, longestEdge: 2 });

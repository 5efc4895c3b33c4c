import { imageToTensor, pad, type Tensor, TensorError, tensor } from 'tensorprep';

export const padded: Tensor<'int32'> = pad(tensor([1], 'int32'), [[1, 1]]);
export const input: Float32Array = imageToTensor({ data: new Uint8Array(3), width: 1, height: 1 }).data;
export const codeOf = (error: unknown) => error instanceof TensorError && error.code;
// @ts-expect-error The types are real, and not `any`.
export const wrong: Tensor<'uint8'> = padded;

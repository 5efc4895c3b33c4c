/** The public types of tensors, and of everything that is accepted as one. */

interface DataByDType {
  bool: Uint8Array;
  int8: Int8Array;
  uint8: Uint8Array;
  int16: Int16Array;
  uint16: Uint16Array;
  int32: Int32Array;
  uint32: Uint32Array;
  int64: BigInt64Array;
  uint64: BigUint64Array;
  float16: Uint16Array;
  float32: Float32Array;
  float64: Float64Array;
}

/** An element type, named as onnxruntime names it. */
export type DType = keyof DataByDType;

/**
 * The typed array that holds a dtype. `float16` is typed as its bits, as onnxruntime types it; at
 * run time it is a `Float16Array` if the input or `out` was one.
 */
export type DataOf<D extends DType> = DataByDType[D];

/** A dense tensor in row-major order. */
export interface Tensor<D extends DType = DType> {
  dtype: D;
  shape: number[];
  data: DataOf<D>;
}

/** A `Float16Array`, described so that it needs no particular `lib` setting. */
export interface Float16Data extends ArrayBufferView, ArrayLike<number> {
  readonly [Symbol.toStringTag]: 'Float16Array';
}

/** Any typed array, or a Node `Buffer`. */
export type TypedArray = DataOf<DType> | Uint8ClampedArray | Float16Data;

/** What the `out` option takes for a result of dtype `D`. */
export type Out<D extends DType> =
  DataOf<D> | (D extends 'uint8' ? Uint8ClampedArray : D extends 'float16' ? Float16Data : never);

/** Sizes, bounds, lengths or axes: numbers, bigints, or a one-axis integer tensor. */
export type Integers = readonly (number | bigint)[] | TensorLike;

/** `ImageData`, a transformers.js `RawImage`, or any 8-bit pixels with their size. */
export interface Pixels {
  readonly data: Uint8Array | Uint8ClampedArray;
  readonly width: number;
  readonly height: number;
  readonly channels?: number;
}

/** What sharp's `raw().toBuffer({ resolveWithObject: true })` gives. */
export interface SharpPixels {
  readonly data: Uint8Array;
  readonly info: { readonly width: number; readonly height: number; readonly channels?: number };
}

/**
 * Whatever can go in as a tensor. `data` is loosely typed because other libraries' tensor types
 * allow strings too; such a tensor is refused at run time.
 */
export type TensorLike =
  | TypedArray
  | { readonly data: ArrayLike<unknown>; readonly shape: Integers; readonly dtype?: string }
  | { readonly data: ArrayLike<unknown>; readonly dims: Integers; readonly type?: string }
  | Pixels
  | SharpPixels;

/**
 * In a page or a worker: an `<img>`, a `<video>`, a canvas, an `ImageBitmap` or a `VideoFrame`. It is
 * described by its members, so that programs without the DOM's types can use this package.
 */
export type Drawable =
  | { readonly naturalWidth: number; readonly naturalHeight: number }
  | { readonly videoWidth: number; readonly videoHeight: number }
  | { readonly displayWidth: number; readonly displayHeight: number }
  | ({ readonly width: number; readonly height: number } & ({ getContext: unknown } | { close(): void }));

interface DTypeByTag {
  Int8Array: 'int8';
  Uint8Array: 'uint8';
  Uint8ClampedArray: 'uint8';
  Int16Array: 'int16';
  Uint16Array: 'uint16';
  Int32Array: 'int32';
  Uint32Array: 'uint32';
  BigInt64Array: 'int64';
  BigUint64Array: 'uint64';
  Float16Array: 'float16';
  Float32Array: 'float32';
  Float64Array: 'float64';
}

type DTypeOfData<A> = A extends { readonly [Symbol.toStringTag]: infer Tag extends keyof DTypeByTag }
  ? DTypeByTag[Tag]
  : DType;

type Declared<Name, A> = [Extract<Name, DType>] extends [never] ? DTypeOfData<A> : Extract<Name, DType>;

/** The dtype that an input is read as. */
export type DTypeOf<T> = T extends { readonly data: infer A }
  ? Declared<T extends { readonly dtype: infer N } ? N : T extends { readonly type: infer N } ? N : never, A>
  : DTypeOfData<T>;

/**
 * An input of type `T` and dtype `D`. `Tensor<D>` is named apart so that `D` carries through generic
 * code, where {@link DTypeOf} can't be worked out.
 */
export type Accepted<T, D extends DType> = T | Tensor<D>;

/** A number to fill with. One that an integer dtype can't hold exactly is an error. */
export type Scalar = number | bigint | boolean;

/** The option that every op with one result has. */
export interface OutOption<D extends DType = DType> {
  /**
   * Where to write the result, instead of a new array. It has the result's dtype and exact length,
   * and overlaps no input.
   */
  out?: Out<D> | undefined;
}

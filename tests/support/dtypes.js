// Tensors for tests and the benchmark, made without the package.

export const CLASSES = {
  bool: Uint8Array,
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  float16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
};

export const bytesOf = (data) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength);

export const count = (shape) => shape.reduce((product, size) => product * size, 1);

/** A tensor that holds 0, 1, 2 and so on. */
export function iota(shape, dtype = 'int32') {
  const value = dtype.endsWith('int64') ? BigInt : Number;
  return { dtype, shape, data: CLASSES[dtype].from({ length: count(shape) }, (_, index) => value(index)) };
}

/** An array to pass as `out`, full of bytes that no result should keep, and not at the start of its buffer. */
export function dirtyLike({ data }) {
  const bytes = new Uint8Array(data.byteLength + 16).fill(0xa5);
  return new data.constructor(bytes.buffer, 8, data.length);
}

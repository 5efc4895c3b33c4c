/** A real result from three functions, as text that every host must give. */
export function check({ pad, stridedSlice, packPaddedSequence, tensor }) {
  const padded = pad(tensor([1, 2, 3]), [[2, 0]], { mode: 'reflect' });
  const ramp = Uint8Array.from({ length: 400_000 }, (_, index) => index);
  const sliced = stridedSlice(ramp, [-1], [0], [-2]);
  const packed = packPaddedSequence(tensor([1, 2, 3, 0], [2, 2]), [2, 1]);
  return `${padded.data.join('')} ${sliced.data[1]} ${sliced.data.buffer.byteLength} ${packed.data.data.join('')}`;
}

export const EXPECTED = '32123 125 200000 123';

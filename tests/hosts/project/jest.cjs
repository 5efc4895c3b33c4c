const { pad, slice, TensorError } = require('tensorprep');

test('pads, and throws its own error', () => {
  expect(pad(Uint8Array.of(1, 2), [[1, 0]], { mode: 'edge' }).data).toEqual(Uint8Array.of(1, 1, 2));
  expect(slice(new Uint8Array(300_000), '::-1').data.buffer).toBeInstanceOf(ArrayBuffer);
  expect(() => slice(Uint8Array.of(1), '…')).toThrow(TensorError);
});

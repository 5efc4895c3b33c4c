// npm start: pads an image, slices a signal and packs a batch of sentences.

import { packPaddedSequence, pad, padBatch, padPackedSequence, stridedSlice, tensor, toArray } from 'tensorprep';

const show = (title, value) => console.log(`\n${title}\n${value}`);

const letter = ['#####', '#....', '###..', '#....'];
const image = tensor(letter.map((row) => [...row].map((pixel) => pixel === '#')));
const drawn = (x) =>
  toArray(x)
    .map((row) => row.map((on) => (on ? '█' : '·')).join(''))
    .join('\n');
show(
  'An F, reflected 3 pixels down and 8 to the right:',
  drawn(
    pad(
      image,
      [
        [0, 3],
        [0, 8],
      ],
      { mode: 'reflect' },
    ),
  ),
);

// One second of stereo at 48 kHz: a 440 Hz tone on the left, and silence on the right.
const samples = Int16Array.from({ length: 96_000 }, (_, i) =>
  i % 2 ? 0 : 1000 * Math.sin((Math.PI * 440 * i) / 48_000),
);
const left = stridedSlice(tensor(samples, [48_000, 2]), [0, 0], [48_000, 1], [3, 1], { shrinkAxisMask: 0b10 });
show(`Every third sample of the left channel, shape [${left.shape}]:`, `${left.data.subarray(0, 10).join(' ')} …`);

const words = ['pad', 'tensors', 'fast'];
const { padded, lengths } = padBatch(words.map((word) => new TextEncoder().encode(word)));
const packed = packPaddedSequence(padded, lengths, { batchFirst: true, enforceSorted: false });
const text = (bytes) => new TextDecoder().decode(bytes).replaceAll('\0', '_');
show(`The letters of ${words.join(', ')}, packed step by step:`, text(packed.data.data));
console.log('batchSizes', packed.batchSizes, 'sortedIndices', packed.sortedIndices);
show('And padded again:', text(padPackedSequence(packed, { batchFirst: true }).padded.data));

// Random batches of sequences.

import { CLASSES } from '../../tests/support/dtypes.js';
import { dataOf, filled } from '../data.js';
import { compile, copy, WIDTHS } from './codegen.js';

/** One batch of sequences in each of its forms. */
function batchOf(random, bytes) {
  const dtype = random.pick(Object.keys(WIDTHS));
  const elements = Math.max(8, bytes / WIDTHS[dtype]);
  const batch = random.logInt(1, Math.min(10_000, elements / 4));
  const row = random.oneIn(3) ? 1 : random.logInt(1, Math.min(4096 / WIDTHS[dtype], elements / batch / 4));
  // A pack lists every step, so a million of them would time that list and not the data.
  const steps = Math.min(100_000, Math.ceil(elements / batch / row));
  const [batchFirst, sorted] = [random.oneIn(2), random.oneIn(2)];
  const lengths = random.list(batch, (index) => (index ? random.int(Math.ceil(steps / 4), steps) : steps));
  if (sorted) lengths.sort((a, b) => b - a);
  const order = lengths.map((_, index) => index).sort((a, b) => lengths[b] - lengths[a]);
  const batchSizes = new Array(steps).fill(0);
  for (const [rank, sequence] of order.entries())
    batchSizes.fill(rank + 1, lengths[order[rank + 1]] ?? 0, lengths[sequence]);
  const rows = lengths.reduce((sum, length) => sum + length);
  const padded = filled(dtype, batchFirst ? [batch, steps, row] : [steps, batch, row]);
  const list = lengths.map((length) => ({ dtype, shape: [length, row], data: padded.data.slice(0, length * row) }));
  const packed = { data: filled(dtype, [rows, row]), batchSizes, sortedIndices: sorted ? null : order };
  const sequence = sorted ? 'r' : 'order[r]';
  const place = (b) => (batchFirst ? `(${b} * ${steps} + t) * ${row}` : `(t * ${batch} + ${b}) * ${row}`);
  const scope = { Class: CLASSES[dtype], padded: padded.data, list, packed, lengths };
  return {
    ...{ dtype, batch, row, steps, rows, batchFirst, sorted, lengths, padded, list, packed, sequence, place },
    about: { x: padded, detail: `${batchFirst ? 'batch' : 'time'} first, ${sorted ? '' : 'un'}sorted` },
    loop: (body) => compile(scope, body),
    /** Code that sets `order` and `sizes` from `lengths`. */
    sort: `const order = ${sorted ? 'null' : 'lengths.map((_, i) => i).sort((a, b) => lengths[b] - lengths[a])'}, sizes = [];
      for (let t = 0, r = ${batch - 1}; t < ${steps}; t++) { while (lengths[${sequence}] <= t) r--; sizes.push(r + 1); }`,
    /** Code that runs `inner` for each row of the pack, which starts at `o`. */
    eachPackedRow: (inner) =>
      `for (let t = 0, o = 0; t < sizes.length; t++) for (let r = 0, n = sizes[t]; r < n; r++, o += ${row}) ${inner}`,
  };
}

const READ_PACK = 'const src = packed.data.data, sizes = packed.batchSizes, order = packed.sortedIndices;';
const sequenceFamily = (make) => (random, bytes) => {
  const batch = batchOf(random, bytes);
  return { ...batch.about, ...make(batch) };
};

export const packPaddedSequence = sequenceFamily((b) => ({
  ours: (tp, out) =>
    tp.packPaddedSequence(b.padded, b.lengths, { batchFirst: b.batchFirst, enforceSorted: b.sorted, out }).data.data,
  loop: b.loop(
    `${b.sort} const out = new Class(${b.rows * b.row}); ${b.eachPackedRow(copy(b.dtype, b.row, 'out', 'o', 'padded', b.place(b.sequence)))} return out;`,
  ),
}));

export const packSequence = sequenceFamily((b) => ({
  ours: (tp, out) => tp.packSequence(b.list, { enforceSorted: b.sorted, out }).data.data,
  loop: b.loop(`${b.sort} const out = new Class(${b.rows * b.row}), data = list.map((x) => x.data);
    ${b.eachPackedRow(copy(b.dtype, b.row, 'out', 'o', `data[${b.sequence}]`, `t * ${b.row}`))} return out;`),
}));

export const padPackedSequence = sequenceFamily((b) => ({
  ours: (tp, out) => tp.padPackedSequence(b.packed, { batchFirst: b.batchFirst, out }).padded.data,
  loop: b.loop(
    `${READ_PACK} const out = new Class(padded.length); ${b.eachPackedRow(copy(b.dtype, b.row, 'out', b.place(b.sequence), 'src', 'o'))} return out;`,
  ),
}));

export const unpackSequence = sequenceFamily((b) => ({
  noOut: true,
  ours: (tp) => dataOf(tp.unpackSequence(b.packed)),
  loop: b.loop(`${READ_PACK} const out = lengths.map((n) => new Class(n * ${b.row}));
    ${b.eachPackedRow(copy(b.dtype, b.row, `out[${b.sequence}]`, `t * ${b.row}`, 'src', 'o'))} return out;`),
}));

export const padSequence = sequenceFamily((b) => {
  const rows = b.batchFirst
    ? `out.set(src, b * ${b.steps * b.row});`
    : `for (let t = 0, n = lengths[b]; t < n; t++) ${copy(b.dtype, b.row, 'out', b.place('b'), 'src', `t * ${b.row}`)}`;
  return {
    ours: (tp, out) => tp.padSequence(b.list, { batchFirst: b.batchFirst, out }).data,
    loop: b.loop(
      `const out = new Class(padded.length); for (let b = 0; b < list.length; b++) { const src = list[b].data; ${rows} } return out;`,
    ),
  };
});

export const unpadSequence = sequenceFamily((b) => {
  const rows = b.batchFirst
    ? `return padded.slice(b * ${b.steps * b.row}, (b * ${b.steps} + n) * ${b.row});`
    : `const out = new Class(n * ${b.row}); for (let t = 0; t < n; t++) ${copy(b.dtype, b.row, 'out', `t * ${b.row}`, 'padded', b.place('b'))} return out;`;
  return {
    noOut: true,
    ours: (tp) => dataOf(tp.unpadSequence(b.padded, b.lengths, { batchFirst: b.batchFirst })),
    loop: b.loop(`return lengths.map((n, b) => { ${rows} });`),
  };
});

export function padBatch(random, bytes) {
  const batch = random.logInt(1, Math.max(1, Math.min(10_000, bytes / 64)));
  const steps = Math.ceil(bytes / 16 / batch);
  const lists = random.list(batch, (index) => random.list(index ? random.int(1, steps) : steps, (id) => id % 30_000));
  const body = `const ids = new Int32Array(${2 * batch * steps}), mask = new Int32Array(ids.length);
    for (let b = 0; b < lists.length; b++) { const list = lists[b];
      for (let i = 0, o = b * ${2 * steps}; i < list.length; i++, o += 2) { ids[o] = list[i]; mask[o] = 1; } }
    return [new BigInt64Array(ids.buffer), new BigInt64Array(mask.buffer)];`;
  const ours = (tp) => {
    const { padded, mask } = tp.padBatch(lists);
    return [padded.data, mask.data];
  };
  return {
    x: filled('int64', [batch, steps]),
    detail: 'from lists',
    noOut: true,
    ours,
    loop: compile({ lists }, body),
  };
}

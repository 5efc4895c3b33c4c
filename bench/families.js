// Random cases for every function that moves data, each with a simple loop to race.
//
// A family makes a case of about `bytes`. Its loop is generated with the case's sizes written in, as
// a user would write it for one model, and uses `set` for runs of 128 bytes or more.

import { CLASSES, count } from '../tests/support/dtypes.js';
import { filled } from './data.js';

const WIDTHS = { uint8: 1, int16: 2, float32: 4, float64: 8 };

/** Compiles `body` anew, so that no two cases share the engine's type feedback. */
let compiled = 0;
function compile(bindings, body) {
  const run = new Function(...Object.keys(bindings), `/* ${compiled++} */ ${body}`);
  const values = Object.values(bindings);
  return () => run(...values);
}

/** Code that copies `length` elements. */
const copy = (dtype, length, target, to, source, from) =>
  length === 1
    ? `${target}[${to}] = ${source}[${from}];`
    : typeof length === 'number' && length * WIDTHS[dtype] < 128
      ? `for (let k = 0, d = ${to}, s = ${from}; k < ${length}; k++) ${target}[d + k] = ${source}[s + k];`
      : `{ const s = ${from}; ${target}.set(${source}.subarray(s, s + ${length}), ${to}); }`;

const nest = (sizes, inner) =>
  sizes.reduceRight((body, size, axis) => `for (let i${axis} = 0; i${axis} < ${size}; i${axis}++) { ${body} }`, inner);
const address = (strides, offset = 0) => [offset, ...strides.map((stride, axis) => `i${axis} * ${stride}`)].join(' + ');
const stridesOf = (shape) => shape.map((_, axis) => count(shape.slice(axis + 1)));

/** A last axis like channels or like a row, and the rest split at random. */
function tensorOf(random, bytes, minRank = 1) {
  const dtype = random.pick(Object.keys(WIDTHS));
  let left = Math.max(2, bytes / WIDTHS[dtype]);
  const shape = [];
  for (let axes = random.int(minRank, 6); axes > 0; axes--) {
    const channelsOrRow = () => (random.oneIn(2) ? random.int(1, 8) : random.logInt(1, 4096 / WIDTHS[dtype]));
    const size =
      axes === 1 ? left : Math.min(left, shape.length === 0 ? channelsOrRow() : random.logInt(1, left ** 0.7));
    shape.unshift(Math.max(1, Math.round(size)));
    left = Math.max(1, left / shape[0]);
  }
  return filled(dtype, shape);
}

/** A loop that reads `sizes` by `strides` from `offset`. */
function gather(x, sizes, strides, offset) {
  let run = 1;
  const outer = [...sizes];
  while (outer.length > 0 && (strides[outer.length - 1] === run || outer.at(-1) === 1)) run *= outer.pop();
  const inner = `${copy(x.dtype, run, 'out', 'o', 'src', address(strides.slice(0, outer.length), offset))} o += ${run};`;
  return compile(
    { src: x.data, Class: CLASSES[x.dtype] },
    `const out = new Class(${count(sizes)}); let o = 0; ${nest(outer, inner)} return out;`,
  );
}

function slice(random, bytes) {
  const x = tensorOf(random, bytes);
  const ranges = x.shape.map((size) => {
    const step = random.pick([1, 1, 1, 1, -1, 2, -2, 3]);
    const length = Math.ceil((random.oneIn(3) ? random.int(Math.ceil(size / 2), size) : size) / Math.abs(step));
    return { start: step > 0 ? 0 : size - 1, step, length, size };
  });
  const index = ranges
    .map(({ start, step, length, size }) => `${start}:${start + length * step - (step < 0 ? size : 0)}:${step}`)
    .join();
  const strides = stridesOf(x.shape);
  const offset = ranges.reduce((sum, { start }, axis) => sum + start * strides[axis], 0);
  return {
    x,
    detail: `'${index}'`,
    ours: (tp, out) => tp.slice(x, index, { out }).data,
    loop: gather(
      x,
      ranges.map(({ length }) => length),
      ranges.map(({ step }, axis) => step * strides[axis]),
      offset,
    ),
  };
}

function transpose(random, bytes) {
  const x = tensorOf(random, bytes, 2);
  const [axes, strides] = [random.permutation(x.shape.length), stridesOf(x.shape)];
  return {
    x,
    detail: `to [${axes}]`,
    ours: (tp, out) => tp.transpose(x, axes, { out }).data,
    loop: gather(
      x,
      axes.map((axis) => x.shape[axis]),
      axes.map((axis) => strides[axis]),
      0,
    ),
  };
}

function frame(random, bytes) {
  const dtype = random.pick(Object.keys(WIDTHS));
  const length = random.logInt(2, Math.max(2, Math.min(1024, bytes / 16)));
  const hop = random.int(Math.ceil(length / 4), length);
  const x = filled(dtype, [length + Math.ceil(((bytes / WIDTHS[dtype]) * hop) / length)]);
  return {
    x,
    detail: `by ${length} and ${hop}`,
    ours: (tp, out) => tp.frame(x, length, hop, { out }).data,
    loop: gather(x, [1 + Math.floor((x.shape[0] - length) / hop), length], [hop, 1], 0),
  };
}

const wrapped = (index, period) => ((index % period) + period) % period;
const PAD_SOURCES = {
  constant: (index, size) => (index < size ? index : -1),
  edge: (index, size) => Math.min(Math.max(index, 0), size - 1),
  wrap: wrapped,
  reflect: (index, size) => (size === 1 ? 0 : size - 1 - Math.abs(wrapped(index, 2 * size - 2) - size + 1)),
  symmetric: (index, size) => Math.min(wrapped(index, 2 * size), 2 * size - 1 - wrapped(index, 2 * size)),
};

/** Outer axes go by tables of sources. On the last padded one, the middle is a run. */
function padLoop(x, pads, mode, value) {
  const last = Math.max(
    0,
    pads.findLastIndex(([before, after]) => before + after > 0),
  );
  const [strides, size, [before, after]] = [stridesOf(x.shape), x.shape[last], pads[last]];
  const [sizes, unit] = [x.shape.map((n, axis) => n + pads[axis][0] + pads[axis][1]), strides[last]];
  const source = `(i, axis) => sources(i - pads[axis][0], shape[axis])`;
  const outer = sizes.slice(0, last);
  const middle = copy(x.dtype, size * unit, 'out', `o + ${before * unit}`, 'src', 'base');
  const border = (from, to) =>
    `for (let i = ${from}; i < ${to}; i++) ${copy(x.dtype, unit, 'out', `o + i * ${unit}`, 'src', `base + source(i, ${last}) * ${unit}`)}`;
  const inside = outer.map((_, axis) => `t${axis}[i${axis}] >= 0`).join(' && ') || 'true';
  const row =
    mode === 'constant'
      ? `if (${inside}) ${middle}`
      : border(0, before) + middle + border(before + size, before + size + after);
  const base = [0, ...outer.map((_, axis) => `t${axis}[i${axis}] * ${strides[axis]}`)].join(' + ');
  const tables = outer.map(
    (n, axis) =>
      `const t${axis} = new Int32Array(${n}); for (let i = 0; i < ${n}; i++) t${axis}[i] = source(i, ${axis});`,
  );
  // Borders that are met again in every row get a table too.
  const tabled =
    last > 0
      ? `const edge = new Int32Array(${sizes[last]}); for (let i = 0; i < edge.length; i++) edge[i] = source(i, ${last});`
      : '';
  const body = nest(
    outer,
    `const base = ${base}; ${last > 0 ? row.replaceAll(`source(i, ${last})`, 'edge[i]') : row} o += ${sizes[last] * unit};`,
  );
  return compile(
    {
      src: x.data,
      Class: CLASSES[x.dtype],
      source: compile({ sources: PAD_SOURCES[mode], pads, shape: x.shape }, `return ${source};`)(),
    },
    `const out = new Class(${count(sizes)})${value ? `.fill(${value})` : ''}; ${tables.join('')} ${mode === 'constant' ? '' : tabled} let o = 0; ${body} return out;`,
  );
}

function pad(random, bytes) {
  const x = tensorOf(random, bytes / 2);
  const mode = random.pick(Object.keys(PAD_SOURCES));
  const value = mode === 'constant' ? random.pick([0, 7]) : 0;
  const padded = random.permutation(x.shape.length).slice(0, random.int(1, 2));
  const widths = (size) => random.list(2, () => random.logInt(1, random.oneIn(4) ? size + 2 : Math.min(size, 8)));
  const pads = x.shape.map((size, axis) => (padded.includes(axis) ? widths(size) : [0, 0]));
  const detail = `${mode}${value ? ` ${value}` : ''} by ${JSON.stringify(pads)}`;
  return {
    x,
    detail,
    ours: (tp, out) => tp.pad(x, pads, { mode, value, out }).data,
    loop: padLoop(x, pads, mode, value),
  };
}

function padTo(random, bytes) {
  const x = tensorOf(random, bytes / 2);
  const axis = random.int(0, x.shape.length - 1);
  const sizes = x.shape.map((size, index) => (index === axis ? size + random.logInt(1, size) : size));
  const pads = sizes.map((size, index) => [0, size - x.shape[index]]);
  return {
    x,
    detail: `to [${sizes}]`,
    ours: (tp, out) => tp.padTo(x, sizes, { out }).data,
    loop: padLoop(x, pads, 'constant', 0),
  };
}

function concat(random, bytes) {
  const parts = random.logInt(2, Math.max(2, Math.min(64, bytes / 64)));
  const x = tensorOf(random, bytes / parts);
  const [axis, list] = [random.int(0, x.shape.length - 1), random.list(parts, () => ({ ...x, data: x.data.slice() }))];
  const run = count(x.shape.slice(axis));
  const inner = copy(x.dtype, run, 'out', `(i * ${parts} + p) * ${run}`, 'src', `i * ${run}`);
  const body = `for (let p = 0; p < ${parts}; p++) { const src = list[p].data; for (let i = 0; i < ${x.data.length / run}; i++) ${inner} }`;
  return {
    x,
    detail: `${parts} along ${axis}`,
    ours: (tp, out) => tp.concat(list, axis, { out }).data,
    loop: compile(
      { list, Class: CLASSES[x.dtype] },
      `const out = new Class(${parts * x.data.length}); ${body} return out;`,
    ),
  };
}

function add(random, bytes) {
  const x = tensorOf(random, bytes);
  const addend = filled(
    x.dtype,
    x.shape.map((size) => (random.oneIn(2) ? 1 : size)),
  );
  const strides = stridesOf(addend.shape).map((stride, axis) => (addend.shape[axis] > 1 ? stride : 0));
  const body = nest(x.shape, `out[o] = a[o] + b[${address(strides)}]; o++;`);
  return {
    x,
    detail: `and [${addend.shape}]`,
    ours: (tp, out) => tp.add(x, addend, { out }).data,
    loop: compile(
      { a: x.data, b: addend.data, Class: CLASSES[x.dtype] },
      `const out = new Class(a.length); let o = 0; ${body} return out;`,
    ),
  };
}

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
const dataOf = (tensors) => tensors.map(({ data }) => data);

const packPaddedSequence = sequenceFamily((b) => ({
  ours: (tp, out) =>
    tp.packPaddedSequence(b.padded, b.lengths, { batchFirst: b.batchFirst, enforceSorted: b.sorted, out }).data.data,
  loop: b.loop(
    `${b.sort} const out = new Class(${b.rows * b.row}); ${b.eachPackedRow(copy(b.dtype, b.row, 'out', 'o', 'padded', b.place(b.sequence)))} return out;`,
  ),
}));

const packSequence = sequenceFamily((b) => ({
  ours: (tp, out) => tp.packSequence(b.list, { enforceSorted: b.sorted, out }).data.data,
  loop: b.loop(`${b.sort} const out = new Class(${b.rows * b.row}), data = list.map((x) => x.data);
    ${b.eachPackedRow(copy(b.dtype, b.row, 'out', 'o', `data[${b.sequence}]`, `t * ${b.row}`))} return out;`),
}));

const padPackedSequence = sequenceFamily((b) => ({
  ours: (tp, out) => tp.padPackedSequence(b.packed, { batchFirst: b.batchFirst, out }).padded.data,
  loop: b.loop(
    `${READ_PACK} const out = new Class(padded.length); ${b.eachPackedRow(copy(b.dtype, b.row, 'out', b.place(b.sequence), 'src', 'o'))} return out;`,
  ),
}));

const unpackSequence = sequenceFamily((b) => ({
  noOut: true,
  ours: (tp) => dataOf(tp.unpackSequence(b.packed)),
  loop: b.loop(`${READ_PACK} const out = lengths.map((n) => new Class(n * ${b.row}));
    ${b.eachPackedRow(copy(b.dtype, b.row, `out[${b.sequence}]`, `t * ${b.row}`, 'src', 'o'))} return out;`),
}));

const padSequence = sequenceFamily((b) => {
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

const unpadSequence = sequenceFamily((b) => {
  const rows = b.batchFirst
    ? `return padded.slice(b * ${b.steps * b.row}, (b * ${b.steps} + n) * ${b.row});`
    : `const out = new Class(n * ${b.row}); for (let t = 0; t < n; t++) ${copy(b.dtype, b.row, 'out', `t * ${b.row}`, 'padded', b.place('b'))} return out;`;
  return {
    noOut: true,
    ours: (tp) => dataOf(tp.unpadSequence(b.padded, b.lengths, { batchFirst: b.batchFirst })),
    loop: b.loop(`return lengths.map((n, b) => { ${rows} });`),
  };
});

function padBatch(random, bytes) {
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

function imageSides(random, pixels) {
  const width = random.logInt(Math.max(1, Math.sqrt(pixels) / 3), Math.sqrt(pixels) * 3);
  return [Math.ceil(pixels / width), width];
}

function imageToTensor(random, bytes) {
  const [channels, layout] = [random.pick([1, 3, 4]), random.pick(['nchw', 'nhwc'])];
  const x = filled('uint8', [...imageSides(random, bytes / 12), channels]);
  const pixels = x.data.length / channels;
  const writes = [0, 1, 2].map(
    (c) =>
      `out[${layout === 'nchw' ? `i + ${c * pixels}` : `3 * i + ${c}`}] = src[${channels} * i + ${c % channels}] * (1 / 255);`,
  );
  return {
    x,
    detail: layout,
    ours: (tp, out) => tp.imageToTensor(x, { layout, out }).data,
    loop: compile(
      { src: x.data },
      `const out = new Float32Array(${3 * pixels}); for (let i = 0; i < ${pixels}; i++) { ${writes.join('')} } return out;`,
    ),
  };
}

function tensorToImage(random, bytes) {
  const [channels, layout, sides] = [
    random.pick([1, 3]),
    random.pick(['nchw', 'nhwc']),
    imageSides(random, bytes / 12),
  ];
  const x = filled('float32', layout === 'nchw' ? [channels, ...sides] : [...sides, channels]);
  const pixels = count(sides);
  const writes = [0, 1, 2].map(
    (c) =>
      `out[4 * i + ${c}] = src[${layout === 'nchw' ? `i + ${(c % channels) * pixels}` : `${channels} * i + ${c % channels}`}] * 2;`,
  );
  return {
    x,
    detail: layout,
    ours: (tp, out) => tp.tensorToImage(x, { layout, scale: 0.5, out }).data,
    loop: compile(
      { src: x.data },
      `const out = new Uint8ClampedArray(${4 * pixels}); for (let i = 0; i < ${pixels}; i++) { ${writes.join('')} out[4 * i + 3] = 255; } return out;`,
    ),
  };
}

export const FAMILIES = {
  ...{ pad, padTo, slice, frame, transpose, concat, add },
  ...{ packPaddedSequence, packSequence, padPackedSequence, unpackSequence, padSequence, unpadSequence, padBatch },
  ...{ imageToTensor, tensorToImage },
};

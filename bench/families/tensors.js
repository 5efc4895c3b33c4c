// Random cases of the functions on one tensor, or a few.

import { CLASSES, count } from '../../tests/support/dtypes.js';
import { filled } from '../data.js';
import { address, compile, copy, nest, stridesOf, WIDTHS } from './codegen.js';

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

export function slice(random, bytes) {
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

export function transpose(random, bytes) {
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

export function frame(random, bytes) {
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

export function pad(random, bytes) {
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

export function padTo(random, bytes) {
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

export function concat(random, bytes) {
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

export function add(random, bytes) {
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

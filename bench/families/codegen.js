// Writes the loop for a random case with its sizes in the source, as a user would for one model.
// Runs of 128 bytes or more use `set`.

import { count } from '../../tests/support/dtypes.js';

export const WIDTHS = { uint8: 1, int16: 2, float32: 4, float64: 8 };

/** Compiles `body` anew, so that no two cases share the engine's type feedback. */
let compiled = 0;
export function compile(bindings, body) {
  const run = new Function(...Object.keys(bindings), `/* ${compiled++} */ ${body}`);
  const values = Object.values(bindings);
  return () => run(...values);
}

/** Code that copies `length` elements. */
export const copy = (dtype, length, target, to, source, from) =>
  length === 1
    ? `${target}[${to}] = ${source}[${from}];`
    : typeof length === 'number' && length * WIDTHS[dtype] < 128
      ? `for (let k = 0, d = ${to}, s = ${from}; k < ${length}; k++) ${target}[d + k] = ${source}[s + k];`
      : `{ const s = ${from}; ${target}.set(${source}.subarray(s, s + ${length}), ${to}); }`;

export const nest = (sizes, inner) =>
  sizes.reduceRight((body, size, axis) => `for (let i${axis} = 0; i${axis} < ${size}; i${axis}++) { ${body} }`, inner);
export const address = (strides, offset = 0) =>
  [offset, ...strides.map((stride, axis) => `i${axis} * ${stride}`)].join(' + ');
export const stridesOf = (shape) => shape.map((_, axis) => count(shape.slice(axis + 1)));

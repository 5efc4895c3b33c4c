// Runs every `js` block of the manual. A line `expression; // → value` is an assertion.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as ort from 'onnxruntime-web';
import * as tp from '../../dist/tensorprep.js';
import { ROOT } from '../../scripts/toolchain.mjs';
import { assert } from '../support/checks.js';

const AsyncFunction = (async () => {}).constructor;

/** A result as the docs write it. */
function written(value) {
  if (value?.dtype) return tp.toArray(value);
  if (Array.isArray(value)) return value.map(written);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, written(entry)]));
}

function output(dims, entries = {}) {
  return new ort.Tensor('float32', Object.assign(new Float32Array(tp.numel(dims)), entries), dims);
}

/** Stands in for the recipes' three models, which it tells apart by their inputs. */
const session = {
  async run({ pixel_values, images, input_ids }) {
    if (input_ids) return { logits: output([...input_ids.dims, 50257]) };
    assert.deepEqual((pixel_values ?? images).dims, pixel_values ? [1, 3, 224, 224] : [1, 3, 640, 640]);
    if (pixel_values) return { logits: output([1, 1000], { 281: 9 }) };
    const oneBox = [320, 320, 100, 50, 0.9].map((value, row) => [row * 8400, value]);
    return { output0: output([1, 84, 8400], Object.fromEntries(oneBox)) };
  },
};
const photo = { data: new Uint8ClampedArray(640 * 480 * 4), width: 640, height: 480 };

const pages = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const blocksOf = (page) =>
  [...readFileSync(join(ROOT, page), 'utf8').matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code);

for (const page of pages.filter((page) => blocksOf(page).length > 0)) {
  test(page, async () => {
    for (const block of blocksOf(page)) {
      let checked = 0;
      const expect = (actual, expected) =>
        assert.deepEqual(written(actual), expected, `${block}assertion ${checked++}`);
      const code = block
        .replace(/^import (\{.*\}) from 'tensorprep';/gm, (_, names) => `[${names.slice(1, -1)}].forEach(Boolean);`)
        .replace(/^(.*); \/\/ → (.*)$/gm, 'expect($1, $2);');
      // A block that has an import gets only what it imports.
      const imported = block.match(/^import \{(.*)\}/m)?.[1].match(/\w+/g) ?? Object.keys(tp);
      const scope = {
        ...Object.fromEntries(Object.entries(tp).filter(([name]) => imported.includes(name))),
        ort,
        session,
        photo,
        expect,
      };
      await new AsyncFunction(...Object.keys(scope), code)(...Object.values(scope));
      assert.equal(checked, block.split('// →').length - 1, block);
    }
  });
}

test('the API page has an example of every export', () => {
  const examples = blocksOf('docs/api.md').join('');
  for (const name of Object.keys(tp)) assert.match(examples, RegExp(`\\b${name}[(;]`));
});

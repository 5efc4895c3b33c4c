// Node's own forms of data, and runtimes that can't run the module.

import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import * as tp from 'tensorprep';
import { assert, assertValues } from '../support/checks.js';

test('a pooled Buffer is read from its own offset, and can be out', () => {
  Buffer.from('moves the pool along');
  const [x, out] = [Buffer.from([1, 2, 3]), Buffer.allocUnsafe(5)];
  assert.isAbove(x.byteOffset, 0);
  assertValues(tp.pad(x, [[1, 1]], { mode: 'edge' }), [1, 1, 2, 3, 3]);
  assert.strictEqual(tp.pad(x, [[1, 1]], { mode: 'edge', out }).data, out);
  assert.deepEqual([...out], [1, 1, 2, 3, 3]);
});

test('arguments may come from another realm', () => {
  const args = runInNewContext(
    `[{ data: Float32Array.of(1, 2), shape: [2] }, [Int32Array.of(1, 0)], { axes: [0], out: new Float32Array(3) }]`,
  );
  assertValues(tp.pad(...args), [0, 1, 2]);
  assertValues(tp.padBatch(runInNewContext('[[1], []]')).padded, [[1n], [0n]]);
  assertValues(tp.tensor(runInNewContext('[[true]]')), [[true]]);
});

/** What some calls give under these flags, after an import that must succeed. */
function outcomesUnder(...flags) {
  const script = `
    const tp = require('tensorprep');
    const calls = [() => tp.pad(Uint8Array.of(1), [[1, 0]]).data.join(), () => tp.tensor([1]).dtype, () => tp.numel([2])];
    console.log(JSON.stringify(calls.map((call) => { try { return call(); } catch (error) { return error.code + ' ' + error.message; } })));`;
  const child = spawnSync(process.execPath, [...flags, '-e', script], {
    encoding: 'utf8',
    cwd: new URL('.', import.meta.url),
  });
  assert.equal(child.status, 0, child.stderr);
  return JSON.parse(child.stdout);
}

test('nothing is evaluated from strings', () => {
  assert.deepEqual(outcomesUnder('--disallow-code-generation-from-strings'), ['0,1', 'float32', 2]);
});

const canHideSimd = process.arch === 'x64' && Number.parseInt(process.versions.node, 10) <= 20;

test('without SIMD, every call says so', { skip: !canHideSimd && 'needs Node 20 or older on x86-64' }, () => {
  for (const outcome of outcomesUnder('--no-enable-sse4-1'))
    assert.match(outcome, /^UNSUPPORTED_RUNTIME \w+: this runtime has no WebAssembly SIMD/);
});

test('without WebAssembly, every call says so', () => {
  for (const outcome of outcomesUnder('--jitless'))
    assert.match(outcome, /^UNSUPPORTED_RUNTIME \w+: this runtime has no WebAssembly,/);
});

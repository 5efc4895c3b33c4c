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
  return outputOf(script, flags);
}

function outputOf(script, flags = []) {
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

test('a result that cannot be allocated is refused, and the next call works', () => {
  const script = `
    globalThis.Int16Array = class Int16Array extends globalThis.Int16Array {
      constructor(...args) {
        if (args.length === 1 && (args[0].length ?? args[0]) > 50) throw new RangeError('no memory');
        super(...args);
      }
    };
    const tp = require('tensorprep');
    const x = Int16Array.of(1, 2);
    const outcomes = [60, 60, 60, 9000, 2e7, 1].map((after) => {
      try { return tp.pad(x, [[0, after]]).data.join(); } catch (error) { return error.code + ' ' + error.message; }
    });
    console.log(JSON.stringify(outcomes));`;
  const refusal = (size) => `TOO_LARGE pad: a result of shape [${size}] could not be allocated: no memory`;
  assert.deepEqual(outputOf(script), [...[62, 62, 62, 9002, 20_000_002].map(refusal), '1,2,0']);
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

import { readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzippedBytes } from '../../scripts/size.mjs';
import { ROOT } from '../../scripts/toolchain.mjs';
import { assert } from '../support/checks.js';

test('the whole package is at most 100 KB gzipped', (t) => {
  t.diagnostic(`${gzippedBytes()} bytes`);
  assert.isAtMost(gzippedBytes(), 100_000);
});

test('it has no dependency, and no path of the machine that built it', () => {
  assert.isUndefined(JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).dependencies);
  for (const file of readdirSync(join(ROOT, 'dist')).filter((name) => name !== 'types')) {
    const contents = readFileSync(join(ROOT, 'dist', file), 'latin1');
    for (const path of [ROOT, `${homedir()}/`]) assert.isFalse(contents.includes(path), `${file} has ${path}`);
  }
});

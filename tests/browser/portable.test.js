// Runs the portable tests, and those of drawable sources, in Chromium and in Firefox.

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { build } from 'esbuild';
import { BROWSERS, resultFromPage, scriptPage } from '../../scripts/browsers.mjs';
import { serve } from '../../scripts/serve.mjs';
import { ROOT } from '../../scripts/toolchain.mjs';
import { assert } from '../support/checks.js';

const tests = join(ROOT, 'tests');

async function bundle() {
  const files = [
    ...readdirSync(join(tests, 'portable')).map((name) => `portable/${name}`),
    'browser/drawables.page.js',
  ];
  const contents = `
    ${files.map((file) => `import './${file}';`).join('')}
    import { runTests } from './support/harness.js';
    fetch('/result', { method: 'POST', body: JSON.stringify(await runTests()) });`;
  const inBrowser = (plugin) => {
    plugin.onResolve({ filter: /harness\.js$/ }, () => ({ path: join(tests, 'support/harness.browser.js') }));
    plugin.onResolve({ filter: /^tensorprep$/ }, () => ({ path: '/dist/tensorprep.js', external: true }));
  };
  // The package's `sideEffects: false` would have the test files dropped.
  const options = {
    bundle: true,
    format: 'esm',
    write: false,
    ignoreAnnotations: true,
    plugins: [{ name: 'browser', setup: inBrowser }],
  };
  return (await build({ ...options, stdin: { contents, resolveDir: tests } })).outputFiles[0].text;
}

// This isolation gives the page SharedArrayBuffer, and still lets it load a picture from another origin.
const headers = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'credentialless' };
const DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="2" height="2"><rect width="2" height="2"/></svg>';

for (const browser of BROWSERS) {
  test(browser, async (t) => {
    const other = await serve(tests, { files: { '/dot.svg': DOT } });
    t.after(other.close);
    const outcomes = await resultFromPage(browser, ROOT, {
      headers,
      files: { ...scriptPage(await bundle()), '/other-origin': other.url },
    });
    assert.isAbove(outcomes.length, 80);
    for (const { name, failure } of outcomes) await t.test(name, () => assert.isUndefined(failure, failure));
  });
}

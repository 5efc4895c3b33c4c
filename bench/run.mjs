// npm run bench [-- options]: races the built package. Rows go to build/bench/, for report.mjs.
//
//   --suite jobs|sweep|scaling     the jobs with targets (default), random shapes, or ten times the size
//   --suite floors                 the least that the jobs which we lose could take (in Node)
//   --suite resize|footprint       beside Pillow and sharp; size, start-up and memory (both in Node)
//   --hosts node,chromium,firefox  all three by default for the jobs, and otherwise Node
//   --only REGEX                   some of the jobs or functions
//   --quick                        no peers, no build without SIMD, and the running Node
//   --seed N --cases N --min-bytes N --max-bytes N    for the sweep

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { resultFromPage, scriptPage } from '../scripts/browsers.mjs';
import { installPackages } from '../scripts/install.mjs';
import { ISOLATED } from '../scripts/serve.mjs';
import { condaEnvironment, ROOT, run } from '../scripts/toolchain.mjs';
import { floors } from './floors.js';
import { runSuite } from './host.js';
import * as native from './native.js';
import * as suites from './suites.js';
import { line } from './verdict.js';

const text = (value) => ({ type: 'string', default: value });
const { values } = parseArgs({
  options: {
    suite: text('jobs'),
    hosts: { type: 'string' },
    only: text(''),
    quick: { type: 'boolean' },
    seed: text('1'),
    cases: text('480'),
    'min-bytes': text('100'),
    'max-bytes': text('1e8'),
  },
});
const full = !values.quick && values.suite === 'jobs';
const settings = {
  ...{ suite: values.suite, only: values.only, peers: full, scalar: full },
  ...{ seed: Number(values.seed), cases: Number(values.cases) },
  ...{ minBytes: Number(values['min-bytes']), maxBytes: Number(values['max-bytes']) },
};

// jax-js and numpy-ts need a recent Node.
if (!values.quick && Number.parseInt(process.versions.node, 10) < 24) {
  run(join(condaEnvironment('node24', 'node', ['nodejs=24']), 'node'), process.argv.slice(1));
  process.exit();
}
if (settings.peers || values.suite === 'resize') installPackages(join(ROOT, 'bench'));
if (full) run(process.execPath, ['scripts/build.mjs', '--scalar']);

async function inBrowser(browser) {
  const contents = `
    import { runSuite } from './host.js';
    import * as suites from './suites.js';
    import { line } from './verdict.js';
    const post = (path, body) => fetch(path, { method: 'POST', body });
    runSuite(suites, ${JSON.stringify(settings)}, { modulesUrl: location.origin + '/node_modules', report: (row) => post('/log', line(row)) })
      .then((rows) => ({ version: navigator.userAgent.match(/(Chrome|Firefox)\\/\\d+/)[0].replace('/', ' ').replace('Chrome', 'Chromium'), rows }))
      .catch((error) => ({ failure: error + '\\n' + error.stack }))
      .then((result) => post('/result', JSON.stringify(result)));`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: join(ROOT, 'bench') },
    bundle: true,
    format: 'esm',
    write: false,
    external: full ? ['node:*'] : ['./peers/*', '../build/*'],
    logLevel: 'error',
  });
  return resultFromPage(browser, join(ROOT, 'bench'), {
    files: scriptPage(outputFiles[0].text),
    headers: ISOLATED,
    seconds: 3600,
  });
}

async function inNode() {
  const rows = await runSuite({ ...suites, ...native, floors }, settings, {
    report: (row) => console.error(line(row)),
  });
  return { version: `Node ${Number.parseInt(process.versions.node, 10)}`, rows };
}

mkdirSync(join(ROOT, 'build/bench'), { recursive: true });
// Node goes last, since its peers leave threads and memory behind in this process.
const hosts = values.hosts ?? (values.suite === 'jobs' ? 'node,chromium,firefox' : 'node');
for (const host of hosts.split(',').sort((a, b) => (a === 'node') - (b === 'node'))) {
  console.error(`\n${host}`);
  const result = await (host === 'node' ? inNode() : inBrowser(host));
  if (result.failure) throw new Error(result.failure);
  writeFileSync(join(ROOT, `build/bench/${values.suite}-${host}.json`), JSON.stringify(result));
}
process.exit();

// The package as users install it, in each host, with no settings.

import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { BROWSERS, launchChromium, resultFromPage, scriptPage } from '../../scripts/browsers.mjs';
import { serve } from '../../scripts/serve.mjs';
import { ROOT } from '../../scripts/toolchain.mjs';
import { assert } from '../support/checks.js';
import { Project, pack, runtime } from './consumer.js';
import { EXPECTED } from './project/check.mjs';

const tarball = pack();
const project = new Project('tools');
project.run('npm', 'ci', '--ignore-scripts');
project.run('npm', 'install', '--ignore-scripts', tarball);
const inProject = (path) => join(project.folder, path);
const browser = await launchChromium();
after(() => browser.close());

async function outputAt(url) {
  const page = await browser.newPage();
  await page.goto(url);
  return page.textContent('output');
}

async function outputOfFolder(folder, files) {
  const server = await serve(inProject(folder), { files });
  return outputAt(server.url).finally(server.close);
}

for (const [source, spec] of [
  ['a tarball', tarball],
  ['a git URL', `git+${pathToFileURL(ROOT)}`],
]) {
  test(`from ${source}, into an empty folder`, () => {
    const empty = new Project(source.replaceAll(' ', '-'), ['check.mjs', 'import.mjs', 'require.cjs']);
    empty.run('npm', 'install', '--prefix', '.', spec);
    for (const script of ['import.mjs', 'require.cjs']) assert.equal(empty.run('node', script), EXPECTED);
  });
}

for (const [name, version, ...args] of [
  ['node', 18],
  ['node', 20],
  ['node', 24],
  ['bun', ''],
  ['deno', '', 'run', '--allow-read'],
]) {
  test(`${name} ${version}`, () => {
    const program = join(runtime(name, version), name);
    for (const script of ['import.mjs', 'require.cjs']) assert.equal(project.run(program, ...args, script), EXPECTED);
  });
}

for (const environment of ['node', 'jsdom']) {
  test(`Jest, in ${environment}`, () => {
    const report = project.run('jest', '--json', `--env=${environment}`, '--testMatch', '<rootDir>/jest.cjs');
    assert.include(JSON.parse(report), { numPassedTests: 1, success: true });
  });
}

test('Vitest', () => assert.match(project.run('vitest', 'run', '--no-color'), /Tests +1 passed/));

test('Vite, in development', async () => {
  const args = (port) => ['page', '--host', '127.0.0.1', '--port', port];
  assert.equal(await project.withServer('vite', args, outputAt), EXPECTED);
});

test('Vite, built', async () => {
  project.run('vite', 'build', 'page');
  assert.equal(await outputOfFolder('page/dist'), EXPECTED);
});

for (const [bundler, ...args] of [
  ['webpack', '--mode=production', '-o', 'bundled'],
  ['esbuild', '--bundle', '--minify', '--outfile=bundled/main.js'],
]) {
  test(bundler, async () => {
    project.run(bundler, './page/main.mjs', ...args);
    assert.equal(
      await outputOfFolder('page', scriptPage(readFileSync(inProject('bundled/main.js'), 'utf8'))),
      EXPECTED,
    );
  });
}

test('Next.js, on the server and in the client', async () => {
  project.run('next', 'build', 'next');
  const args = (port) => ['start', 'next', '--hostname', '127.0.0.1', '--port', port];
  assert.equal(await project.withServer('next', args, outputAt), `${EXPECTED} | ${EXPECTED}`);
});

test('workerd', () => {
  // As Wrangler bundles: by the `workerd` condition, with each wasm file as a module of its own.
  const conditions = '--conditions=workerd,worker,browser';
  project.run(
    'esbuild',
    'workerd/worker.mjs',
    '--bundle',
    '--format=esm',
    conditions,
    '--loader:.wasm=copy',
    '--asset-names=[name]',
    '--outdir=workerd',
  );
  const modules =
    '(name = "worker.js", esModule = embed "worker.js"), (name = "tensorprep.wasm", wasm = embed "tensorprep.wasm")';
  const worker = `(name = "main", worker = (modules = [${modules}], compatibilityDate = "2025-01-01"))`;
  writeFileSync(
    inProject('workerd/config.capnp'),
    `using Workerd = import "/workerd/workerd.capnp"; const config :Workerd.Config = (services = [${worker}]);`,
  );
  assert.include(project.run('workerd', 'test', 'workerd/config.capnp'), EXPECTED);
});

test('TypeScript, without the DOM, under node16 and bundler resolution', () => {
  for (const extension of ['mts', 'cts']) cpSync(inProject('types/index.ts'), inProject(`types/index.${extension}`));
  const tsc = (...args) => project.run('tsc', '--noEmit', '--strict', '--lib', 'es2022', ...args);
  assert.equal(tsc('--module', 'node16', 'types/index.mts', 'types/index.cts'), '');
  assert.equal(tsc('--module', 'esnext', '--moduleResolution', 'bundler', 'types/index.ts'), '');
});

test('publint and arethetypeswrong', () => {
  assert.notMatch(project.run('publint', 'run', '--strict', tarball), /Errors|Warnings/);
  assert.include(project.run('attw', '--no-definitely-typed', tarball), 'No problems found');
});

/** A page, and a worker that it starts, which import the one file that a CDN would serve. */
const ONE_FILE_PAGE = {
  '/tensorprep.js': readFileSync(inProject('node_modules/tensorprep/dist/tensorprep.js')),
  '/worker.js': `
    import { pad } from './tensorprep.js';
    try {
      const x = pad(Uint8Array.of(7), [[0, 1]]);
      postMessage(x, [x.data.buffer]);
    } catch (error) {
      postMessage({ data: [error.code] });
    }`,
  ...scriptPage(`
    import * as tensorprep from './tensorprep.js';
    import { check } from './check.mjs';
    let page;
    try {
      page = check(tensorprep);
    } catch (error) {
      page = error.code + ' ' + error.message;
    }
    new Worker('./worker.js', { type: 'module' }).onmessage = ({ data }) => {
      fetch('/result', { method: 'POST', body: JSON.stringify([page, [...data.data]]) });
    };`),
};

for (const name of BROWSERS) {
  const under = (policy) =>
    resultFromPage(name, project.folder, { files: ONE_FILE_PAGE, headers: { 'content-security-policy': policy } });

  test(`${name}: one file, in a page and a worker, under a strict policy`, async () => {
    assert.deepEqual(await under("default-src 'self' 'wasm-unsafe-eval'"), [EXPECTED, [7, 0]]);
  });

  test(`${name}: a policy that forbids wasm lets the import through, and is named by the first call`, async () => {
    const [page, worker] = await under("default-src 'self'");
    assert.match(page, /^UNSUPPORTED_RUNTIME tensor: .*content security policy must allow 'wasm-unsafe-eval'/);
    assert.deepEqual(worker, ['UNSUPPORTED_RUNTIME']);
  });
}

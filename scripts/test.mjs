// npm test [-- STAGE...]: runs the default stages, or those named, against the package in dist/.

import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installPackages } from './install.mjs';
import { ROOT, run, TARGET, useChromium, useFirefox, useRust, useWasmPack } from './toolchain.mjs';

/** @param {string[]} folders */
function nodeTests(...folders) {
  const files = folders.flatMap((folder) => readdirSync(join(ROOT, folder)).map((name) => join(folder, name)));
  run(process.execPath, ['--test', '--test-reporter=spec', ...files.filter((file) => file.endsWith('.test.js'))]);
}

/** @param {string[]} args */
const npx = (...args) => run('npx', ['--no', '--', ...args]);

/** @type {Record<string, () => void>} */
const DEFAULT_STAGES = {
  /** The planner, and every op beside its naive loop, on the portable vector layer. */
  rust: () => run('cargo', ['test', '--locked']),

  /** The same ops on the real SIMD kernels, in Chrome and in Firefox. */
  wasm() {
    useWasmPack();
    useFirefox();
    const scratch = mkdtempSync(join(tmpdir(), 'tensorprep-'));
    const capabilities = {
      'goog:chromeOptions': {
        binary: useChromium(),
        args: ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
      },
    };
    writeFileSync(join(scratch, 'webdriver.json'), JSON.stringify(capabilities));
    const env = { WASM_BINDGEN_TEST_TIMEOUT: '300', WASM_BINDGEN_TEST_WEBDRIVER_JSON: join(scratch, 'webdriver.json') };
    const suites = ['properties', 'refusals', 'image_data'].flatMap((name) => ['--test', name]);
    run(
      'wasm-pack',
      ['test', '--headless', '--chrome', '--firefox', '--mode', 'no-install', '--', '--locked', ...suites],
      { env },
    );
    rmSync(scratch, { recursive: true });
  },

  node: () => nodeTests('tests/portable', 'tests/node'),

  /** Real tensors and real typings from other libraries. */
  interop() {
    installPackages(join(ROOT, 'tests/interop'));
    npx('tsc', '-p', 'tests/interop');
    nodeTests('tests/interop');
  },

  browser() {
    // Test files run side by side, so the browsers are installed first.
    useChromium();
    useFirefox();
    nodeTests('tests/browser');
  },
};

/** @type {Record<string, () => void>} */
const STAGES = {
  ...DEFAULT_STAGES,

  lint() {
    const deny = ['--', '-D', 'warnings'];
    for (const manifest of ['Cargo.toml', 'fuzz/Cargo.toml']) {
      run('cargo', ['fmt', '--check', '--manifest-path', manifest]);
      run('cargo', ['clippy', '--locked', '--all-targets', '--manifest-path', manifest, ...deny]);
    }
    run('cargo', ['clippy', '--locked', '--all-targets', '--all-features', '--target', TARGET, ...deny]);
    run('cargo', ['doc', '--locked', '--no-deps', '--document-private-items'], {
      env: { RUSTDOCFLAGS: '-D warnings' },
    });
    run('cargo', ['package', '--locked', '--allow-dirty']);
    npx('biome', 'ci', '--error-on-warnings');
    for (const project of ['.', 'www', 'scripts']) npx('tsc', '-p', project, '--noEmit');
  },

  /** The packed tarball and a git URL, installed outside the checkout, in every host. */
  hosts: () => nodeTests('tests/hosts'),

  /** Downloads a 90 MB model. */
  example() {
    installPackages(join(ROOT, 'examples/similarity'));
    run(process.execPath, ['examples/similarity/main.js']);
    nodeTests('examples/similarity');
  },
};

useRust();
const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : Object.keys(DEFAULT_STAGES)) {
  const stage = STAGES[name];
  if (!stage) throw new Error(`Unknown stage ${name}; the stages are ${Object.keys(STAGES).join(', ')}.`);
  console.log(`\n== ${name}`);
  stage();
}

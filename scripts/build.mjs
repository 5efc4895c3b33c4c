// Builds the package into dist/: Rust to wasm, then one bundle for each kind of host, then types.
//
//   --scalar   a build without SIMD, into build/scalar/, for the benchmark to compare with
//   --debug    an unoptimised build that prints Rust panics
//
// TENSORPREP_NAMES=1 keeps function names in the wasm, for a profiler.

import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { inlineWasm } from './inline-wasm.mjs';
import { optimizeWasm } from './optimize-wasm.mjs';
import { ROOT, run, TARGET, useRust } from './toolchain.mjs';

const { scalar, debug } = parseArgs({ options: { scalar: { type: 'boolean' }, debug: { type: 'boolean' } } }).values;
const dist = join(ROOT, scalar ? 'build/scalar' : 'dist');
const bindings = join(ROOT, scalar ? 'build/scalar-bindings' : 'build/bindings');
const wasm = join(bindings, 'tensorprep_bg.wasm');

function buildWasm() {
  useRust();
  const targetDir = join(ROOT, scalar ? 'target/scalar' : 'target');
  // Panic locations would otherwise put this machine's paths in the package.
  const flags = [`--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), '.cargo')}=cargo`];
  if (scalar) flags.push('-Ctarget-feature=-simd128');
  const config = `target.${TARGET}.rustflags=${JSON.stringify(flags)}`;
  const profile = ['--features', 'allocator', ...(debug ? [] : ['--release'])];
  // Plain loops stand in for the vectors there, and deserve the compiler's best.
  if (scalar) profile.push('--config', 'profile.release.opt-level=3');
  run('cargo', ['build', '--locked', ...profile, '--target', TARGET, '--target-dir', targetDir, '--config', config], {
    quiet: true,
  });
  const compiled = join(targetDir, TARGET, debug ? 'debug' : 'release', 'tensorprep.wasm');
  const loading = ['--target', 'web', '--omit-default-module-path', '--experimental-reset-state-function'];
  run('wasm-bindgen', [...loading, '--out-dir', bindings, compiled], { quiet: true });
  if (!debug) writeFileSync(wasm, optimizeWasm(readFileSync(wasm), { simd: !scalar }));
}

/** @type {import('esbuild').Plugin} */
const wasmImports = {
  name: 'wasm-imports',
  setup(plugin) {
    plugin.onResolve({ filter: /^#wasm-module$/ }, () => ({ path: './tensorprep.wasm', external: true }));
    plugin.onResolve({ filter: /^#wasm-text$/ }, () => ({ path: 'tensorprep.wasm', namespace: 'inline' }));
    plugin.onLoad({ filter: /./, namespace: 'inline' }, () => ({
      contents: JSON.stringify(inlineWasm(readFileSync(wasm))),
      loader: 'json',
    }));
  },
};

/**
 * @param {string} file
 * @param {import('esbuild').BuildOptions} options
 */
function bundle(file, { alias, ...options }) {
  return build({
    entryPoints: [join(ROOT, 'js/index.ts')],
    outfile: join(dist, file),
    absWorkingDir: ROOT,
    bundle: true,
    format: 'esm',
    target: 'es2022',
    // Without this, the type checker's `paths` would decide what the aliases below do.
    tsconfigRaw: {},
    plugins: [wasmImports],
    alias: { '#bindings': join(bindings, 'tensorprep.js'), '#wasm': './js/wasm/inline.ts', ...alias },
    ...options,
  });
}

async function buildBundles() {
  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist, { recursive: true });
  await bundle('tensorprep.js', {});
  if (scalar) return;
  await bundle('tensorprep.cjs', { format: 'cjs', platform: 'node', inject: ['scripts/node-text.js'] });
  cpSync(wasm, join(dist, 'tensorprep.wasm'));
  await bundle('workerd.js', { alias: { '#wasm': './js/wasm/precompiled.ts' } });
}

/** One set of declarations, marked as CommonJS so that both `import` and `require` can use it. */
function buildTypes() {
  rmSync(join(ROOT, 'build/types'), { recursive: true, force: true });
  const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));
  run(process.execPath, [join(typescript, 'bin/tsc')], { quiet: true });
  for (const path of [
    'index.d.ts',
    'types.d.ts',
    'error.d.ts',
    ...readdirSync(join(ROOT, 'build/types/api')).map((file) => `api/${file}`),
  ]) {
    const declarations = readFileSync(join(ROOT, 'build/types', path), 'utf8');
    mkdirSync(dirname(join(dist, 'types', path)), { recursive: true });
    writeFileSync(join(dist, 'types', path), declarations);
  }
  writeFileSync(join(dist, 'types/package.json'), '{ "type": "commonjs" }\n');
  writeFileSync(join(dist, 'tensorprep.d.ts'), "export * from './types/index.js';\n");
}

buildWasm();
await buildBundles();
if (!scalar) buildTypes();

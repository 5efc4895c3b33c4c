// The package's size, as a user's bundler would ship it.

import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { ROOT } from './toolchain.mjs';

/** Bytes of the whole package with its wasm: bundled, minified, and gzipped at the default level. */
export function gzippedBytes() {
  const stdin = { contents: "export * from 'tensorprep';", resolveDir: ROOT };
  return gzipSync(buildSync({ stdin, bundle: true, minify: true, format: 'esm', write: false }).outputFiles[0].contents)
    .length;
}

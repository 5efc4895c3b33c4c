// npm run demo: builds the demo into build/www/, which any static host can serve, and serves it.

import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { serve } from './serve.mjs';
import { ROOT } from './toolchain.mjs';

/** Returns the folder. */
export function buildDemo() {
  const [source, outdir] = [join(ROOT, 'www'), join(ROOT, 'build/www')];
  const entryPoints = { main: join(source, 'src/main.ts'), style: join(source, 'style.css') };
  // The targets have the styles lowered for the oldest browsers that run the package.
  const target = ['chrome115', 'firefox115', 'safari16.4'];
  buildSync({ entryPoints, outdir, target, bundle: true, minify: true, format: 'esm' });
  for (const file of ['index.html', 'sample.svg']) cpSync(join(source, file), join(outdir, file));
  return outdir;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { url } = await serve(buildDemo(), { port: Number(process.env.PORT ?? 0) });
  console.log(`The demo is at ${url}`);
}

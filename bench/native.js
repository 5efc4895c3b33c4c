// The suites that only Node can run: resizing beside native code, and the package's footprint.

import { execFileSync, spawnSync } from 'node:child_process';
import { gzippedBytes } from '../scripts/size.mjs';
import { ROOT } from '../scripts/toolchain.mjs';
import { photo } from './data.js';
import { RESIZES } from './jobs.js';
import { race } from './race.js';

const SHARP_KERNELS = { nearest: 'nearest', bilinear: 'linear', bicubic: 'cubic', lanczos: 'lanczos3' };

/** Pillow is left out unless $PYTHON, or python3, has it. */
export async function resize({ builds, report }) {
  const { default: sharp } = await import('sharp');
  sharp.concurrency(1);
  sharp.cache(false);
  const rows = [];
  for (const sides of RESIZES) {
    const [fromWidth, fromHeight, width, height] = sides;
    const image = photo(fromWidth, fromHeight);
    const raw = { width: fromWidth, height: fromHeight, channels: 4, premultiplied: true };
    for (const [filter, kernel] of Object.entries(SHARP_KERNELS)) {
      const contestants = {
        ours: () => builds.ours.resize(image, { width, height }, { filter }).data,
        sharp: () => sharp(image.data, { raw }).resize(width, height, { fit: 'fill', kernel }).raw().toBuffer(),
      };
      const [ours, theirs] = [contestants.ours(), await contestants.sharp()];
      // It samples at other positions, so it can only be near.
      if (!ours.every((level, index) => Math.abs(level - theirs[index]) <= 32))
        throw new Error(`sharp disagrees on ${filter}`);
      const times = await race(contestants, { rounds: 11 });
      const pillow = spawnSync(process.env.PYTHON ?? 'python3', ['bench/pillow.py', filter, ...sides], {
        cwd: ROOT,
        input: image.data,
      });
      if (pillow.status === 0) times.Pillow = Number(pillow.stdout);
      rows.push({ name: `${filter} ${fromWidth}×${fromHeight} to ${width}×${height}`, times, excluded: {} });
      await report(rows.at(-1));
    }
  }
  return rows;
}

export function footprint() {
  const inNewProcess = (script) =>
    Number(execFileSync(process.execPath, ['--input-type=module', '-e', script], { cwd: ROOT }));
  const firstResult = `
    const start = performance.now();
    const { pad } = await import('tensorprep');
    pad(new Float32Array(8), [[1, 1]]);
    console.log(String(performance.now() - start));`;
  const memory = `
    import { slice } from 'tensorprep';
    let exports;
    WebAssembly.Instance = new Proxy(WebAssembly.Instance, { construct: (Class, args) => ({ exports } = new Class(...args)) });
    slice({ data: new Uint8Array(1e9), shape: [2.5e8, 4] }, ':, :3');
    console.log(String(exports.memory.buffer.byteLength));`;
  const starts = Array.from({ length: 21 }, () => inNewProcess(firstResult)).sort((a, b) => a - b);
  const rows = [
    ['Bundled, minified and gzipped, with the wasm', `${(gzippedBytes() / 1000).toFixed(1)} KB`, '100 KB'],
    ['From `import` to the first result, median of 21 new processes', `${starts[10].toFixed(1)} ms`, '15 ms'],
    ['Wasm memory after slicing a 1 GB tensor', `${(inNewProcess(memory) / 2 ** 20).toFixed(1)} MiB`, '16 MiB'],
  ];
  for (const row of rows) console.error(row.join(': '));
  return rows;
}

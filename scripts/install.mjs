// Installs a folder's npm packages, unless they are there. As a command, does so for the root.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ROOT, run } from './toolchain.mjs';

/**
 * None of them needs its install script, and some of those would download binaries.
 * @param {string} folder
 */
export function installPackages(folder) {
  if (!existsSync(join(folder, 'node_modules')))
    run('npm', ['ci', '--include=dev', '--ignore-scripts'], { cwd: folder, quiet: true });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) installPackages(ROOT);

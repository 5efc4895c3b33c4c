// A user's project, outside the checkout, with the packed tarball installed in it.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { condaEnvironment, ROOT } from '../../scripts/toolchain.mjs';

const scratch = mkdtempSync(join(tmpdir(), 'tensorprep-hosts-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** The folder with a runtime's program, which is installed if need be. */
export const runtime = (name, version = '') =>
  condaEnvironment(name + version, name, [name === 'node' ? `nodejs=${version}` : name]);

export class Project {
  /** Copies `project/`, or just some files of it. */
  constructor(name, files = ['']) {
    this.folder = join(scratch, name);
    for (const file of files)
      cpSync(join(ROOT, 'tests/hosts/project', file), join(this.folder, file), { recursive: true });
    // The bundlers need a recent Node. No tool may phone home.
    const PATH = [join(this.folder, 'node_modules/.bin'), runtime('node', 24), process.env.PATH].join(delimiter);
    const { NODE_TEST_CONTEXT: _, ...env } = process.env;
    this.env = { ...env, PATH, NEXT_TELEMETRY_DISABLED: '1', DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1' };
  }

  /** Runs a command, and returns what it prints. */
  run(command, ...args) {
    try {
      return execFileSync(command, args, { cwd: this.folder, env: this.env, encoding: 'utf8', stdio: 'pipe' }).trim();
    } catch (error) {
      throw new Error(`${error.message}\n${error.stdout}`);
    }
  }

  /** Starts a server, gives its URL to `use`, and stops it. `args` takes the port. */
  async withServer(command, args, use) {
    const probe = createServer().listen(0, '127.0.0.1');
    await once(probe, 'listening');
    const { port } = probe.address();
    await once(probe.close(), 'close');
    const server = spawn(command, args(String(port)), { cwd: this.folder, env: this.env, stdio: 'ignore' });
    const url = `http://127.0.0.1:${port}`;
    try {
      for (let tries = 0; tries < 300 && !(await fetch(url).catch(() => false)); tries++) {
        await new Promise((resolve) => setTimeout(resolve, 200));
      }
      return await use(url);
    } finally {
      server.kill();
    }
  }
}

/** Packs the checkout as it is built, and returns the tarball's path. */
export function pack() {
  const args = ['pack', '--ignore-scripts', '--json', '--pack-destination', scratch];
  const [{ filename }] = Object.values(
    JSON.parse(execFileSync('npm', args, { cwd: ROOT, encoding: 'utf8', stdio: 'pipe' })),
  );
  return join(scratch, filename);
}

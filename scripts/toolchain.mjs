// Finds the tools that building and testing need, and installs any that are missing.
// They go in a cache outside the checkout: $TENSORPREP_CACHE, or ~/.cache/tensorprep.
//
// As a command, runs its arguments with the Rust tools on PATH: node scripts/toolchain.mjs cargo test

import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const TARGET = 'wasm32-unknown-unknown';
export const CACHE =
  process.env.TENSORPREP_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'tensorprep');
const RUST_VERSION = '1.96.0';
const [, MIN_RUST_MINOR] = readFileSync(join(ROOT, 'Cargo.toml'), 'utf8').match(/rust-version = "1\.(\d+)/) ?? [];

/**
 * Runs a command, and ends this process if it fails. Its output goes to stderr under `quiet`, which
 * keeps `npm pack --json` parseable.
 * @param {string} command
 * @param {string[]} args
 * @param {{ cwd?: string, env?: Record<string, string>, quiet?: boolean }} [options]
 */
export function run(command, args, { cwd = ROOT, env = {}, quiet = false } = {}) {
  const stdio = /** @type {import('node:child_process').StdioOptions} */ (['ignore', quiet ? 2 : 1, 2]);
  const { status, error } = spawnSync(command, args, { cwd, stdio, env: { ...process.env, ...env } });
  if (status !== 0) fail(`${[command, ...args].join(' ')} failed${error ? `: ${error.message}` : ''}`);
}

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * What a command prints, or '' if it can't be run.
 * @param {string} command
 * @param {string[]} args
 */
function output(command, ...args) {
  return spawnSync(command, args, { encoding: 'utf8' }).stdout?.trim() ?? '';
}

/**
 * The path of the first of these programs that is on PATH.
 * @param {string[]} names
 */
export function which(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const suffix = process.platform === 'win32' ? '.exe' : '';
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name + suffix)))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

/** @param {string} folder */
function addToPath(folder) {
  process.env.PATH = folder + delimiter + process.env.PATH;
}

/**
 * The `bin` folder of a conda-forge environment in the cache, which is created if `program` isn't in it.
 * @param {string} name
 * @param {string} program
 * @param {string[]} packages
 */
export function condaEnvironment(name, program, packages) {
  const bin = join(CACHE, name, 'bin');
  if (!existsSync(join(bin, program))) {
    if (!which('micromamba')) fail(`Install ${packages.join(' and ')}, or micromamba to have that done for you.`);
    run('micromamba', ['create', '-q', '-y', '-p', join(CACHE, name), '-c', 'conda-forge', ...packages], {
      quiet: true,
    });
  }
  return bin;
}

/**
 * Puts a crate's program on PATH, at an exact version.
 * @param {string} crate
 * @param {string} program
 * @param {string} version
 */
export function useCargoTool(crate, program, version) {
  const root = join(CACHE, `${program}-${version}`);
  addToPath(join(root, 'bin'));
  if (existsSync(join(root, 'bin')) || output(program, '--version').includes(version)) return;
  console.error(`Installing ${crate} ${version}, which takes a few minutes, once.`);
  run('cargo', ['install', crate, '--version', version, '--locked', '--root', root], { cwd: homedir(), quiet: true });
}

const rustIsRecent = () => Number(output('rustc', '--version').split('.')[1]) >= Number(MIN_RUST_MINOR);
const rustHasTarget = () => existsSync(output('rustc', '--print', 'target-libdir', '--target', TARGET));

/** Puts a cargo with the wasm target, and the wasm-bindgen that matches `Cargo.lock`, on PATH. */
export function useRust() {
  if (rustIsRecent() && rustHasTarget()) {
    // The machine's own will do.
  } else if (which('micromamba') || existsSync(join(CACHE, 'rust'))) {
    const packages = [`rust=${RUST_VERSION}`, `rust-std-${TARGET}=${RUST_VERSION}`, 'wasm-pack'];
    addToPath(condaEnvironment('rust', 'cargo', packages));
  } else if (rustIsRecent() && which('rustup')) {
    run('rustup', ['target', 'add', TARGET], { quiet: true });
  } else {
    fail(
      `Building needs Rust 1.${MIN_RUST_MINOR} or later with the ${TARGET} target. Install it from https://rustup.rs, or install micromamba.`,
    );
  }
  const lock = readFileSync(join(ROOT, 'Cargo.lock'), 'utf8');
  const [, version = ''] = lock.match(/name = "wasm-bindgen"\r?\nversion = "(.*)"/) ?? [];
  useCargoTool('wasm-bindgen-cli', 'wasm-bindgen', version);
}

export function useWasmPack() {
  if (!which('wasm-pack')) useCargoTool('wasm-pack', 'wasm-pack', '0.14.0');
}

/** The path of Chromium, with its driver on PATH. `$CHROMIUM` names one that is elsewhere. */
export function useChromium() {
  const find = () => process.env.CHROMIUM ?? which('chromium', 'chromium-browser', 'google-chrome');
  if (!(find() && which('chromedriver')) && which('apt-get') && process.getuid?.() === 0) {
    run('apt-get', ['update', '-qq'], { quiet: true });
    run('apt-get', ['install', '-qq', '-y', 'chromium', 'chromium-driver'], {
      env: { DEBIAN_FRONTEND: 'noninteractive' },
      quiet: true,
    });
  }
  return (
    find() ?? fail('Install Chromium and chromedriver (on Debian: chromium and chromium-driver), or set CHROMIUM.')
  );
}

/** The path of Firefox, with its driver on PATH. */
export function useFirefox() {
  if (!which('firefox') || !which('geckodriver')) {
    addToPath(condaEnvironment('firefox', 'geckodriver', ['firefox', 'geckodriver']));
  }
  return /** @type {string} */ (which('firefox'));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [command = '', ...args] = process.argv.slice(2);
  useRust();
  run(command, args, { cwd: process.cwd() });
}

// Times contestants against each other, in any host.

import { seeded } from '../tests/support/random.js';
import { carry } from './carry.js';

/** Every other contestant of a job is a library. */
export const OWN_CONTESTANTS = ['ours', 'out', 'scalar', 'loop', 'floor', 'copy', 'carry'];

const arrays = (result) => (Array.isArray(result) ? result : [result]);

function matches(result, expected, tolerance = 0) {
  const same = (got, wanted) => {
    if (got.length !== wanted.length || got.BYTES_PER_ELEMENT !== wanted.BYTES_PER_ELEMENT) return false;
    for (let index = 0; index < got.length; index++) {
      if (got[index] !== wanted[index] && !(Math.abs(Number(got[index] - wanted[index])) <= tolerance)) return false;
    }
    return true;
  };
  return arrays(result).length === expected.length && arrays(result).every((got, index) => same(got, expected[index]));
}

/** One source for every race, so that no contestant always follows the same other. */
const orders = seeded(1);

/** Where results go, so that no engine can skip making them. */
export const sink = { result: undefined };

/** Microseconds a call, over `calls` of them. */
async function time({ run, isAsync }, calls) {
  const start = performance.now();
  if (isAsync) for (let call = 0; call < calls; call++) sink.result = await run();
  else for (let call = 0; call < calls; call++) sink.result = run();
  return ((performance.now() - start) * 1000) / calls;
}

/** Even the slowest contestant is timed this often. */
const MIN_TURNS = 7;
/** The most that a turn's results come to. V8 collects after about 32 MB of them. */
const TURN_BYTES = 2e6;

/** The shortest time that this host's clock gives to within 2%. */
function shortestTurnMs() {
  const ticks = Array.from({ length: 9 }, () => {
    const start = performance.now();
    let now = start;
    while (now === start) now = performance.now();
    return now - start;
  });
  return 50 * Math.min(...ticks);
}

/**
 * Median microseconds a call for each contestant.
 *
 * A collection, and the page faults after it, cost more than many calls. In turns of equal time, the
 * fastest contestant would allocate most and meet most of them. So a turn also ends at `TURN_BYTES`, of
 * which a call makes `bytes`. Turns come in a new order each round, and each follows `turnMs` untimed.
 */
export async function race(contestants, { bytes = 0, rounds = 151, turnMs = 1, warmUpMs = 80 } = {}) {
  const [entries, shortestMs] = [[], shortestTurnMs()];
  const timedCalls = ({ calls, estimate }) =>
    Math.min(calls, Math.max(1, Math.round(TURN_BYTES / bytes), Math.round((1000 * shortestMs) / estimate)));
  for (const [name, run] of Object.entries(contestants)) {
    const first = run();
    const entry = { name, run, isAsync: first instanceof Promise, calls: 1, estimate: Infinity, times: [] };
    await first;
    for (const end = performance.now() + warmUpMs; performance.now() < end; ) {
      // The best, since one pause would shrink every turn to a single cold call. A coarse clock can read 0.
      entry.estimate = Math.min(entry.estimate, (await time(entry, entry.calls)) || Infinity);
      entry.calls = Math.max(1, Math.min(4 * entry.calls, Math.round((turnMs * 1000) / entry.estimate)));
    }
    entries.push(entry);
    // Engines install optimised code, and free dead buffers, between tasks.
    await new Promise((resolve) => setTimeout(resolve));
  }
  for (let round = 0; round < rounds; round++) {
    for (const entry of orders.permutation(entries.length).map((index) => entries[index])) {
      const turnsLong = Math.floor(entry.estimate / (2000 * turnMs));
      if (round % Math.max(1, Math.min(turnsLong, Math.floor(rounds / MIN_TURNS))) !== 0) continue;
      if (turnsLong < 4) await time(entry, entry.calls);
      entry.times.push(await time(entry, timedCalls(entry)));
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, times.sort((a, b) => a - b)[times.length >> 1]]));
}

/**
 * Checks every contestant's output for one job, and races those that are right.
 * `builds` has our package as `ours`, and perhaps its build without SIMD as `scalar`.
 */
export async function raceJob(job, { builds, peers = [], limits = true, ...timing }) {
  const expected = arrays(job.loop ? job.loop() : job.ours(builds.ours));
  const contestants = {};
  for (const [name, build] of Object.entries(builds)) contestants[name] = () => job.ours(build);
  if (limits && !job.noOut) {
    const out = expected[0].slice().fill(expected[0][0]);
    contestants.out = () => job.ours(builds.ours, out);
  }
  for (const [name, run] of Object.entries(contestants)) {
    if (!matches(run(), expected, job.tolerance)) throw new Error(`${name} gave a wrong result`);
  }
  const excluded = {};
  for (const peer of job.spec ? peers : []) {
    try {
      const run = await peer[job.spec.op]?.(job.x, job.spec);
      if (!run) continue;
      if (matches(await run(), expected, job.tolerance)) contestants[peer.name] = run;
      else excluded[peer.name] = 'wrong result';
    } catch (error) {
      excluded[peer.name] = String(error?.message ?? error).slice(0, 120);
    }
  }
  if (job.loop) contestants.loop = job.loop;
  if (job.floor) contestants.floor = job.floor;
  contestants.copy = expected.length === 1 ? () => expected[0].slice() : () => expected.map((data) => data.slice());
  if (limits) contestants.carry = carry(job.x.data, expected);
  const bytes = expected.reduce((sum, { byteLength }) => sum + byteLength, 0);
  return { bytes, times: await race(contestants, { bytes, ...timing }), excluded };
}

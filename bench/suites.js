// What one host runs: the jobs with targets, or the sweep. Each gives a list of rows.

import { seeded } from '../tests/support/random.js';
import { FAMILIES } from './families/index.js';
import { JOBS } from './jobs.js';
import { raceJob } from './race.js';
import { isSlow, isSmall } from './verdict.js';

function randomCase(family, seed, bytes) {
  const job = FAMILIES[family](seeded(seed), bytes);
  return { ...job, name: `${family} [${job.x.shape}] ${job.x.dtype} ${job.detail}` };
}

/** A small and a large call of every function. */
const EXAMPLES = Object.keys(FAMILIES).flatMap((family, seed) => [
  { kind: 'other, tiny', name: family, make: () => randomCase(family, seed, 400) },
  { kind: 'other', name: family, make: () => randomCase(family, seed, 2e6) },
]);

export async function jobs({ only, builds, peers, report }) {
  const rows = [];
  for (const { kind, name, make } of [...JOBS, ...EXAMPLES].filter(({ kind, name }) =>
    RegExp(only).test(`${kind} ${name}`),
  )) {
    const job = make();
    rows.push({
      kind,
      name: job.name ?? name,
      ...(await raceJob(job, kind.startsWith('other') ? { builds, rounds: 51, warmUpMs: 50 } : { builds, peers })),
    });
    await report(rows.at(-1));
  }
  return rows;
}

export async function sweep({ only, builds, seed, cases, minBytes, maxBytes, report }) {
  const [rows, families] = [[], Object.keys(FAMILIES).filter((family) => RegExp(only).test(family))];
  for (let index = seed; index < seed + cases; index++) {
    const family = families[index % families.length];
    const job = randomCase(family, index, seeded(-index).logInt(minBytes, maxBytes));
    const alone = { builds: { ours: builds.ours }, limits: false };
    let result = await raceJob(job, { ...alone, rounds: 41, turnMs: 0.5, warmUpMs: 40 });
    // A short race can fall within one mood of the allocator, so a loss is timed again in full.
    if (!isSmall(result) && isSlow(result)) result = await raceJob(job, alone);
    rows.push({ family, seed: index, name: job.name, ...result });
    await report(rows.at(-1));
  }
  return rows;
}

/** Time per byte at a usual size and at ten times that, for each function. */
export async function scaling({ only, builds, report }) {
  const rows = [];
  for (const [seed, family] of Object.keys(FAMILIES)
    .filter((name) => RegExp(only).test(name))
    .entries()) {
    for (const bytes of [4e6, 4e7]) {
      const job = randomCase(family, seed, bytes);
      rows.push({ family, name: job.name, ...(await raceJob(job, { builds: { ours: builds.ours }, rounds: 21 })) });
      await report(rows.at(-1));
    }
  }
  return rows;
}

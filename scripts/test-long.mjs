// npm run test:long [-- STAGE...]: the checks that take too long for `npm test`. All run by default.
//
// FUZZ_SECONDS is the time for each fuzz target. MUTANTS_SHARD, such as 0/10, tries a part of the mutants.

import { run, useCargoTool, useRust } from './toolchain.mjs';

/** @type {Record<string, () => void>} */
const STAGES = {
  /** The JavaScript tests at full size: more junk, a million calls, and tensors of 2 GiB. */
  wrapper() {
    run(process.execPath, ['--test', 'tests/portable/junk.test.js', 'tests/node/memory.test.js'], {
      env: { TENSORPREP_LONG: '1' },
    });
  },

  /** libFuzzer with AddressSanitizer, which stable Rust allows only under RUSTC_BOOTSTRAP. */
  fuzz() {
    useCargoTool('cargo-fuzz', 'cargo-fuzz', '0.13.2');
    for (const target of ['ops', 'slice_text', 'named_size']) {
      const limits = [`-max_total_time=${process.env.FUZZ_SECONDS ?? 600}`, '-max_len=1024', '-print_final_stats=1'];
      run('cargo', ['fuzz', 'run', target, '--', ...limits], { env: { RUSTC_BOOTSTRAP: '1' } });
    }
  },

  valgrind() {
    const runner = 'target."cfg(all())".runner = ["valgrind", "--error-exitcode=1"]';
    run('cargo', ['test', '--config', runner, '--test', 'properties'], { env: { CASES: '300' } });
  },

  mutants() {
    useCargoTool('cargo-mutants', 'cargo-mutants', '27.1.0');
    const shard = process.env.MUTANTS_SHARD ? ['--shard', process.env.MUTANTS_SHARD, '--sharding', 'round-robin'] : [];
    run('cargo', [
      'mutants',
      '--file',
      'src/ops/*',
      '--file',
      'src/plan/*',
      ...shard,
      '--',
      '--lib',
      '--test',
      'refusals',
      '--test',
      'properties',
    ]);
  },
};

useRust();
const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : Object.keys(STAGES)) {
  if (!STAGES[name]) throw new Error(`Unknown stage ${name}; the stages are ${Object.keys(STAGES).join(', ')}.`);
  STAGES[name]();
}

// For each job that we always lose in Node, a floor: a part of its work that no library could leave out.

import { dataOf, filled } from './data.js';
import { JOBS } from './jobs.js';
import { raceJob } from './race.js';

const tagOf = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Int8Array.prototype), Symbol.toStringTag).get;

/** The job with a target. Its floor copies a mask that is ready, and writes the ids unchecked. */
function paddingTokenLists() {
  const job = JOBS.find(({ name }) => name.startsWith('padBatch')).make();
  const [{ lists }, [, mask]] = [job, job.loop()];
  const pitch = (2 * mask.length) / lists.length;
  const floor = () => {
    const padded = new Int32Array(2 * mask.length);
    for (let row = 0; row < lists.length; row++) {
      const ids = lists[row];
      for (let index = 0, at = row * pitch; index < ids.length; index++, at += 2) padded[at] = ids[index];
    }
    return [padded, new BigInt64Array(mask)];
  };
  return { ...job, floor };
}

const LENGTHS = Array.from({ length: 1000 }, (_, index) => 1 + (index % 16));

function paddingShortSequences() {
  const list = LENGTHS.map((length) => filled('float32', [length]));
  const join = (steps) => {
    const out = new Float32Array(steps * list.length);
    for (let index = 0; index < list.length; index++) out.set(list[index].data, steps * index);
    return out;
  };
  return {
    x: filled('float32', [LENGTHS.reduce((sum, length) => sum + length)]),
    ours: (tp, out) => tp.padSequence(list, { batchFirst: true, out }).data,
    loop: () => join(16),
    /** The loop, after a pass that finds the longest, and checks each tensor against what it says. */
    floor() {
      let steps = 0;
      for (const { data, shape, dtype } of list) {
        const fits = dtype === 'float32' && tagOf.call(data) === 'Float32Array' && shape[0] === data.length;
        if (!fits) throw new Error('not a float32 sequence');
        steps = Math.max(steps, shape[0]);
      }
      return join(steps);
    },
  };
}

function cuttingShortSequences() {
  const x = filled('float32', [LENGTHS.length, 16]);
  const cut = (length, index) => x.data.slice(16 * index, 16 * index + length);
  return {
    x,
    noOut: true,
    ours: (tp) => dataOf(tp.unpadSequence(x, LENGTHS, { batchFirst: true })),
    loop: () => LENGTHS.map(cut),
    /** The loop, giving tensors rather than bare arrays. */
    floor: () =>
      dataOf(LENGTHS.map((length, index) => ({ dtype: x.dtype, shape: [length], data: cut(length, index) }))),
  };
}

const LOST_JOBS = [
  { kind: 'mixed', name: 'padBatch of 64 lists of up to 256 ids', make: paddingTokenLists },
  { kind: 'other', name: 'padSequence of 1,000 tensors of up to 16 floats', make: paddingShortSequences },
  { kind: 'other', name: 'unpadSequence of 1,000 rows of up to 16 floats', make: cuttingShortSequences },
];

export async function floors({ builds, report }) {
  const rows = [];
  for (const { kind, name, make } of LOST_JOBS) {
    rows.push({ kind, name, ...(await raceJob(make(), { builds, rounds: 451 })) });
    await report(rows.at(-1));
  }
  return rows;
}

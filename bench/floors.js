// The least that any library could spend on two jobs that we lose, beside the loop and ourselves.

import { filled } from './data.js';
import { JOBS } from './jobs.js';
import { race } from './race.js';

const tagOf = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Int8Array.prototype), Symbol.toStringTag).get;

function tokenLists(tp) {
  const job = JOBS.find(({ name }) => name.startsWith('padBatch')).make();
  const { lists } = job;
  const size = job.loop()[0].length;
  return {
    ours: () => job.ours(tp),
    loop: job.loop,
    /** Both results are allocated and every id is read, but nothing is written. */
    floor() {
      let bits = 0;
      for (const ids of lists) for (let index = 0; index < ids.length; index++) bits |= ids[index];
      return [new BigInt64Array(size), new BigInt64Array(size), bits];
    },
    bigIntLoop() {
      const [padded, mask] = [new BigInt64Array(size), new BigInt64Array(size)];
      lists.forEach((ids, row) => {
        const start = (row * size) / lists.length;
        for (let index = 0; index < ids.length; index++) padded[start + index] = BigInt(ids[index]);
        mask.fill(1n, start, start + ids.length);
      });
      return [padded, mask];
    },
  };
}

function shortSequences(tp) {
  const list = Array.from({ length: 1000 }, (_, index) => filled('float32', [1 + (index % 16)]));
  return {
    ours: () => tp.padSequence(list, { batchFirst: true }),
    loop() {
      const out = new Float32Array(16 * list.length);
      for (let index = 0; index < list.length; index++) out.set(list[index].data, 16 * index);
      return out;
    },
    /** The loop, with the checks that each tensor's class and length agree with what it says. */
    floor() {
      const out = new Float32Array(16 * list.length);
      for (let index = 0; index < list.length; index++) {
        const { data, shape, dtype } = list[index];
        const fits = dtype === 'float32' && tagOf.call(data) === 'Float32Array' && shape[0] === data.length;
        if (fits) out.set(data, 16 * index);
      }
      return out;
    },
  };
}

export async function floors({ builds, report }) {
  const rows = [];
  for (const [name, make] of [
    ['padBatch of 64 lists of up to 256 ids', tokenLists],
    ['padSequence of 1,000 tensors of up to 16 floats', shortSequences],
  ]) {
    rows.push({ name, times: await race(make(builds.ours)), excluded: {} });
    await report(rows.at(-1));
  }
  return rows;
}

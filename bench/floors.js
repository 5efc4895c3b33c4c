// For each job that we lose in Node, a floor: a part of its work that no library could leave out.

import binaryen from 'binaryen';
import { carry, memory, WINDOW_BYTES } from './carry.js';
import { dataOf, filled } from './data.js';
import { JOBS } from './jobs.js';
import { raceJob } from './race.js';

const tagOf = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Int8Array.prototype), Symbol.toStringTag).get;

/** Past the window, and out of its cache sets. */
const COPY_START = WINDOW_BYTES + 1088;

/** A kernel that only loads and stores each vector, in order. */
function compileCopy() {
  const move = (at) =>
    `(v128.store offset=${COPY_START + at} (local.get $at) (v128.load offset=${at} (local.get $at)))`;
  const module = binaryen.parseText(`(module
    (import "host" "memory" (memory 1))
    (func (export "copy") (param $bytes i32) (result i32) (local $at i32)
      (loop $next
        ${[0, 16, 32, 48].map(move).join(' ')}
        (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 64))) (local.get $bytes))))
      (i32.const ${COPY_START})))`);
  module.setFeatures(binaryen.Features.SIMD128);
  return new WebAssembly.Instance(new WebAssembly.Module(module.emitBinary()), { host: { memory } }).exports.copy;
}

/** One of the jobs with targets, and a floor that is made from it. */
function fromJob(title, floorOf) {
  const { kind, name, make } = JOBS.find(({ name }) => name.startsWith(title));
  const withFloor = (job) => ({ ...job, floor: floorOf(job) });
  return { kind, name, make: () => withFloor(make()) };
}

/** The carry, with a copy of the `share` of the result that is not padding. */
const carryAndCopy = (share) => (job) => {
  const copy = compileCopy();
  return carry(job.x.data, [job.loop()], (bytes) => copy(share * bytes));
};

/** Both results are allocated and the ids are written, unchecked. The mask stays empty. */
function idsOnly({ lists, loop }) {
  const words = 2 * loop()[0].length;
  const pitch = words / lists.length;
  return () => {
    const [padded, mask] = [new Int32Array(words), new Int32Array(words)];
    for (let row = 0; row < lists.length; row++) {
      const ids = lists[row];
      for (let index = 0, at = row * pitch; index < ids.length; index++, at += 2) padded[at] = ids[index];
    }
    return [padded, mask];
  };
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
  fromJob('letterbox and normalise', carryAndCopy(480 / 640)),
  fromJob('HWC to CHW', carryAndCopy(1)),
  fromJob('transpose', carryAndCopy(1)),
  fromJob('padBatch', idsOnly),
  { kind: 'other', name: 'padSequence of 1,000 tensors of up to 16 floats', make: paddingShortSequences },
  { kind: 'other', name: 'unpadSequence of 1,000 rows of up to 16 floats', make: cuttingShortSequences },
];

export async function floors({ builds, peers, report }) {
  const rows = [];
  for (const { kind, name, make } of LOST_JOBS) {
    rows.push({ kind, name, ...(await raceJob(make(), { builds, peers, rounds: 451 })) });
    await report(rows.at(-1));
  }
  return rows;
}

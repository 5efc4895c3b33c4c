// Whether a row meets its target, and how to print it.

import { TARGETS } from './jobs.js';
import { OWN_CONTESTANTS } from './race.js';

/** The name and the time of the fastest library, if any has the op. */
export function fastestLibrary({ times }) {
  return Object.entries(times)
    .filter(([name]) => !OWN_CONTESTANTS.includes(name))
    .sort((a, b) => a[1] - b[1])[0];
}

/** The longest time that has both of a row's speed-ups, and the longest that is at the limit. */
function bounds(row) {
  const { loop = Infinity, copy, carry } = row.times;
  const [target, library = Infinity] = [TARGETS[row.kind] ?? {}, fastestLibrary(row)?.[1]];
  return {
    met: Math.min(library / (target.library ?? 0), loop / (target.loop ?? 0)),
    atLimit: Math.max(1.25 * copy, target.byCarry ? Math.min(1.25 * carry, loop / 0.9) : 0),
    withOut: target.withOut ? library / 2 : Infinity,
  };
}

/** The longest time that is no miss. */
export function allowed(row) {
  const { met, atLimit } = bounds(row);
  return Math.max(met, atLimit);
}

/** 'met', 'at the limit' or 'MISSED', and then the same for the target with `out`. */
export function verdict(row) {
  if (Object.keys(TARGETS[row.kind] ?? {}).length === 0) return 'no target';
  const [{ ours, out = 0 }, { met, atLimit, withOut }] = [row.times, bounds(row)];
  const fresh = ours <= met ? 'met' : ours <= atLimit ? 'at the limit' : 'MISSED';
  return out <= withOut ? fresh : `${fresh}; MISSED with out`;
}

/** Whether a call's fixed cost is a large part of this row. */
export const isSmall = ({ times }) => times.loop < 10;
/** Whether the row is under the least speed that any call should have. */
export const isSlow = ({ times }) => times.loop / times.ours < TARGETS.other.loop;

export const micros = (time) =>
  time === undefined ? '' : time >= 100 ? String(Math.round(time)) : time.toPrecision(time >= 10 ? 3 : 2);
export const ratio = (rival, time) =>
  rival === undefined || time === undefined
    ? ''
    : `${(rival / time).toFixed(rival / time >= 10 ? 0 : rival / time >= 2 ? 1 : 2)}×`;

/** One line of progress. */
export function line(row) {
  const { times } = row;
  const library = fastestLibrary(row);
  const figures = [
    ...OWN_CONTESTANTS.filter((name) => name in times).map((name) => [name, times[name]]),
    ...(library ? [library] : []),
  ];
  const excluded = Object.entries(row.excluded).map(([name, why]) => `\n    left out ${name}: ${why}`);
  const summary = figures.map(([name, time]) => `${name} ${micros(time)}`).join(', ');
  return `${row.name}: ${summary} µs; ${ratio(times.loop, times.ours)} the loop${row.kind ? `; ${verdict(row)}` : ''}${excluded.join('')}`;
}

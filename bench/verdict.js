// Whether a row meets its target, and how to print it.

import { TARGETS } from './jobs.js';
import { OWN_CONTESTANTS } from './race.js';

/** The name and the time of the fastest library, if any has the op. */
export function fastestLibrary({ times }) {
  return Object.entries(times)
    .filter(([name]) => !OWN_CONTESTANTS.includes(name))
    .sort((a, b) => a[1] - b[1])[0];
}

/** 'met', 'at the limit' or 'MISSED', and then the same for the target with `out`. */
export function verdict(row) {
  const { ours, out, loop, copy, carry } = row.times;
  const [target, library] = [TARGETS[row.kind] ?? {}, fastestLibrary(row)?.[1]];
  const beats = (time, rival, ratio) => rival === undefined || ratio === undefined || rival / time >= ratio;
  const met = beats(ours, library, target.library) && beats(ours, loop, target.loop);
  const atLimit = ours <= 1.25 * copy || (target.byCarry && ours <= 1.25 * carry && beats(ours, loop, 0.9));
  const withOut = !target.withOut || out === undefined || beats(out, library, 2);
  const fresh = met ? 'met' : atLimit ? 'at the limit' : 'MISSED';
  return Object.keys(target).length === 0 ? 'no target' : withOut ? fresh : `${fresh}; MISSED with out`;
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

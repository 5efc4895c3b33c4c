/** Some of the benchmark's jobs, raced in the visitor's browser. */

import * as tensorprep from 'tensorprep';
import { JOBS } from '../../bench/jobs.js';
import { raceJob } from '../../bench/race.js';
import { duration, element, find } from './dom.js';

/** Short rows, where SIMD wins, and one job of long rows, where both sides are a copy. */
const RACED = JOBS.filter(({ name }) => /^(RGB to BGR|letterbox and|edge by|pack \[32|crop to)/.test(name));

function bar(className: string, label: string, micros: number, longest: number): HTMLElement {
  const length = element('i', '');
  length.style.width = `${(100 * micros) / longest}%`;
  return element(
    'div',
    `bar ${className}`,
    element('span', '', label),
    length,
    element('span', '', micros ? duration(micros) : '–'),
  );
}

/** A job that has not run yet has times of 0. */
function outcome(name: string, ours: number, loop: number): HTMLElement {
  const longest = Math.max(ours, loop) || 1;
  const verdict = ours ? ` ${(loop / ours).toFixed(1)}× the loop's speed` : '';
  return element(
    'li',
    '',
    name,
    element('b', '', verdict),
    bar('ours', 'tensorprep', ours, longest),
    bar('', 'JS loop', loop, longest),
  );
}

export function startRacePanel(panel: HTMLElement): void {
  const [button, list] = [find(panel, 'button'), find(panel, 'ol')];
  const clear = (): void => list.replaceChildren(...RACED.map(({ name }) => outcome(name, 0, 0)));
  clear();
  button.addEventListener('click', async () => {
    // A disabled button would drop the keyboard's focus.
    if (button.getAttribute('aria-disabled') === 'true') return;
    button.setAttribute('aria-disabled', 'true');
    clear();
    try {
      for (const [index, { name, make }] of RACED.entries()) {
        const { times } = await raceJob(make(), { builds: { ours: tensorprep }, limits: false, rounds: 7, turnMs: 15 });
        list.children[index]?.replaceWith(outcome(name, times.ours ?? 0, times.loop ?? 0));
      }
    } catch (error) {
      find(panel, '.error').textContent = (error as Error).message;
    }
    button.setAttribute('aria-disabled', 'false');
  });
}

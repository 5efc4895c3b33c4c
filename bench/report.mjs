// node bench/report.mjs: puts the last runs into the marked tables of docs/performance.md, and draws its chart.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../scripts/toolchain.mjs';
import { chart } from './chart.js';
import { allowed, fastestLibrary, isSlow, isSmall, micros, ratio, verdict } from './verdict.js';

const load = (name) => JSON.parse(readFileSync(join(ROOT, `build/bench/${name}.json`), 'utf8'));
const table = (header, rows) =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
const code = (text) => `\`${text}\``;
const speedUp = ({ times }) => times.loop / times.ours;
const isExample = ({ kind }) => kind.startsWith('other');

const hosts = ['node', 'chromium', 'firefox'].map((host) => load(`jobs-${host}`));
const targeted = hosts.map(({ version, rows }) => ({ version, rows: rows.filter((row) => !isExample(row)) }));

function jobs({ version, rows }) {
  const header = [
    'job',
    'kind',
    'ours',
    'with `out`',
    'no SIMD',
    'copy',
    'carry',
    'JS loop',
    'fastest library',
    '× loop',
    '× library',
    'target',
  ];
  const cells = (row) => {
    const [{ ours, out, scalar, copy, carry, loop }, [library, time] = []] = [row.times, fastestLibrary(row)];
    const times = [ours, out, scalar, copy, carry, loop].map(micros);
    const outcome = verdict(row).replaceAll('MISSED', '**missed**');
    return [
      code(row.name),
      row.kind,
      ...times,
      library ? `${micros(time)} ${library}` : '',
      ratio(loop, ours),
      ratio(time, ours),
      outcome,
    ];
  };
  return `### ${version}\n\n${table(header, rows.map(cells))}`;
}

function sweep() {
  const { rows } = load('sweep-node');
  const cells = (family) => {
    const own = rows.filter((row) => row.family === family).sort((a, b) => speedUp(a) - speedUp(b));
    const [worst, median] = [own.find((row) => !isSmall(row)) ?? own[0], own[own.length >> 1]];
    const below = (small) => {
      const part = own.filter((row) => isSmall(row) === small);
      return `${part.filter(isSlow).length} of ${part.length}`;
    };
    return [
      code(family),
      ratio(median.times.loop, median.times.ours),
      below(true),
      below(false),
      ratio(worst.times.loop, worst.times.ours),
      code(worst.name.replace(`${family} `, '')),
    ];
  };
  const header = [
    'function',
    'median',
    'small cases under 0.8×',
    'others under 0.8×',
    'worst of the others',
    'that case',
  ];
  return table(header, [...new Set(rows.map(({ family }) => family))].sort().map(cells));
}

function scaling() {
  const { rows } = load('scaling-node');
  const perByte = ({ times, bytes }, name) => ((1000 * (times[name] ?? times.ours)) / bytes).toFixed(3);
  const cells = (usual, large) => [
    code(usual.family),
    ...['out', 'ours', 'copy'].map((name) => `${perByte(usual, name)} → ${perByte(large, name)}`),
  ];
  return table(
    ['function', 'with `out`, if it has one', 'new result', 'copy'],
    rows.flatMap((row, index) => (index % 2 ? [cells(rows[index - 1], row)] : [])),
  );
}

const SECTIONS = {
  summary: () =>
    table(
      ['host', 'met', 'at the limit', 'missed', 'missed with `out`'],
      targeted.map(({ version, rows }) => [
        version,
        ...[/^met/, /^at the/, /^MISSED/, /with out/].map(
          (outcome) => rows.filter((row) => outcome.test(verdict(row))).length,
        ),
      ]),
    ),
  jobs: () => targeted.map(jobs).join('\n\n'),
  examples: () =>
    table(
      ['call', ...hosts.map(({ version }) => version)],
      hosts[0].rows.flatMap((row, index) =>
        isExample(row)
          ? [
              [
                code(row.name),
                ...hosts.map(
                  ({ rows }) =>
                    `${micros(rows[index].times.ours)} (${ratio(rows[index].times.loop, rows[index].times.ours)})`,
                ),
              ],
            ]
          : [],
      ),
    ),
  resize: () =>
    table(
      ['RGBA', 'ours', 'Pillow', 'sharp', '× Pillow', '× sharp'],
      load('resize-node').rows.map(({ name, times: { ours, Pillow, sharp } }) => [
        name,
        ...[ours, Pillow, sharp].map(micros),
        ratio(Pillow, ours),
        ratio(sharp, ours),
      ]),
    ),
  sweep,
  scaling,
  floors: () =>
    table(
      ['job', 'ours', 'floor', 'copy', 'carry', 'JS loop', 'the target allows', 'floor ÷ that', 'ours ÷ floor'],
      load('floors-node').rows.map((row) => {
        const { ours, floor, copy, carry, loop } = row.times;
        const times = [ours, floor, copy, carry, loop, allowed(row)].map(micros);
        return [code(row.name), ...times, ratio(floor, allowed(row)), ratio(ours, floor)];
      }),
    ),
  footprint: () => table(['', 'measured', 'limit'], load('footprint-node').rows),
};

const page = join(ROOT, 'docs/performance.md');
const marked = /<!-- (\w+) -->\n[\s\S]*?<!-- end -->/g;
writeFileSync(
  page,
  readFileSync(page, 'utf8').replace(marked, (_, name) => `<!-- ${name} -->\n${SECTIONS[name]()}\n<!-- end -->`),
);
writeFileSync(join(ROOT, 'docs/speed.svg'), chart(targeted));

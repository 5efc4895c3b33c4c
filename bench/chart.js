// Draws speed-ups as bars on a log scale, either side of a tie.

import { fastestLibrary, ratio } from './verdict.js';

const [LABELS, PANEL, GAP, ROW, TOP] = [300, 250, 30, 24, 66];
const [LOWEST, HIGHEST] = [0.25, 16];
const SERIES = [
  { title: 'against the JS loop', color: '#6c66f0', rival: ({ times }) => times.loop },
  { title: 'against the fastest library', color: '#12a37f', rival: (row) => fastestLibrary(row)?.[1] },
];

const position = (speedUp) =>
  (PANEL * Math.log(Math.min(Math.max(speedUp, LOWEST), HIGHEST) / LOWEST)) / Math.log(HIGHEST / LOWEST);
const text = (x, y, content, attributes = '') => `<text x="${x.toFixed(1)}" y="${y}" ${attributes}>${content}</text>`;

function panel({ version, rows }, left) {
  const tie = left + position(1);
  const parts = [text(tie, TOP - 24, version, 'text-anchor="middle" font-weight="600"')];
  for (const tick of [0.25, 1, 4, 16]) {
    const x = left + position(tick);
    parts.push(
      `<path d="M${x.toFixed(1)} ${TOP - 4}v${rows.length * ROW}" stroke="${tick === 1 ? '#555' : '#e2e2e8'}"/>`,
    );
    parts.push(text(x, TOP - 8, `${tick}×`, 'text-anchor="middle" font-size="10"'));
  }
  rows.forEach((row, index) => {
    SERIES.forEach(({ color, rival }, lane) => {
      if (rival(row) === undefined) return;
      const [end, y] = [left + position(rival(row) / row.times.ours), TOP + index * ROW + 10 * lane];
      parts.push(`<path d="M${tie.toFixed(1)} ${y}H${end.toFixed(1)}v8H${tie.toFixed(1)}z" fill="${color}"/>`);
      parts.push(text(Math.max(end, tie) + 3, y + 8, ratio(rival(row), row.times.ours), 'font-size="9"'));
    });
  });
  return parts;
}

/** `hosts` each have the same jobs, in the same order. */
export function chart(hosts) {
  const [width, height] = [LABELS + hosts.length * (PANEL + GAP), TOP + hosts[0].rows.length * ROW + 6];
  const parts = [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="system-ui, sans-serif" font-size="12" fill="#222">`,
    '<title>Speed-up of tensorprep on each job, into a new array. Bars to the left of 1× are losses.</title>',
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    ...SERIES.map(({ title, color }, lane) => text(12, 22 + 17 * lane, `■ Speed-up ${title}`, `fill="${color}"`)),
    ...hosts[0].rows.map(({ name }, index) =>
      text(LABELS - 12, TOP + index * ROW + 13, name, 'text-anchor="end" font-size="11"'),
    ),
    ...hosts.flatMap((host, index) => panel(host, LABELS + index * (PANEL + GAP))),
    '</svg>',
  ];
  return `${parts.join('\n')}\n`;
}

/** Typed sentences, drawn padded and then packed. */

import { get, packPaddedSequence, padBatch } from 'tensorprep';
import { element, find, listed, live, showCode, showFacts } from './dom.js';

const CODE = `const { padded, mask, lengths } = padBatch(tokenIds);
const packed = packPaddedSequence(padded, lengths, { batchFirst: true, enforceSorted: false });`;

function wordCell(word: string, sentence: number, ...notes: HTMLElement[]): HTMLElement {
  const cell = element('td', 'word', word, ...notes);
  // The golden angle keeps any number of neighbours apart.
  cell.style.setProperty('--hue', String(265 + 137.5 * sentence));
  return cell;
}

const row = (title: string, cells: HTMLElement[]): HTMLElement => element('tr', '', element('th', '', title), ...cells);

export function startBatchPanel(panel: HTMLElement): void {
  showCode(panel, CODE);
  live(panel, '#batch-error', (field) => {
    const sentences = field('sentences')
      .split('\n')
      .map((line) => line.match(/\S+/g) ?? [])
      .filter((words) => words.length > 0);
    if (sentences.length === 0) throw new Error('Type at least one word.');
    const vocabulary = ['·', ...new Set(sentences.flat())];
    const wordOf = (id: bigint | undefined): string => vocabulary[Number(id)] ?? '';

    const { padded, mask, lengths } = padBatch(
      sentences.map((words) => words.map((word) => vocabulary.lastIndexOf(word))),
    );
    const { data, batchSizes, sortedIndices } = packPaddedSequence(padded, lengths, {
      batchFirst: true,
      enforceSorted: false,
    });

    const paddedRows = sentences.map((_, sentence) => {
      const cells = batchSizes.map((_, step) => {
        const [word, bit] = [wordOf(get(padded, [sentence, step])), get(mask, [sentence, step])];
        const note = element('small', '', String(bit));
        return bit ? wordCell(word, sentence, note) : element('td', 'padding', word, note);
      });
      return row(`#${sentence}`, cells);
    });
    find(panel, '#padded').replaceChildren(...paddedRows);

    const order = sortedIndices ?? [];
    const packedRows = order.map((sentence) => row(`#${sentence}`, []));
    let next = 0;
    for (const size of batchSizes) {
      for (let rank = 0; rank < size; rank++)
        packedRows[rank]?.append(wordCell(wordOf(data.data[next++]), order[rank] ?? 0));
    }
    find(panel, '#packed').replaceChildren(
      ...packedRows,
      row(
        'size',
        batchSizes.map((size) => element('td', '', String(size))),
      ),
    );

    showFacts(panel, {
      padded: listed(padded.shape),
      packed: listed(data.shape),
      batchSizes: listed(batchSizes),
      sortedIndices: listed(order),
    });
  });
}

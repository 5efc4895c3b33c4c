import assert from 'node:assert/strict';
import { test } from 'node:test';
import { embed, similarity } from './embed.js';

test('a sentence has the same embedding in a batch as alone', async (t) => {
  const sentences = [
    'Cats purr.',
    'A kitten makes a soft rumbling sound when it is warm, fed and content.',
    'Taxes are due in April.',
  ];
  const batched = await embed(sentences);
  for (const [index, sentence] of sentences.entries()) {
    const [alone] = await embed([sentence]);
    const difference = Math.max(...alone.map((value, at) => Math.abs(value - batched[index][at])));
    t.diagnostic(`largest difference ${difference}`);
    assert(difference < 1e-5);
  }
  assert(similarity(batched[0], batched[1]) > similarity(batched[0], batched[2]) + 0.2);
});

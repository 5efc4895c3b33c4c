// node main.js [query] [sentence...]: ranks sentences by how close they are to the query in meaning.

import { embed, similarity } from './embed.js';

const [query = 'How do I keep bread fresh?', ...given] = process.argv.slice(2);
const SENTENCES = [
  'The train leaves at noon.',
  'Wrap the loaf in a cloth and store it somewhere cool, away from the oven.',
  'Sourdough needs a starter.',
  'Hi.',
];
const sentences = given.length > 0 ? given : SENTENCES;

const [target, ...vectors] = await embed([query, ...sentences]);
const ranked = sentences
  .map((sentence, index) => [similarity(target, vectors[index]), sentence])
  .sort((a, b) => b[0] - a[0]);
console.log(query);
for (const [score, sentence] of ranked) console.log(`${score.toFixed(3).padStart(7)}  ${sentence}`);

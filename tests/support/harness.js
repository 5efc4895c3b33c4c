// What a portable test needs from its host. Browsers get harness.browser.js in this file's place.

import { readFile } from 'node:fs/promises';

export { test } from 'node:test';

export const readCorpus = (op) => readFile(new URL(`../conformance/${op}.jsonl`, import.meta.url), 'utf8');

/** Whether to run at full size, as `npm run test:long` does. */
export const LONG = Boolean(process.env.TENSORPREP_LONG);

// Sentence embeddings from Xenova/all-MiniLM-L6-v2, on onnxruntime-web.

import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import * as ort from 'onnxruntime-web';
import { padBatch, toArray, unpadSequence } from 'tensorprep';

const MODEL = 'Xenova/all-MiniLM-L6-v2';
const cache = join(homedir(), '.cache', 'tensorprep', MODEL);

async function download(file) {
  const path = join(cache, basename(file));
  if (!existsSync(path)) {
    const response = await fetch(`https://huggingface.co/${MODEL}/resolve/main/${file}`);
    if (!response.ok) throw new Error(`Could not download ${file}: ${response.status} ${response.statusText}`);
    await mkdir(cache, { recursive: true });
    // A download that is cut short must not pass for the file.
    await writeFile(`${path}.part`, response.body);
    await rename(`${path}.part`, path);
  }
  return readFile(path);
}

const tokenizer = new Tokenizer(
  JSON.parse(await download('tokenizer.json')),
  JSON.parse(await download('tokenizer_config.json')),
);
ort.env.wasm.numThreads = 1;
// The quantised model is a quarter the size, but its answer for a sentence depends on the rest of the batch.
const session = await ort.InferenceSession.create(await download('onnx/model.onnx'));

const toOrt = ({ dtype, data, shape }) => new ort.Tensor(dtype, data, shape);

/** One vector of length 1 for each sentence. */
export async function embed(sentences) {
  const ids = sentences.map((sentence) => tokenizer.encode(sentence).ids);
  const { padded, mask, lengths } = padBatch(ids, { maxLength: 256, truncate: 'right' });
  const outputs = await session.run({
    input_ids: toOrt(padded),
    attention_mask: toOrt(mask),
    token_type_ids: toOrt({ ...padded, data: new BigInt64Array(padded.data.length) }),
  });
  // Each sentence is the mean of its own tokens, without the padding.
  return unpadSequence(outputs.last_hidden_state, lengths, { batchFirst: true }).map((tokens) => {
    const sum = toArray(tokens).reduce((total, token) => total.map((value, index) => value + token[index]));
    const norm = Math.hypot(...sum);
    return sum.map((value) => value / norm);
  });
}

export const similarity = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);

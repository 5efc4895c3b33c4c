// Answers compare.py: one call of the package for each line of JSON, with tensors in base64.

import { createInterface } from 'node:readline';
import * as tp from 'tensorprep';
import { bytesOf, CLASSES } from '../support/dtypes.js';

const decode = (_, value) =>
  value?.base64 === undefined
    ? value
    : { ...value, data: new CLASSES[value.dtype](Uint8Array.from(Buffer.from(value.base64, 'base64')).buffer) };
const encode = (_, value) =>
  value?.dtype
    ? { dtype: value.dtype, shape: value.shape, base64: Buffer.from(bytesOf(value.data)).toString('base64') }
    : value;

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...args] = JSON.parse(line, decode);
  console.log(JSON.stringify(tp[name](...args), encode));
}

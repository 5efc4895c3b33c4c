// A family makes a random case of one function, of about `bytes`, with a simple loop to race.

import * as images from './images.js';
import * as sequences from './sequences.js';
import * as tensors from './tensors.js';

export const FAMILIES = { ...tensors, ...sequences, ...images };

import * as tensorprep from 'tensorprep';
import { check } from '../check.mjs';

document.body.append(Object.assign(document.createElement('output'), { textContent: check(tensorprep) }));

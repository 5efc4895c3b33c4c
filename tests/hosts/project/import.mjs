import * as tensorprep from 'tensorprep';
import { check } from './check.mjs';

console.log(check(tensorprep));

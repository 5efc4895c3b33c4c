import * as tensorprep from 'tensorprep';
import { check } from '../check.mjs';

export default { test: () => console.log(check(tensorprep)) };

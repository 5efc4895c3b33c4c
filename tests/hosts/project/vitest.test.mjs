import * as tensorprep from 'tensorprep';
import { expect, test } from 'vitest';
import { check, EXPECTED } from './check.mjs';

test('runs', () => expect(check(tensorprep)).toBe(EXPECTED));

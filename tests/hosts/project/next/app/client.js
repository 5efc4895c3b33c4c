'use client';

import { useEffect, useState } from 'react';
import * as tensorprep from 'tensorprep';
import { check } from '../../check.mjs';

export default function Client({ fromServer }) {
  const [inBrowser, setInBrowser] = useState();
  useEffect(() => setInBrowser(check(tensorprep)), []);
  return inBrowser && <output>{`${fromServer} | ${inBrowser}`}</output>;
}

import * as tensorprep from 'tensorprep';
import { check } from '../../check.mjs';
import Client from './client.js';

export const dynamic = 'force-dynamic';

export default function Page() {
  return <Client fromServer={check(tensorprep)} />;
}

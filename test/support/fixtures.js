import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

/** Reads a JSON file, gzipped or not, from test/fixtures. */
export function readFixture(path) {
  const bytes = readFileSync(new URL(`../fixtures/${path}`, import.meta.url));
  return JSON.parse(path.endsWith('.gz') ? gunzipSync(bytes) : bytes);
}

// Release 7453a5f, for tests and benchmarks to run beside this checkout. It is built on first use, and cached.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildRelease } from '../../scripts/build-release.js';

/** A path in the release's checkout, such as `dist/cli/main.js`. With no argument, the checkout itself. */
export function releasePath(path = '') {
  return join(buildRelease(), path);
}

/** Imports an entry of the release: `index`, `ioredis`, `upstash`, `legacy`, `server` or `grpc`. */
export function importRelease(entry = 'index') {
  return import(pathToFileURL(releasePath(`dist/${entry}.js`)).href);
}

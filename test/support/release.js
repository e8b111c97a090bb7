// Earlier releases, for tests and benchmarks to run beside this checkout. Each is built on first use, and cached.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildRelease } from '../../scripts/build-release.js';

/** It knows bare keywords only. */
export const FIRST_RELEASE = '7453a5f';
/** It knows entries and folds, but no pattern, context or policy. */
export const LAST_RELEASE = 'aed2cac';

/** A path in the release's checkout, such as `dist/cli/main.js`. With no path, the checkout itself. */
export function releasePath(path = '', release = FIRST_RELEASE) {
  return join(buildRelease(release), path);
}

/** Imports an entry of the release, such as `index`, `ioredis` or `server`. */
export function importRelease(entry = 'index', release = FIRST_RELEASE) {
  return import(pathToFileURL(releasePath(`dist/${entry}.js`, release)).href);
}

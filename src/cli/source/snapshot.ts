// A snapshot file, from disk, standard input or a URL.
import { loadMatcher } from '../../runtime/matcher/load-matcher.js';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import { hasCode, UsageError } from '../failures.js';
import { presetOf, type SourceFlags } from '../flags.js';
import { labelOf, readWhole } from '../input.js';
import { isUrl } from './kind.js';

/** A URL's user and query, which may be credentials. */
const PRIVATE_PARTS = /(?<=\/\/)[^/]*@|[?#].*/g;

export async function loadSnapshot(location: string, flags: SourceFlags): Promise<Matcher> {
  const label = isUrl(location) ? location.replace(PRIVATE_PARTS, '') : labelOf(location);
  const source = await (isUrl(location) ? request(location, label) : readWhole(location));
  const matcher = await loadMatcher(source, { preset: presetOf(flags) }).catch((error) => {
    throw hasCode(error, 'CORRUPT') ? new UsageError(`${label}: ${error.message}`) : error;
  });
  if (flags.caseSensitive && !matcher.caseSensitive) {
    throw new UsageError(`${label} ignores case. Compile it again with --case-sensitive`);
  }
  return matcher;
}

function request(url: string, label: string): Promise<Response> {
  // fetch's own message is "fetch failed", or quotes the URL.
  return fetch(url).catch(({ cause }) => {
    throw new Error(`cannot fetch ${label}: ${cause?.message || cause?.code || 'the URL is not usable'}`);
  });
}

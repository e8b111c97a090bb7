import { UsageError } from '../failures.js';
import type { SourceFlags } from '../flags.js';

export type SourceKind = 'words' | 'snapshot' | 'published' | 'dictionary' | 'collection';

/** Which dictionary the flags name. There is no default, so that a forgotten flag cannot pass every text. */
export function sourceKind(flags: SourceFlags): SourceKind {
  const { name, addr, addrs, ringAddrs, url, legacy, pool } = flags;
  const named = (['words', 'snapshot', 'published'] as const).filter((kind) => flags[kind] !== undefined);
  const address = named.length > 0 && flags.allowName !== undefined ? [] : [addr, addrs, ringAddrs, url];
  const inRedis = [name, legacy, pool, ...address].some((value) => value !== undefined);
  if (named.length + Number(inRedis) !== 1) {
    throw new UsageError(
      'give one dictionary: --words FILE, --snapshot FILE, --published URL, or --name with --addr or --url',
    );
  }
  return named[0] ?? (legacy ? 'collection' : 'dictionary');
}

export function isUrl(location: string): boolean {
  return /^https?:\/\//i.test(location);
}

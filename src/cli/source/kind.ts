import { UsageError } from '../failures.js';
import type { SourceFlags } from '../flags.js';
import { hasExtras } from './extras.js';

export type SourceKind = 'words' | 'snapshot' | 'published' | 'dictionary' | 'collection';

/** Takes away the flags that lay something over a source. */
export const WITHOUT_EDITS = { policy: undefined, pattern: undefined, detect: undefined };

/** Which dictionary the flags name. There is no default, so that a forgotten flag cannot pass every text. */
export function sourceKind(flags: SourceFlags): SourceKind {
  const { name, addr, addrs, ringAddrs, url, legacy, pool } = flags;
  const named = (['words', 'snapshot', 'published'] as const).filter((kind) => flags[kind] !== undefined);
  const isLocal = named.length > 0 || hasExtras(flags);
  const address = isLocal && flags.allowName !== undefined ? [] : [addr, addrs, ringAddrs, url];
  const inRedis = [name, legacy, pool, ...address].some((value) => value !== undefined);
  if (named.length === 0 && !inRedis && hasExtras(flags)) return 'words';
  if (named.length + Number(inRedis) !== 1) {
    throw new UsageError(
      'give one dictionary: --words FILE, --snapshot FILE, --published URL, or --name with --addr or --url. ' +
        'Patterns need none: -e PATTERN, --detect SETS',
    );
  }
  return named[0] ?? (legacy ? 'collection' : 'dictionary');
}

/** An empty filter passes every text. */
export function requireEntries({ size }: { size: number }, { allowEmpty }: SourceFlags): void {
  if (size === 0 && !allowEmpty)
    throw new UsageError('the dictionary has no keywords. To match nothing, pass --allow-empty');
}

export function isUrl(location: string): boolean {
  return /^https?:\/\//i.test(location);
}

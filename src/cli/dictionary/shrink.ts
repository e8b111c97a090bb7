// Refuses a replacement that would remove most of a dictionary, as a download that was cut off would.
import type { Dictionary } from '../../api/dictionary.js';
import type { Snapshot } from '../../api/read/listing.js';
import type { Entries } from '../../format/entry.js';
import { kindOf } from '../../format/v3/content.js';
import { hasCode, UsageError } from '../failures.js';
import { isGuarded } from '../max-shrink.js';
import type { CommitOptions } from './commit.js';
import type { DictionaryFlags } from './session.js';

/** It counts what would go, and not the size that would be left: a wrong file may be as long as the right one. */
export async function refuseShrink(
  current: Snapshot,
  entries: Entries,
  { allowShrink }: DictionaryFlags,
  { signal, onProgress }: CommitOptions,
): Promise<void> {
  if (allowShrink || !isGuarded(current.count)) return;
  const counts = { added: 0, removed: 0, changed: 0 };
  for await (const changes of current.changedRecords(entries, { signal, onProgress })) {
    for (const change of changes) counts[kindOf(change)]++;
  }
  const { added, removed } = counts;
  const { count } = current;
  if (removed > count / 2)
    throw refusal(`${removed} of the ${count} keywords and add ${added}, leaving ${count - removed + added}`);
}

/** Of a version that has lost data, at most the count can be read. */
export async function refuseShrinkUnread(
  dictionary: Dictionary,
  size: number,
  { allowShrink }: DictionaryFlags,
  { signal }: CommitOptions,
): Promise<void> {
  if (allowShrink) return;
  const current = await dictionary.snapshot({ signal }).catch((error) => {
    if (!hasCode(error, 'CORRUPT') && !hasCode(error, 'NOT_FOUND')) throw error;
  });
  if (!current) return;
  await current.close();
  const { count } = current;
  if (isGuarded(count) && size < count / 2)
    throw refusal(`at least ${count - size} of the ${count} keywords`);
}

function refusal(counts: string): UsageError {
  return new UsageError(
    `this would remove ${counts}. Nothing was written. If the list is whole, pass --allow-shrink`,
  );
}

// A list that gives only some details, such as a blocklist, must not wipe the others from a dictionary.
import { type Entries, type Entry, listOf, normalizeEntry } from '../../format/entry.js';
import { identityOf } from '../../lists/entries/collector.js';
import { mergeEntry } from '../../lists/entries/merge.js';
import { isFormPattern } from '../../lists/entries/wildcards.js';
import { hasDetails } from '../../lists/write.js';
import type { WordList } from './read.js';

export interface StoredEntries {
  entries: Entries;
  caseSensitive: boolean;
}

/**
 * The entries to write. `readStored` is called only if the list has entries that a write would not merge itself;
 * the write should then expect the version that was read.
 *
 * @param replaces The entries are to take the place of all others. A table of entries then says all that there is,
 * and any other list leaves the patterns and `near` entries that it could not have listed.
 */
export async function keepStoredDetails(
  { entries, parts = [] }: WordList,
  readStored: () => Promise<StoredEntries>,
  { replaces }: { replaces: boolean },
): Promise<(string | Entry)[]> {
  const partial = parts.filter(({ fields, isWhole }) => fields.length > 0 && !(replaces && isWhole));
  if (partial.length === 0) return entries;
  const fieldsOf = new Map<string | Entry, string[]>();
  for (const part of partial) for (const entry of part.entries) fieldsOf.set(entry, part.fields);

  const { entries: all, caseSensitive } = await readStored();
  const stored = new Map<string, Entry>();
  for (const input of listOf(all)) {
    const entry = typeof input === 'string' ? undefined : normalizeEntry(input, caseSensitive, undefined);
    if (entry && hasDetails(entry)) stored.set(identityOf(entry), entry);
  }
  if (stored.size === 0) return entries;
  const unlisted = new Map(stored);
  const merged = entries.map((entry) => {
    const identity = identityOf(normalizeEntry(entry, caseSensitive, undefined));
    const fields = fieldsOf.get(entry);
    unlisted.delete(identity);
    return fields ? mergeEntry(entry, stored.get(identity), fields) : entry;
  });
  if (!replaces || parts.some(({ fields, isWhole }) => isWhole && fields.length > 0)) return merged;
  const listsPatterns = parts.some(({ fields }) => fields.includes('pattern'));
  const isKept = (entry: Entry) =>
    entry.pattern === undefined ? entry.near !== undefined : !listsPatterns && !isFormPattern(entry);
  return merged.concat([...unlisted.values()].filter(isKept));
}

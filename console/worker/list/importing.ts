// From a list that was read to the edits of a draft.
import { normalizeKeyword } from 'acor-wasm';
import { mergeEntry } from 'acor-wasm/lists';
import { bare, type Entry, identityOf } from '../../shared/entries.js';
import type { FileList } from '../files.js';
import { checkedEntries } from './checked.js';
import type { Contents } from './contents.js';
import type { Edit } from './draft.js';
import { editsOf, policyEdits, without } from './edits.js';
import { BARE, type Held, hold, isPatternKey, keyOf, unhold } from './held.js';
import type { Proposal } from './proposal.js';

type Merge = (entry: Entry, stored: Entry | undefined, fields: string[]) => Entry;

/** What the list's keys hold after the import. Whatever the file has no column for stays as it is. */
export async function importedOf(
  contents: Contents,
  list: FileList,
  isReplacement: boolean,
): Promise<Map<string, Held>> {
  const { caseSensitive } = contents;
  const { entries, fields } = list;
  const next = new Map<string, Held>();
  for (const item of entries) {
    if (typeof item !== 'string') continue;
    const key = normalizeKeyword(item, { caseSensitive });
    next.set(key, contents.get(key) ?? BARE);
  }
  const objects = entries.filter((item) => typeof item !== 'string');
  let merged = [...(await checkedEntries(objects, caseSensitive))];
  if (fields && merged.some((entry) => contents.get(keyOf(entry)) !== null)) {
    const overStored = merged.flatMap((entry) => {
      // A file that says nothing of capitals speaks of every spelling that its keyword has.
      const stored = contents
        .entriesOf(keyOf(entry))
        .filter((one) => !fields.includes('caseSensitive') || identityOf(one) === identityOf(entry));
      return stored.length === 0
        ? entry
        : stored.map((one) =>
            (mergeEntry as Merge)(one.caseSensitive ? { ...entry, ...bare(one) } : entry, one, fields),
          );
    });
    merged = [...(await checkedEntries(overStored, caseSensitive))];
  }
  for (const entry of merged) {
    const key = keyOf(entry);
    const others = unhold(key, next.get(key) ?? (isReplacement ? null : contents.get(key)));
    next.set(key, hold([...without(others, entry), entry]));
  }
  return next;
}

/** A replacement removes only the kinds of entry that its file can hold, so a plain list wipes no pattern. */
export async function importEdits(
  proposal: Proposal,
  list: FileList,
  isReplacement: boolean,
): Promise<Edit[]> {
  const { contents } = proposal;
  const next = await importedOf(contents, list, isReplacement);
  if (isReplacement) {
    const hasContext = list.fields?.includes('near') ?? true;
    const hasPatterns = hasContext || [...next.keys()].some(isPatternKey);
    const hasKeywords = hasContext || ![...next.keys()].every(isPatternKey);
    const isReplaced = (key: string): boolean =>
      isPatternKey(key)
        ? hasPatterns
        : hasKeywords && (hasContext || !contents.entriesOf(key).every(({ near }) => near));
    for (const key of contents.keys()) if (!next.has(key) && isReplaced(key)) next.set(key, null);
  }
  const ofPolicy = list.policy ? await policyEdits(proposal, list.policy, isReplacement) : [];
  return editsOf(proposal, next).concat(ofPolicy);
}

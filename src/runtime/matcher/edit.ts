// What `matcher.with` makes of its argument. The meanings are those of a dictionary's `update`.
import {
  type Details,
  decodeDetails,
  encodeDetails,
  POLICY_KEY,
  storedKeywordOf,
  withEntries,
  withoutEntries,
} from '../../format/details.js';
import { type Entries, type Entry, listOf, normalizeEntry } from '../../format/entry.js';
import { encodePolicy, normalizePolicy, type Policy } from '../../format/policy.js';
import { requireKnownOptions } from '../../support/options.js';
import type { Steps } from '../../support/pacer.js';
import { groupBy } from '../../support/tasks.js';
import { changeVersion } from '../parts/change-version.js';
import { validateEntries } from '../parts/validate.js';
import type { Version } from '../parts/version.js';

export interface Edit<Data = unknown> {
  /** An object sets all the details of its entry, and a string keeps those that the keyword has. */
  add?: Entries<Data>;
  /** Comes first. An object or a RegExp removes that entry, and a string every entry of the keyword. */
  remove?: Entries<Data>;
  /** `null` clears it. */
  policy?: Policy | null;
}

interface Given {
  entry: Entry;
  isString: boolean;
}

export function* editVersion(version: Version, edit: Edit): Steps<Version> {
  requireKnownOptions(edit, { add: true, remove: true, policy: true });
  const read = (entries: Entries = []): Given[] =>
    Array.from(listOf(entries), (item, index) => ({
      entry: normalizeEntry(item, version.caseSensitive, index),
      isString: typeof item === 'string',
    }));
  const [removed, added] = [read(edit.remove), read(edit.add)];
  yield* validateEntries(added.map(({ entry }) => entry).entries(), version.caseSensitive);

  const changes = new Map<string, Details | undefined>();
  const apply = (
    given: Given[],
    change: (had: Entry[], objects: Entry[], string?: Entry) => Entry[],
  ): void => {
    for (const [key, items] of groupBy(given, ({ entry }) => storedKeywordOf(entry))) {
      const details = changes.has(key) ? changes.get(key) : version.find(key);
      const objects = items.filter(({ isString }) => !isString).map(({ entry }) => entry);
      const had = details === undefined ? [] : decodeDetails(key, details);
      const entries = change(had, objects, items.find(({ isString }) => isString)?.entry);
      changes.set(key, entries.length > 0 ? encodeDetails(entries) : undefined);
    }
  };
  apply(removed, (had, objects, string) => (string ? [] : withoutEntries(had, objects)));
  apply(added, (had, objects, string) => withEntries(string ? [string, ...had] : had, objects));
  if (edit.policy !== undefined)
    changes.set(POLICY_KEY, edit.policy === null ? undefined : encodePolicy(normalizePolicy(edit.policy)));
  return yield* changeVersion(version, changes, undefined);
}

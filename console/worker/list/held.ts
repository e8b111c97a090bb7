// A list as keys and texts, which is how a draft stores it. A key names a keyword, a pattern or a part of the policy.
import { type Entry as KeywordEntry, normalizeKeyword, type PatternEntry, type Policy } from 'acor-wasm';
import { type Entry, identityOf, textOf } from '../../shared/entries.js';
import type { Item } from '../../shared/model.js';
import { isPartKey } from '../../shared/policy.js';

/** What a key holds, as text that is equal where that is. It is null where there is nothing. */
export type Held = string | null;
/** A keyword whose one entry has no details. */
export const BARE = '';

/** `US` and `us` share a key. A pattern's starts with a space, as no keyword does. */
export function keyOf(entry: Entry): string {
  if (entry.pattern !== undefined) return ` pattern ${identityOf(entry)}`;
  return entry.caseSensitive ? normalizeKeyword(entry.keyword as string) : (entry.keyword as string);
}

export function isPatternKey(key: string): boolean {
  return key.startsWith(' pattern ');
}

/** The entries are as the library gives them, and share a key. */
export function hold(entries: readonly Entry[]): Held {
  if (entries.length === 0) return null;
  if (entries.length === 1 && Object.keys(entries[0]).join() === 'keyword') return BARE;
  const sorted = entries.toSorted((a, b) => (identityOf(a) < identityOf(b) ? -1 : 1));
  return `[${sorted.map(textOf).join()}]`;
}

export function holdPart(part: Policy | undefined): Held {
  return part ? JSON.stringify(part) : null;
}

export function unhold(key: string, held: Held): Entry[] {
  return held === null ? [] : held === BARE ? [{ keyword: key }] : JSON.parse(held);
}

export function itemOf(key: string, held: Held): Item {
  return isPartKey(key) && held ? { entries: [], part: JSON.parse(held) } : { entries: unhold(key, held) };
}

export type EntryInput = string | KeywordEntry | PatternEntry;

/** For the library, whose types ask for either a keyword or a pattern. */
export function asInput(entries: readonly (string | Entry)[]): EntryInput[] {
  return entries as EntryInput[];
}

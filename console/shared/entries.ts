// Entries as plain JSON, which is how they are kept in a draft and sent between the page and the worker.
import type { Entry as LibraryEntry } from 'acor-wasm';

/** It has a `keyword` or a `pattern`. */
export type Entry = Partial<LibraryEntry>;

export interface ContextPattern {
  pattern: string;
  flags?: string;
  caseSensitive?: boolean;
}

export interface Condition {
  any: (string | ContextPattern)[];
  within: number;
}

export function nameOf(entry: Entry): string {
  return entry.pattern ?? (entry.keyword as string);
}

/** What tells an entry from all others of a list. `US` and `us` may be two entries of one keyword. */
export function identityOf({ keyword, pattern, flags = '', caseSensitive }: Entry): string {
  return `${caseSensitive} ${pattern === undefined ? keyword : ` /${pattern}/${flags}`}`;
}

/** Equal for equal entries. Drafts store it, so the order of its fields must stay. */
export function textOf(entry: Entry): string {
  const { pattern, flags, wholeWord, caseSensitive, except, folds, near, unless, check, minEntropy } = entry;
  const name = pattern === undefined ? { keyword: entry.keyword } : { pattern, flags };
  const rules = { wholeWord, caseSensitive, except, folds, near, unless, check, minEntropy };
  return JSON.stringify({ ...name, ...rules, data: entry.data });
}

/** The conditions of an entry's `near` or `unless`. */
export function conditionsOf(field: Entry['near']): Condition[] {
  return [field ?? []].flat() as Condition[];
}

/** The entry with nothing but what names it. */
export function bare({ keyword, pattern, flags, caseSensitive }: Entry): Entry {
  return pattern === undefined ? { keyword, caseSensitive } : { pattern, flags, caseSensitive };
}

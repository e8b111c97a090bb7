// Entries as they are written in requests and replies: the library's fields, in snake case.
import type { Entry } from '../../format/entry.js';

const LIBRARY_NAMES = new Map([
  ['whole_word', 'wholeWord'],
  ['case_sensitive', 'caseSensitive'],
]);

export function toWireEntry({
  keyword,
  wholeWord,
  caseSensitive,
  except,
  folds,
  data,
}: Entry): Record<string, unknown> {
  return { keyword, whole_word: wholeWord, case_sensitive: caseSensitive, except, folds, data };
}

/** Checks nothing. The library refuses a bad value or an unknown field, and names it. A null rule is a missing one. */
export function fromWireEntry(entry: object): Entry {
  const fields = Object.entries(entry).filter(([name, value]) => value !== null || name === 'data');
  return Object.fromEntries(fields.map(([name, value]) => [LIBRARY_NAMES.get(name) ?? name, value])) as Entry;
}

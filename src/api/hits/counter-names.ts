// The names under which hits are stored. They are made of the list's own words, never of a message's.
import { ENTRY, ENTRY_UNDER_RULE, RULE } from '../../adapters/hits.js';
import { storedKeywordOf } from '../../format/details.js';
import type { Entry } from '../../format/entry.js';
import { toUtf8 } from '../../format/stored-json.js';
import { sha256HexSync } from '../../support/sha256.js';
import { utf8Length } from '../../support/text-length.js';

/** A longer text is stored as its hash, which bounds the bytes of a day. */
const MAX_PLAIN_BYTES = 100;

/** Tells an entry from every other of its list, and is the same in every version. */
export function entryIdOf(entry: Entry): string {
  const isSpelling = entry.caseSensitive && entry.pattern === undefined;
  return shortened(isSpelling ? `s${entry.keyword}` : `k${storedKeywordOf(entry)}`);
}

export function ruleCounter(rule: string): string {
  return RULE + rule;
}

/** What comes before an entry's id, in its counter of all matches or of one rule's. No such prefix begins another. */
export function entryCounterPrefix(rule?: string): string {
  return rule === undefined ? ENTRY : ENTRY_UNDER_RULE + shortened(JSON.stringify(rule));
}

function shortened(text: string): string {
  const isShort = text.length * 3 <= MAX_PLAIN_BYTES || utf8Length(text) <= MAX_PLAIN_BYTES;
  return isShort ? text : `#${sha256HexSync(toUtf8(text))}`;
}

// Compiles the patterns of entries one by one, to say which is at fault.
import { conditionsOf } from '../../format/context.js';
import { type Entry, invalidEntry } from '../../format/entry.js';
import { quote } from '../../format/fields.js';
import type { Steps } from '../../support/pacer.js';
import { codeFor } from '../on-demand.js';
import { specOf } from './pattern-part.js';

/** Pacer work for each unit of a pattern's compiled size. */
const SIZE_WORK = 20;

/** The patterns of a normalised entry: itself if it is one, then those of its `near` and `unless`. */
export function patternsOf(entry: Entry): Entry[] {
  const items = [...conditionsOf(entry.near), ...conditionsOf(entry.unless)].flatMap(({ any }) => any);
  const named = items.flatMap((item) => (typeof item === 'string' ? [] : { ...item, keyword: item.pattern }));
  return entry.pattern === undefined ? named : [entry, ...named];
}

/** Takes normalised entries with their places in the caller's list. Gives the compiled size of all their patterns. */
export function* validateEntries(
  entries: Iterable<readonly [index: number | undefined, entry: Entry]>,
  isListCaseSensitive: boolean,
): Steps<number> {
  let total = 0;
  for (const [index, entry] of entries) {
    for (const pattern of patternsOf(entry)) {
      const { checkPattern, PatternError } = yield* codeFor('patterns');
      try {
        const size = checkPattern(specOf(pattern, isListCaseSensitive));
        total += size;
        yield size * SIZE_WORK;
      } catch (error) {
        if (!(error instanceof PatternError)) throw error;
        const subject = pattern === entry ? 'is' : `has the pattern ${quote(pattern.keyword)}, which is`;
        const reason = `${subject} refused at position ${error.position}: ${error.reason}`;
        throw invalidEntry(entry.keyword, index, reason, error.position);
      }
    }
  }
  return total;
}

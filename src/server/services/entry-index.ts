// A version's keys in sorted order, patterns first, so that a table of a million rows can be paged and searched from memory.
import { isPatternKey, POLICY_KEY } from '../../format/details.js';
import { patternOfKey } from '../../format/pattern.js';
import { changesBetween, detailsIn, recordsOf } from '../../runtime/matcher/changes.js';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import { Pacer, runPaced, type Steps } from '../../support/pacer.js';
import { inRuns } from '../../support/tasks.js';
import { TurnQueue } from '../../support/turn-queue.js';

/** An index takes several times the memory of its matcher, so only those last asked for are kept. */
const KEPT_INDEXES = 2;
const RUN_KEYWORDS = 8192;
/** Pacer work for a keyword that is spelled and sorted, and for one that is compared. */
const SORT_WORK = 30;
const COMPARE_WORK = 2;
const SPECIAL_IN_PATTERN = /[\\^$.*+?()[\]{}|/]/g;

export interface EntryQuery {
  /** Text that the keyword must hold, in any case. Empty for all. */
  readonly search: string;
  /** Whether the text may be in the JSON of the keyword's rules and data instead. */
  readonly inDetails: boolean;
}

interface Index {
  readonly matcher: Matcher;
  readonly keywords: readonly string[];
  /** The next page of a search is likely to be asked for next. */
  lastSearch?: EntryQuery & { found: readonly string[] };
}

export class EntryIndexes {
  /** The most recently used comes first. */
  #indexes: Index[] = [];
  readonly #turns = new TurnQueue();

  /** The keywords that the query finds, sorted. It works in slices, between which searches are answered. */
  find(matcher: Matcher, query: EntryQuery, signal: AbortSignal): Promise<readonly string[]> {
    return this.#turns.take(signal, async () => {
      // A client that gives up, as one does at each key pressed, must not undo the sorting that the next needs.
      const index =
        this.#indexes.find((one) => one.matcher === matcher) ??
        (await runPaced(this.#build(matcher), new Pacer({ background: true })));
      this.#indexes = [index, ...this.#indexes.filter((one) => one !== index)].slice(0, KEPT_INDEXES);
      if (query.search === '') return index.keywords;
      const { search, inDetails } = query;
      if (index.lastSearch?.search !== search || index.lastSearch.inDetails !== inDetails) {
        const found = await runPaced(searchIn(index, query), new Pacer({ signal, background: true }));
        index.lastSearch = { ...query, found };
      }
      return index.lastSearch.found;
    });
  }

  *#build(matcher: Matcher): Steps<Index> {
    for (const older of this.#indexes) {
      const changes = changesBetween(older.matcher, matcher);
      if (!changes) continue;
      changes.delete(POLICY_KEY);
      const present = [...changes].flatMap(([keyword, details]) => (details === undefined ? [] : [keyword]));
      const kept = yield* filtered(older.keywords, (keyword) => !changes.has(keyword), COMPARE_WORK);
      return { matcher, keywords: yield* merged(kept, present.sort()) };
    }
    const runs: string[][] = [];
    for (const run of inRuns(keysOf(matcher), RUN_KEYWORDS, () => 1)) {
      runs.push(run.sort());
      yield run.length * SORT_WORK;
    }
    while (runs.length > 1) runs.push(yield* merged(runs.shift() as string[], runs.shift() as string[]));
    return { matcher, keywords: runs[0] ?? [] };
  }
}

function* keysOf(matcher: Matcher): Generator<string> {
  for (const [key] of recordsOf(matcher)) if (key !== POLICY_KEY) yield key;
}

function searchIn({ matcher, keywords }: Index, { search, inDetails }: EntryQuery): Steps<string[]> {
  const literal = (text: string): RegExp => new RegExp(text.replace(SPECIAL_IN_PATTERN, '\\$&'), 'iu');
  const sought = literal(search);
  const isInKey = (key: string): boolean => sought.test(isPatternKey(key) ? patternOfKey(key).pattern : key);
  if (!inDetails) return filtered(keywords, isInKey, COMPARE_WORK);
  const inJson = literal(JSON.stringify(search).slice(1, -1));
  const isFound = (keyword: string): boolean =>
    isInKey(keyword) || inJson.test(detailsIn(matcher, keyword) as string);
  return filtered(keywords, isFound, SORT_WORK);
}

function* filtered(
  keywords: readonly string[],
  isKept: (keyword: string) => boolean,
  work: number,
): Steps<string[]> {
  const kept: string[] = [];
  for (let i = 0; i < keywords.length; i++) {
    if (isKept(keywords[i])) kept.push(keywords[i]);
    if (i % RUN_KEYWORDS === 0) yield RUN_KEYWORDS * work;
  }
  return kept;
}

function* merged(a: readonly string[], b: readonly string[]): Steps<string[]> {
  const all: string[] = [];
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    all.push(j === b.length || (i < a.length && a[i] < b[j]) ? a[i++] : b[j++]);
    if (all.length % RUN_KEYWORDS === 0) yield RUN_KEYWORDS * COMPARE_WORK;
  }
  return all;
}

// The matches counted since the last report. This is the only part of hits that runs inside a search.
import { addToCounter, type Counters, ENTRY, ROOM_BY_KIND, TOTAL } from '../../adapters/hits.js';
import type { Entry } from '../../format/entry.js';
import { entryCounterPrefix, entryIdOf, ruleCounter } from './counter-names.js';

interface Counts {
  count: number;
  /** An entry has few rules, so two arrays are quicker than a map. */
  readonly rules: string[];
  readonly ruleCounts: number[];
}

export class Tally {
  readonly startedAt = Date.now();
  count = 0;
  /** A bare keyword's string is its identity, and has its hash already. The others are known by their ids. */
  readonly #byKeyword = new Map<string, Counts>();
  readonly #byId = new Map<string, Counts>();
  readonly #ids = new WeakMap<Entry, string>();
  /** For the entries that found no room, which still count in the totals. */
  readonly #others = newCounts();

  add(entry: Entry, rules: readonly string[]): void {
    const counts =
      entry.pattern === undefined && !entry.caseSensitive
        ? this.#countsIn(this.#byKeyword, entry.keyword)
        : this.#countsIn(this.#byId, this.#idOf(entry));
    this.count++;
    counts.count++;
    for (let i = 0; i < rules.length; i++) {
      const known = counts.rules[i] === rules[i] ? i : counts.rules.indexOf(rules[i]);
      if (known >= 0) counts.ruleCounts[known]++;
      else counts.ruleCounts[counts.rules.push(rules[i]) - 1] = 1;
    }
  }

  /** Totals first, then entries, then entries by rule: the order in which they deserve a day's room. */
  addTo(counters: Counters): void {
    const entries = [
      ...this.#byId,
      ...Array.from(this.#byKeyword, ([keyword, counts]) => [entryIdOf({ keyword }), counts] as const),
    ];
    addToCounter(counters, TOTAL, this.count);
    for (const { rules, ruleCounts } of [this.#others, ...entries.map(([, counts]) => counts)]) {
      for (const [i, rule] of rules.entries()) addToCounter(counters, ruleCounter(rule), ruleCounts[i]);
    }
    for (const [id, { count }] of entries) addToCounter(counters, entryCounterPrefix() + id, count);
    for (const [id, { rules, ruleCounts }] of entries) {
      for (const [i, rule] of rules.entries())
        addToCounter(counters, entryCounterPrefix(rule) + id, ruleCounts[i]);
    }
  }

  #countsIn(map: Map<string, Counts>, key: string): Counts {
    const known = map.get(key);
    if (known) return known;
    if (map.size >= ROOM_BY_KIND[ENTRY]) return this.#others;
    const counts = newCounts();
    map.set(key, counts);
    return counts;
  }

  #idOf(entry: Entry): string {
    if (!this.#ids.has(entry)) this.#ids.set(entry, entryIdOf(entry));
    return this.#ids.get(entry) as string;
  }
}

function newCounts(): Counts {
  return { count: 0, rules: [], ruleCounts: [] };
}

// Reads the days' counters and sets them beside a list's entries, in one walk that holds only a page of them.
import { type Counters, DAY_MS, dayOf, HIT_DAYS, RULE, TOTAL } from '../../adapters/hits.js';
import type { Entry } from '../../format/entry.js';
import type { Policy } from '../../format/policy.js';
import { AcorError } from '../../support/errors.js';
import {
  type OptionNames,
  requireIntegers,
  requireKnownOptions,
  requireTypes,
} from '../../support/options.js';
import { Pacer } from '../../support/pacer.js';
import { mapInOrder } from '../../support/tasks.js';
import { entryCounterPrefix, entryIdOf, ruleCounter } from './counter-names.js';
import type { HitCount, Hits, HitsOptions } from './types.js';

const HITS_OPTIONS: OptionNames<HitsOptions> = {
  days: true,
  rule: true,
  limit: true,
  cursor: true,
  signal: true,
};
const MAX_LIMIT = 10_000;
/** A request for each day, since two full days could pass Upstash's cap on a reply. */
const DAYS_AT_ONCE = 4;
/** In the pacer's units. */
const WORK_PER_ENTRY = 25;
const WORK_PER_COUNTER = 10;

export type HitsQuery = Required<Omit<HitsOptions, 'rule' | 'signal'>> & Pick<HitsOptions, 'rule'>;

export type ReadHits = (day: string, signal: AbortSignal) => Promise<Counters>;

export interface CountedList {
  readonly policy?: Policy;
  entries(): Iterable<Entry> | AsyncIterable<Entry>;
}

interface Ranked {
  readonly id: string;
  readonly entry: Entry;
  readonly count: number;
}

export function toHitsQuery(options: HitsOptions): HitsQuery {
  requireKnownOptions(options, HITS_OPTIONS);
  const { days = 7, rule, limit = 100, cursor = '' } = options;
  requireIntegers({ days }, 1, HIT_DAYS);
  requireIntegers({ limit }, 1, MAX_LIMIT);
  requireTypes('string', { rule, cursor });
  if (!/^(?:[ks#]|$)/.test(cursor))
    throw new AcorError('INVALID_CURSOR', 'The cursor is not one that hits gave');
  return { days, rule, limit, cursor };
}

export async function summarizeHits(
  readHits: ReadHits,
  list: CountedList,
  query: HitsQuery,
  signal: AbortSignal,
): Promise<Hits> {
  const { rule, limit, cursor } = query;
  const now = Date.now();
  const days = Array.from({ length: query.days }, (_, i) => dayOf(now - (query.days - 1 - i) * DAY_MS));
  const stored: Counters[] = [];
  for await (const counters of mapInOrder(days, DAYS_AT_ONCE, signal, readHits)) stored.push(counters);
  const countOf = (counter: string): HitCount => {
    const daily = stored.map((counters) => counters.get(counter) ?? 0);
    return { count: daily.reduce((sum, count) => sum + count, 0), daily };
  };

  const pacer = new Pacer({ signal, background: true });
  const prefix = entryCounterPrefix(rule);
  const countsById: Counters = new Map();
  const ruleNames = new Set(list.policy?.rules?.map(({ name }) => name));
  let attributed = 0;
  for (const counters of stored) {
    for (const [name, count] of counters) {
      if (name.startsWith(RULE)) ruleNames.add(name.slice(RULE.length));
      if (!name.startsWith(prefix)) continue;
      const id = name.slice(prefix.length);
      countsById.set(id, (countsById.get(id) ?? 0) + count);
      attributed += count;
    }
    await pacer.spend(counters.size * WORK_PER_COUNTER);
  }
  if (rule !== undefined && !ruleNames.has(rule)) {
    throw new AcorError('NOT_FOUND', `No rule named ${JSON.stringify(rule)} is in the policy, or has hits`);
  }

  const matched = new Leaders(limit);
  const unmatched = new Leaders(limit);
  let unmatchedCount = 0;
  const rank = (entry: Entry): Promise<void> | undefined => {
    const id = entryIdOf(entry);
    const count = countsById.get(id) ?? 0;
    if (count === 0) unmatchedCount++;
    if (count > 0) matched.offer({ id, entry, count });
    else if (id > cursor) unmatched.offer({ id, entry, count });
    return pacer.spend(WORK_PER_ENTRY);
  };
  const entries = list.entries();
  if (Symbol.iterator in entries) {
    // An await for each of a million entries would double the time.
    for (const entry of entries) {
      const paused = rank(entry);
      if (paused) await paused;
    }
  } else {
    for await (const entry of entries) await rank(entry);
  }

  const total = countOf(rule === undefined ? TOTAL : ruleCounter(rule));
  const page = unmatched.first();
  return {
    count: total.count,
    days: days.map((day, i) => ({ day, count: total.daily[i] })),
    rules: [...ruleNames]
      .map((name) => ({ name, ...countOf(ruleCounter(name)) }))
      .sort((a, b) => b.count - a.count || (a.name < b.name ? -1 : 1)),
    entries: matched.first().map(({ id, entry }) => ({ entry, ...countOf(prefix + id) })),
    matchedCount: matched.offered,
    unmatchedCount,
    unmatched: page.map(({ entry }) => entry),
    nextCursor: unmatched.offered > limit ? page[limit - 1].id : '',
    isComplete: attributed >= total.count,
  };
}

/** Keeps the first `limit` of what it is offered: by falling count, then by id. */
class Leaders {
  offered = 0;
  readonly #limit: number;
  #kept: Ranked[] = [];
  #last: Ranked | undefined;

  constructor(limit: number) {
    this.#limit = limit;
  }

  offer(item: Ranked): void {
    this.offered++;
    if (this.#last && byRank(item, this.#last) > 0) return;
    if (this.#kept.push(item) === 2 * this.#limit) this.#last = this.first()[this.#limit - 1];
  }

  first(): Ranked[] {
    this.#kept = this.#kept.sort(byRank).slice(0, this.#limit);
    return this.#kept;
  }
}

function byRank(a: Ranked, b: Ranked): number {
  return b.count - a.count || (a.id < b.id ? -1 : 1);
}

// What a dictionary holds: a downloaded version, and the keys that differ from it. A draft is such a difference too,
// so a million keywords are downloaded and compiled once, however many changes follow.
import type { Matcher, Policy } from 'acor-wasm';
import { bare, type Entry } from '../../shared/entries.js';
import { isPartKey, partsOf, policyOf } from '../../shared/policy.js';
import {
  asInput,
  BARE,
  type EntryInput,
  type Held,
  hold,
  holdPart,
  isPatternKey,
  keyOf,
  unhold,
} from './held.js';

export type Transition = [key: string, before: Held, after: Held];

/** The write that makes these transitions of entries. A key that is removed and added has only what is added. */
export function updateOf(transitions: Iterable<Transition>): Record<'add' | 'remove', EntryInput[]> {
  const add: (string | Entry)[] = [];
  const remove: (string | Entry)[] = [];
  for (const [key, before, after] of transitions) {
    if (before !== null) remove.push(isPatternKey(key) ? bare(unhold(key, before)[0]) : key);
    add.push(...(before === null && after === BARE ? [key] : unhold(key, after)));
  }
  return { add: asInput(add), remove: asInput(remove) };
}

function withoutRules(key: string, held: Held): Held {
  if (held === null) return null;
  return isPatternKey(key) ? hold(unhold(key, held).map(bare)) : BARE;
}

export class Download {
  readonly matcher: Matcher;
  readonly held = new Map<string, Held>();
  /** The keys that have an entry with more than data. */
  readonly #ruled = new Set<string>();
  #withoutRules: Promise<Matcher> | undefined;

  constructor(matcher: Matcher) {
    this.matcher = matcher;
    for (const entry of matcher.entries()) {
      const key = keyOf(entry);
      this.held.set(key, hold([...unhold(key, this.held.get(key) ?? null), entry]));
      if (Object.keys(entry).some((field) => field !== 'keyword' && field !== 'data')) this.#ruled.add(key);
    }
  }

  withoutRules(): Promise<Matcher> {
    const loosened = (key: string, held = this.held.get(key) as Held): Transition => [
      key,
      held,
      withoutRules(key, held),
    ];
    this.#withoutRules ??= this.matcher.with(updateOf([...this.#ruled].map((key) => loosened(key))));
    return this.#withoutRules;
  }
}

export class Contents {
  /** Of keywords and patterns. */
  readonly size: number;
  readonly download: Download;
  /** The keywords and patterns that were changed since the download. */
  readonly changes: ReadonlyMap<string, Held>;
  readonly policy: Policy | undefined;
  readonly parts: ReadonlyMap<string, Policy>;
  #matcher: Promise<Matcher> | undefined;
  #withoutRules: Promise<Matcher> | undefined;

  static of(matcher: Matcher): Contents {
    return new Contents(new Download(matcher), new Map(), matcher.policy);
  }

  private constructor(download: Download, changes: ReadonlyMap<string, Held>, policy: Policy | undefined) {
    this.download = download;
    this.changes = changes;
    this.policy = policy;
    this.parts = partsOf(policy);
    this.size = download.held.size;
    for (const [key, held] of changes) this.size += Number(held !== null) - Number(download.held.has(key));
  }

  get caseSensitive(): boolean {
    return this.download.matcher.caseSensitive;
  }

  get(key: string): Held {
    if (isPartKey(key)) return holdPart(this.parts.get(key));
    return (this.changes.has(key) ? this.changes : this.download.held).get(key) ?? null;
  }

  entriesOf(key: string): Entry[] {
    return unhold(key, this.get(key));
  }

  /** Of keywords and patterns. */
  *keys(): Generator<string> {
    for (const key of this.download.held.keys()) if (!this.changes.has(key)) yield key;
    for (const [key, held] of this.changes) if (held !== null) yield key;
  }

  *entries(): Generator<Entry> {
    for (const key of this.keys()) yield* this.entriesOf(key);
  }

  with(changes: Iterable<[key: string, held: Held]>): Contents {
    const [all, parts] = [new Map(this.changes), new Map(this.parts)];
    for (const [key, held] of changes) {
      if (!isPartKey(key)) all.set(key, held);
      else if (held === null) parts.delete(key);
      else parts.set(key, JSON.parse(held));
    }
    return new Contents(this.download, all, policyOf([...parts.values()]));
  }

  withPolicy(policy: Policy | undefined): Contents {
    return new Contents(this.download, this.changes, policy);
  }

  /** What a program that follows the dictionary would search with. */
  matcher(): Promise<Matcher> {
    this.#matcher ??= this.#patch(this.download.matcher, (_, held) => held, this.policy);
    return this.#matcher;
  }

  /** Finds every keyword and pattern wherever it stands, under the policy's folds. */
  withoutRules(): Promise<Matcher> {
    this.#withoutRules ??= this.download
      .withoutRules()
      .then((matcher) => this.#patch(matcher, withoutRules, { folds: this.policy?.folds }));
    return this.#withoutRules;
  }

  #patch(matcher: Matcher, adapt: (key: string, held: Held) => Held, policy?: Policy): Promise<Matcher> {
    const transitions = Array.from(
      this.changes,
      ([key, held]): Transition => [key, this.download.held.get(key) ?? null, adapt(key, held)],
    );
    return matcher.with({ ...updateOf(transitions), policy: policy ?? null });
  }
}

// What a dictionary holds: a downloaded version, and the keywords that differ from it. A draft is such a difference
// too, so a million keywords are downloaded and folded once, however many changes follow.
import {
  combine,
  createMatcherSync,
  type Entry,
  type Fold,
  type Matcher,
  normalizeKeyword,
  type Searcher,
  withFolds,
} from 'acor-wasm';

/** All the entries of one keyword, as text that is equal where they are. It is null where there is none. */
export type Held = string | null;
/** A keyword whose one entry has no details. */
export const BARE = '';

/** `US` and `us` are two entries of one keyword. */
export function keywordOf(entry: Entry): string {
  return entry.caseSensitive ? normalizeKeyword(entry.keyword) : entry.keyword;
}

export function identityOf({ keyword, caseSensitive }: Entry): string {
  return `${caseSensitive ? 0 : 1}${keyword}`;
}

export function textOf({ keyword, wholeWord, caseSensitive, except, folds, data }: Entry): string {
  return JSON.stringify({ keyword, wholeWord, caseSensitive, except, folds, data });
}

function hasRules({ wholeWord, caseSensitive, except, folds }: Entry): boolean {
  return (wholeWord ?? caseSensitive ?? except ?? folds) !== undefined;
}

/** The entries are as the library gives them, and share a keyword. */
export function hold(entries: readonly Entry[]): Held {
  if (entries.length === 0) return null;
  if (entries.length === 1 && !hasRules(entries[0]) && entries[0].data === undefined) return BARE;
  const sorted = entries.toSorted((a, b) => (identityOf(a) < identityOf(b) ? -1 : 1));
  return `[${sorted.map(textOf).join()}]`;
}

export function unhold(keyword: string, held: Held): Entry[] {
  return held === null ? [] : held === BARE ? [{ keyword }] : JSON.parse(held);
}

class Layer {
  readonly matcher: Matcher;
  readonly held = new Map<string, Held>();
  readonly #ruled: string[] = [];
  #withoutRules: Matcher | undefined;

  constructor(matcher: Matcher) {
    this.matcher = matcher;
    for (const entry of matcher.entries()) {
      const keyword = keywordOf(entry);
      this.held.set(keyword, hold([...unhold(keyword, this.held.get(keyword) ?? null), entry]));
      if (hasRules(entry)) this.#ruled.push(keyword);
    }
  }

  /** The keywords that have rules, without them. No option of a search switches an entry's own rules off. */
  get withoutRules(): Matcher {
    this.#withoutRules ??= createMatcherSync(this.#ruled, { caseSensitive: this.matcher.caseSensitive });
    return this.#withoutRules;
  }
}

export class Contents {
  readonly size: number;
  readonly #base: Layer;
  readonly #changes: ReadonlyMap<string, Held>;
  #changed: Layer | undefined;

  static of(matcher: Matcher): Contents {
    return new Contents(new Layer(matcher), new Map());
  }

  private constructor(base: Layer, changes: ReadonlyMap<string, Held>) {
    this.#base = base;
    this.#changes = changes;
    this.size = base.held.size;
    for (const [keyword, held] of changes)
      this.size += Number(held !== null) - Number(base.held.has(keyword));
  }

  get caseSensitive(): boolean {
    return this.#base.matcher.caseSensitive;
  }

  get(keyword: string): Held {
    return (this.#changes.has(keyword) ? this.#changes : this.#base.held).get(keyword) ?? null;
  }

  entriesOf(keyword: string): Entry[] {
    return unhold(keyword, this.get(keyword));
  }

  *keywords(): Generator<string> {
    for (const keyword of this.#base.held.keys()) if (!this.#changes.has(keyword)) yield keyword;
    for (const [keyword, held] of this.#changes) if (held !== null) yield keyword;
  }

  *entries(): Generator<Entry> {
    for (const keyword of this.keywords()) yield* this.entriesOf(keyword);
  }

  with(changes: Iterable<[string, Held]>): Contents {
    const all = new Map(this.#changes);
    for (const [keyword, held] of changes) all.set(keyword, held);
    return new Contents(this.#base, all);
  }

  /** Search it with `where: contents.holds`, which leaves out what was changed or removed since the download. */
  searcher(folds: Fold[]): Promise<Searcher> {
    return withFolds(combine(this.#layers().map((layer) => layer.matcher)), folds);
  }

  /** Finds every keyword wherever it stands, and also those that were removed. */
  searcherWithoutRules(folds: Fold[]): Promise<Searcher> {
    return withFolds(combine(this.#layers().flatMap((layer) => [layer.matcher, layer.withoutRules])), folds);
  }

  readonly holds = (entry: Entry): boolean => {
    const keyword = keywordOf(entry);
    return (
      !this.#changes.has(keyword) || this.entriesOf(keyword).some((one) => textOf(one) === textOf(entry))
    );
  };

  #layers(): Layer[] {
    const entries = () => [...this.#changes].flatMap(([keyword, held]) => unhold(keyword, held));
    this.#changed ??= new Layer(createMatcherSync(entries(), { caseSensitive: this.caseSensitive }));
    return [this.#base, this.#changed];
  }
}

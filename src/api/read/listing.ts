import { type Details, decodeDetails, encodeDetails } from '../../format/details.js';
import type { Entries, Entry } from '../../format/entry.js';
import { sortUnique } from '../../format/v3/bucket.js';
import { type KeywordChange, kindOf } from '../../format/v3/content.js';
import { ASYNC_DISPOSE } from '../../support/dispose.js';
import { requireTypes } from '../../support/options.js';
import type { AbortOptions, ProgressOptions } from '../types.js';
import { type BucketedInput, KeywordInput, keywordsOf } from '../write/draft/keyword-input.js';
import type { Task } from './contents.js';
import { readListOptions } from './options.js';
import type { Change, Diff, EntryPage, KeywordPage, ListOptions } from './types.js';

const ITERATION_PAGE = 20_000;

/** @internal */
export interface RecordPage {
  readonly keywords: string[];
  /** For each keyword, if they were asked for. */
  readonly details: Details[];
  readonly nextCursor: string;
}

/** The entries of one version, which writes do not change. Close it: until then a prune keeps its data. */
export abstract class Snapshot<Data = unknown> implements AsyncIterable<string> {
  readonly version: string;
  /** The number of keywords. */
  readonly count: number;
  /** 0 for a published folder. */
  readonly shardCount: number;
  readonly caseSensitive: boolean;

  /** @internal */
  constructor(version: string, count: number, shardCount: number, caseSensitive: boolean) {
    this.version = version;
    this.count = count;
    this.shardCount = shardCount;
    this.caseSensitive = caseSensitive;
  }

  /** A page of keywords, by bucket and then in sorted order. */
  async list(options: ListOptions = {}): Promise<KeywordPage> {
    const { keywords, nextCursor } = await this.readPage(readListOptions(options), false);
    return { keywords, nextCursor };
  }

  /** The same page as `list` gives, as entries. */
  async listEntries(options: ListOptions = {}): Promise<EntryPage<Data>> {
    const { keywords, details, nextCursor } = await this.readPage(readListOptions(options), true);
    return {
      entries: keywords.flatMap((keyword, i) => decodeDetails<Data>(keyword, details[i])),
      nextCursor,
    };
  }

  /** Every keyword, in the order of `list`. */
  async *keywords({ signal }: AbortOptions = {}): AsyncGenerator<string, void, undefined> {
    for await (const page of pagesOf((cursor) => this.list({ cursor, limit: ITERATION_PAGE, signal }))) {
      yield* page.keywords;
    }
  }

  /** Every entry as an object, in the order of `list`. */
  async *entries({ signal }: AbortOptions = {}): AsyncGenerator<Entry<Data>, void, undefined> {
    for await (const page of pagesOf((cursor) =>
      this.listEntries({ cursor, limit: ITERATION_PAGE, signal }),
    )) {
      yield* page.entries;
    }
  }

  /** Compares with a list or another snapshot. Of this one, only the buckets that differ are downloaded. */
  async diff(target: Entries<Data> | Snapshot<Data>, options: ProgressOptions = {}): Promise<Diff> {
    requireCompareOptions(options);
    const wanted = await this.#prepare(target, options);
    const lists = { added: [] as string[], removed: [] as string[], changed: [] as string[] };
    for await (const changes of this.compareWithList(wanted, options)) {
      for (const change of changes) lists[kindOf(change)].push(change.keyword);
    }
    const isAdded = new Set(lists.added);
    const inputs = [...wanted.values()];
    const setsDetails = target instanceof Snapshot || inputs.some(({ objects }) => objects.size > 0);
    return {
      version: this.version,
      added: sortUnique(lists.added),
      removed: sortUnique(lists.removed),
      retained: sortUnique(inputs.flatMap(keywordsOf).filter((keyword) => !isAdded.has(keyword))),
      ...(setsDetails && { changed: sortUnique(lists.changed) }),
    };
  }

  /**
   * Each keyword that differs in the target, with its entries on both sides, in no set order. Between two versions in
   * a store, it costs only what differs.
   */
  async *changes(
    target: Entries<Data> | Snapshot<Data>,
    options: ProgressOptions = {},
  ): AsyncGenerator<Change<Data>, void, undefined> {
    requireCompareOptions(options);
    const compared =
      (target instanceof Snapshot && this.compareWithVersion(target, options)) ||
      this.compareWithList(await this.#prepare(target, options), options);
    for await (const changes of compared) for (const change of changes) yield toChange<Data>(change);
  }

  abstract close(): Promise<void>;

  [Symbol.asyncIterator](): AsyncGenerator<string, void, undefined> {
    return this.keywords();
  }

  [ASYNC_DISPOSE](): Promise<void> {
    return this.close();
  }

  /** @internal Fails once the snapshot or its dictionary is closed. */
  protected abstract read<Result>(
    options: ProgressOptions,
    work: (task: Task) => Promise<Result>,
  ): Promise<Result>;

  /** @internal */
  protected abstract readPage(
    page: ReturnType<typeof readListOptions>,
    withDetails: boolean,
  ): Promise<RecordPage>;

  /** @internal */
  protected abstract compareWithList(
    target: BucketedInput,
    options: ProgressOptions,
  ): AsyncIterable<KeywordChange[]>;

  /** @internal `undefined` where the two have no hashes to compare. */
  protected compareWithVersion(
    _target: Snapshot<Data>,
    _options: ProgressOptions,
  ): AsyncIterable<KeywordChange[]> | undefined {
    return undefined;
  }

  async #prepare(target: Entries<Data> | Snapshot<Data>, options: ProgressOptions): Promise<BucketedInput> {
    const input = new KeywordInput(
      target instanceof Snapshot ? await allEntriesOf(target, { signal: options.signal }) : target,
    );
    return this.read(options, (task) => input.toBuckets(this.caseSensitive, task));
  }
}

/** @internal */
export function toChange<Data>({ keyword, before, after }: KeywordChange): Change<Data> {
  const entriesOf = (details: Details | undefined): Entry<Data>[] =>
    details === undefined ? [] : decodeDetails(keyword, details);
  return { keyword, before: entriesOf(before), after: entriesOf(after) };
}

/** @internal The changes in the form that `changeMatcher` takes: a removed keyword has `undefined`. */
export async function changedDetails(
  from: Snapshot,
  target: Entries | Snapshot,
  { signal }: AbortOptions,
): Promise<Map<string, Details | undefined>> {
  const changes = new Map<string, Details | undefined>();
  for await (const { keyword, after } of from.changes(target, { signal })) {
    changes.set(keyword, after.length > 0 ? encodeDetails(after) : undefined);
  }
  return changes;
}

/** @internal `limit` is the keywords that one read asks for. */
export async function allEntriesOf<Data>(
  snapshot: Snapshot<Data>,
  { signal, onProgress, limit = ITERATION_PAGE }: ProgressOptions & { limit?: number },
): Promise<Entry<Data>[]> {
  const entries: Entry<Data>[] = [];
  const read = (cursor: string): Promise<EntryPage<Data>> => {
    onProgress?.({ phase: 'read', completed: entries.length, total: snapshot.count });
    return snapshot.listEntries({ cursor, limit, signal });
  };
  for await (const page of pagesOf(read)) for (const entry of page.entries) entries.push(entry);
  return entries;
}

async function* pagesOf<Page extends { nextCursor: string }>(
  read: (cursor: string) => Promise<Page>,
): AsyncGenerator<Page> {
  let cursor = '';
  do {
    const page = await read(cursor);
    yield page;
    cursor = page.nextCursor;
  } while (cursor !== '');
}

function requireCompareOptions(options: ProgressOptions): void {
  if ('version' in options) throw new TypeError('To compare with a version, pass its snapshot as the target');
  requireTypes('function', { onProgress: options.onProgress });
}

import { type Details, decodeDetails, isKeywordKey, POLICY_KEY } from '../../format/details.js';
import type { Entries, Entry } from '../../format/entry.js';
import type { Policy } from '../../format/policy.js';
import { sortUnique } from '../../format/v3/bucket.js';
import { type KeywordChange, kindOf } from '../../format/v3/content.js';
import { ASYNC_DISPOSE } from '../../support/dispose.js';
import { requireTypes } from '../../support/options.js';
import type { AbortOptions, ProgressOptions } from '../types.js';
import { type BucketedInput, KeywordInput, keysOf } from '../write/draft/keyword-input.js';
import { labelOf, toChange, toPolicyChange } from './changes.js';
import type { Task } from './contents.js';
import { readListOptions } from './options.js';
import type {
  Change,
  CompareOptions,
  Diff,
  EntryPage,
  KeywordPage,
  ListOptions,
  PolicyChange,
} from './types.js';

const ITERATION_PAGE = 20_000;

/** @internal */
export interface RecordPage {
  /** Of keywords and patterns. */
  readonly keys: string[];
  /** For each key, if they were asked for. */
  readonly details: Details[];
  readonly nextCursor: string;
}

/** The entries of one version, which writes do not change. Close it: until then a prune keeps its data. */
export abstract class Snapshot<Data = unknown> implements AsyncIterable<string> {
  readonly version: string;
  /** The number of keywords and patterns. */
  readonly count: number;
  /** 0 for a published folder. */
  readonly shardCount: number;
  readonly caseSensitive: boolean;
  readonly policy: Policy | undefined;

  /** @internal */
  constructor(facts: Pick<Snapshot, 'version' | 'count' | 'shardCount' | 'caseSensitive' | 'policy'>) {
    this.version = facts.version;
    this.count = facts.count;
    this.shardCount = facts.shardCount;
    this.caseSensitive = facts.caseSensitive;
    this.policy = facts.policy;
  }

  /** A page of keywords, by bucket and then in sorted order. Patterns are left out, so it may be short. */
  async list(options: ListOptions = {}): Promise<KeywordPage> {
    const { keys, nextCursor } = await this.readPage(readListOptions(options), false);
    return { keywords: keys.filter(isKeywordKey), nextCursor };
  }

  /** The same page as `list` gives, as entries, and with its patterns. */
  async listEntries(options: ListOptions = {}): Promise<EntryPage<Data>> {
    const { keys, details, nextCursor } = await this.readPage(readListOptions(options), true);
    return {
      entries: keys.flatMap((key, i) => decodeDetails<Data>(key, details[i])),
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
  async diff(target: Entries<Data> | Snapshot<Data>, options: CompareOptions = {}): Promise<Diff> {
    requireCompareOptions(options);
    const wanted = await this.#prepare(target, options);
    const lists = { added: [] as string[], removed: [] as string[], changed: [] as string[] };
    let policy: PolicyChange | undefined;
    for await (const changes of this.compareWithList(wanted, options)) {
      for (const change of changes) {
        if (change.keyword === POLICY_KEY) policy = toPolicyChange(change);
        else lists[kindOf(change)].push(change.keyword);
      }
    }
    const isAdded = new Set(lists.added);
    const labels = (keys: string[]): string[] => sortUnique(keys).map(labelOf);
    return {
      version: this.version,
      added: labels(lists.added),
      removed: labels(lists.removed),
      retained: labels([...wanted.buckets.values()].flatMap(keysOf).filter((key) => !isAdded.has(key))),
      ...((wanted.setsDetails || lists.changed.length > 0) && { changed: labels(lists.changed) }),
      ...(policy && { policy }),
    };
  }

  /**
   * Each keyword or pattern that differs in the target, with its entries on both sides, in no set order. Between two
   * versions in a store, it costs only what differs.
   */
  async *changes(
    target: Entries<Data> | Snapshot<Data>,
    options: ProgressOptions = {},
  ): AsyncGenerator<Change<Data>, void, undefined> {
    for await (const changes of this.changedRecords(target, options)) {
      for (const change of changes) if (change.keyword !== POLICY_KEY) yield toChange<Data>(change);
    }
  }

  /** @internal As `changes`, with the policy. */
  async *changedRecords(
    target: Entries<Data> | Snapshot<Data>,
    options: CompareOptions,
  ): AsyncGenerator<KeywordChange[]> {
    requireCompareOptions(options);
    yield* (target instanceof Snapshot && this.compareWithVersion(target, options)) ||
      this.compareWithList(await this.#prepare(target, options), options);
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

  async #prepare(target: Entries<Data> | Snapshot<Data>, options: CompareOptions): Promise<BucketedInput> {
    const isVersion = target instanceof Snapshot;
    const input = isVersion
      ? new KeywordInput(await allEntriesOf(target, { signal: options.signal }), target.policy ?? null)
      : new KeywordInput(target, options.policy);
    const wanted = await this.read(options, (task) => input.toBuckets(this.caseSensitive, task));
    // A version says all that it has, even when it is empty.
    return isVersion ? { ...wanted, setsDetails: true } : wanted;
  }
}

/** @internal The changes in the form that `changeMatcher` takes: a removed record has `undefined`. */
export async function changedDetails(
  from: Snapshot,
  target: Entries | Snapshot,
  { signal, policy }: CompareOptions,
): Promise<Map<string, Details | undefined>> {
  const changed = new Map<string, Details | undefined>();
  for await (const changes of from.changedRecords(target, { signal, policy })) {
    for (const { keyword, after } of changes) changed.set(keyword, after);
  }
  return changed;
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

function requireCompareOptions(options: CompareOptions): void {
  if ('version' in options) throw new TypeError('To compare with a version, pass its snapshot as the target');
  requireTypes('function', { onProgress: options.onProgress });
}

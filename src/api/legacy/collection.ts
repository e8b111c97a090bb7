import { readCounts, readSchema } from '../../adapters/legacy/reads.js';
import type { LegacySession } from '../../adapters/legacy/session.js';
import { createV2, rollBack } from '../../adapters/legacy/writes.js';
import type { CallOptions } from '../../adapters/redis/transport.js';
import { hasLoneSurrogate, normalizeKeyword, trimWhiteSpace } from '../../format/keyword.js';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import { ASYNC_DISPOSE } from '../../support/dispose.js';
import { AcorError } from '../../support/errors.js';
import { Lifetime } from '../../support/lifetime.js';
import { type OptionNames, requireKnownOptions, requireTypes } from '../../support/options.js';
import { TurnQueue } from '../../support/turn-queue.js';
import { AsyncSearcher } from './async-searcher.js';
import { changeKeywords } from './change-keywords.js';
import { flush } from './flush.js';
import { HeldKeywords } from './held-keywords.js';
import { Invalidation } from './invalidation.js';
import { type Change, KeywordBatch, toStored } from './keyword-batch.js';
import { Migrator } from './migration.js';
import { type CollectionSettings, toCollectionSettings } from './settings.js';
import type {
  AddManyResult,
  BatchOptions,
  BatchResult,
  CollectionInfo,
  CollectionOptions,
  MigrationOptions,
  MigrationResult,
  RemoveManyResult,
} from './types.js';

const BATCH_OPTIONS: OptionNames<BatchOptions> = { mode: true, signal: true };
const MIGRATION_OPTIONS: OptionNames<MigrationOptions> = {
  dryRun: true,
  keepOldKeys: true,
  onProgress: true,
  signal: true,
};

/**
 * Opens a V1 or V2 collection of Go ACOR. The schema is detected before anything is created.
 *
 * @example
 * const collection = await openCollection({ store: ioredisStore(redis), name: 'banned' });
 * await collection.find('some text');
 */
export async function openCollection(options: CollectionOptions): Promise<Collection> {
  return Collection.open(toCollectionSettings(options), { signal: options.signal });
}

/** A V1 or V2 collection. It follows the stored schema, whoever migrates it or rolls it back. */
export class Collection extends AsyncSearcher {
  readonly name: string;
  readonly caseSensitive: boolean;
  readonly #session: LegacySession;
  readonly #readOnly: boolean;
  readonly #held: HeldKeywords;
  readonly #invalidation: Invalidation | undefined;
  /** This instance's own writes would otherwise all read one version, and all but one conflict. */
  readonly #writes = new TurnQueue();
  readonly #migrator: Migrator;
  readonly #lifetime = new Lifetime();
  readonly #allowEmpty: boolean;
  #missingIsEmpty: boolean;
  /** V1 and V2 store nothing that tells a collection that was emptied from a new one, so only its own writes can. */
  #wasEmptiedHere = false;

  private constructor(settings: CollectionSettings) {
    super();
    const { session, caseSensitive, preset, create, allowEmpty, readOnly, cache } = settings;
    this.#allowEmpty = allowEmpty;
    this.name = session.keys.name;
    this.caseSensitive = caseSensitive;
    this.#session = session;
    this.#readOnly = readOnly;
    this.#missingIsEmpty = create;
    this.#migrator = new Migrator(session);
    this.#held = new HeldKeywords(session, {
      caseSensitive,
      preset,
      lifetime: this.#lifetime,
      onMissing: this.#onMissing,
    });
    this.#invalidation = cache && new Invalidation(this.#held, cache);
  }

  /** @internal */
  static async open(settings: CollectionSettings, options: CallOptions): Promise<Collection> {
    const collection = new Collection(settings);
    if ((await readSchema(settings.session, options)) === undefined) {
      collection.#onMissing();
      await createV2(settings.session, options);
    }
    if (!collection.#invalidation) return collection;
    try {
      // Subscribing comes first, or a write between the two would never be heard of.
      await collection.#invalidation.start(settings.session, options);
      await collection.#current().matcher(options);
      return collection;
    } catch (error) {
      await collection.close();
      throw error;
    }
  }

  /** A matcher of the current keywords, for many synchronous searches. Later writes do not change it. */
  async matcher(options: CallOptions = {}): Promise<Matcher> {
    const wasEmptied = this.#wasEmptiedHere;
    const matcher = await this.#current().matcher(options);
    if (wasEmptied && matcher.size > 0) this.#wasEmptiedHere = false;
    if (matcher.size === 0 && !this.#allowEmpty && !this.#wasEmptiedHere) {
      const problem = `There are no keywords in ${this.#session.describe()}, so it would match nothing`;
      throw new AcorError(
        'NOT_READY',
        `${problem}. Check the name and the store, or open it with allowEmpty`,
      );
    }
    return matcher;
  }

  /** The keywords that start with `prefix`: in the order added for V2, by code point for V1. */
  async suggest(prefix: string, options: CallOptions = {}): Promise<string[]> {
    if (typeof prefix !== 'string') throw new TypeError(`prefix must be a string, not ${typeof prefix}`);
    const held = this.#current();
    if (isBlank(prefix) || hasLoneSurrogate(prefix)) return [];
    const start = normalizeKeyword(prefix, this);
    return (await held.keywords(options)).filter((keyword) => keyword.startsWith(start));
  }

  /** As `suggest`, with each keyword mapped to `[0]`. */
  async suggestIndex(prefix: string, options?: CallOptions): Promise<Map<string, number[]>> {
    return new Map((await this.suggest(prefix, options)).map((keyword) => [keyword, [0]]));
  }

  async info(options: CallOptions = {}): Promise<CollectionInfo> {
    const counts = await this.#run(options, (signal) => readCounts(this.#session, { signal }));
    if (!counts) this.#onMissing();
    return counts ?? { keywords: 0, nodes: 0 };
  }

  async schemaVersion(options: CallOptions = {}): Promise<1 | 2> {
    const schema = await this.#run(options, (signal) => readSchema(this.#session, { signal }));
    if (!schema) this.#onMissing();
    return schema ?? 2;
  }

  /** Resolves to 1, or to 0 if the keyword was there already or is blank. */
  add(keyword: string, options: CallOptions = {}): Promise<number> {
    return this.#changeOne('add', keyword, options);
  }

  /** Resolves to 1, or to 0 if the keyword was not there or is blank. */
  remove(keyword: string, options: CallOptions = {}): Promise<number> {
    return this.#changeOne('remove', keyword, options);
  }

  /** One atomic write, however many keywords. */
  async addMany(keywords: Iterable<string>, options: BatchOptions = {}): Promise<AddManyResult> {
    const { changed, ...rest } = await this.#changeMany('add', keywords, options);
    return { added: changed, ...rest };
  }

  async removeMany(keywords: Iterable<string>, options: BatchOptions = {}): Promise<RemoveManyResult> {
    const { changed, ...rest } = await this.#changeMany('remove', keywords, options);
    return { removed: changed, ...rest };
  }

  /** Removes every keyword. V2 stays as an empty collection; of V1 no key remains. */
  async flush(options: CallOptions = {}): Promise<void> {
    await this.#write(options, (signal) => flush(this.#session, { signal }));
    this.#missingIsEmpty = true;
    this.#wasEmptiedHere = true;
  }

  /** Readers see all of V1 until they see all of V2. A migration that fails can be run again. */
  async migrateV1ToV2(options: MigrationOptions = {}): Promise<MigrationResult> {
    requireKnownOptions(options, MIGRATION_OPTIONS);
    const { dryRun, keepOldKeys, onProgress } = options;
    requireTypes('boolean', { dryRun, keepOldKeys });
    requireTypes('function', { onProgress });
    return this.#write(options, (signal) => this.#migrator.migrate({ ...options, signal }));
  }

  /** Returns to the V1 keys that a migration kept. Every write made to V2 since is lost. */
  async rollbackToV1(options: CallOptions = {}): Promise<void> {
    await this.#write(options, (signal) => rollBack(this.#session, { signal }));
  }

  /** Cancels running work, which releases a migration's lock, and stops listening. The client stays open. */
  close(): Promise<void> {
    this.#invalidation?.stop();
    return this.#lifetime.close();
  }

  [ASYNC_DISPOSE](): Promise<void> {
    return this.close();
  }

  async #changeOne(change: Change, keyword: string, options: CallOptions): Promise<number> {
    const keywords = isBlank(keyword) ? [] : [toStored(change, keyword, this.caseSensitive)];
    return (await this.#change(change, keywords, options)).length;
  }

  async #changeMany(
    change: Change,
    keywords: Iterable<string>,
    options: BatchOptions,
  ): Promise<BatchResult & { changed: string[] }> {
    requireKnownOptions(options, BATCH_OPTIONS);
    const batch = new KeywordBatch(change, keywords, this.caseSensitive, options.mode);
    return batch.report(await this.#change(change, batch.keywords, options));
  }

  #change(change: Change, keywords: string[], options: CallOptions): Promise<string[]> {
    return this.#write(options, async (signal) => {
      const task = { signal, onMissing: this.#onMissing };
      const { changed, written } = await changeKeywords(this.#session, change, keywords, task);
      if (written) {
        this.#held.remember(written);
        this.#wasEmptiedHere = written.keywords.length === 0;
      }
      return changed;
    });
  }

  /** A write that certainly failed leaves the cache alone, so that searches outlast an outage. */
  async #write<Result>(
    options: CallOptions,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    if (this.#readOnly) {
      throw new AcorError('READ_ONLY', `Cannot change ${this.#session.describe()}: it was opened read-only`);
    }
    try {
      const result = await this.#run(options, (signal) => this.#writes.take(signal, () => work(signal)));
      this.#held.invalidate();
      return result;
    } catch (error) {
      if (error instanceof AcorError && error.code === 'COMMIT_UNKNOWN') this.#held.invalidate();
      throw error;
    }
  }

  #run<Result>({ signal }: CallOptions, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    this.#requireOpen();
    return this.#lifetime.run(signal, work);
  }

  #current(): HeldKeywords {
    this.#requireOpen();
    if (!this.#invalidation?.hearsOfChanges) this.#held.invalidate();
    return this.#held;
  }

  readonly #onMissing = (): void => {
    if (!this.#missingIsEmpty) throw this.#session.notFound();
  };

  #requireOpen(): void {
    if (this.#lifetime.closed)
      throw new AcorError('CLOSED', `Cannot use ${this.#session.describe()}: it is closed`);
  }
}

function isBlank(text: string): boolean {
  return typeof text === 'string' && trimWhiteSpace(text) === '';
}

// A V3 dictionary as its readers see it: the pointer, the case policy and manifests, all checked.

import type { CollectionReader, CollectionWriter, StoredValue } from '../../adapters/store.js';
import { corrupt, fromUtf8, isCount } from '../../format/stored-json.js';
import { unreadIndex } from '../../format/v3/details-index.js';
import { withPartsOf } from '../../format/v3/generation.js';
import { ACTIVE_KEY, committedKey, LEDGER_KEY, objectKey } from '../../format/v3/keys.js';
import { decodeLedger, inheritedRoot, spanAt } from '../../format/v3/ledger.js';
import {
  decodeGeneration,
  decodeShard,
  FULL_MANIFEST_BYTES,
  type Generation,
  type ManifestName,
  requireShardCounts,
  type ShardManifest,
  unreadManifest,
} from '../../format/v3/manifest.js';
import { dictionaryIdOf, isVersion } from '../../format/version.js';
import { abortable } from '../../support/abort.js';
import { AcorError, newerFormat } from '../../support/errors.js';
import { inRuns } from '../../support/tasks.js';
import type { Settings } from '../settings.js';
import { blameShard } from '../sources/version-source.js';
import { BucketDownload, UNCAPPED_BATCH_BYTES } from './bucket-download.js';
import { readDetailsIndex } from './stored-details.js';
import { readRequiredValues, readValues } from './stored-values.js';

export interface Head {
  readonly version: string;
  readonly caseSensitive: boolean;
}

/** To a reader the dictionary is gone, but it cannot be created again yet. */
export class HalfDeletedError extends AcorError {
  constructor(name: string) {
    const advice = 'If the delete was cut short, run it again';
    super('NOT_FOUND', `The dictionary ${JSON.stringify(name)} is being deleted. ${advice}`);
  }
}

export class StoredDictionary {
  readonly reader: CollectionReader;
  /** Absent when read-only. */
  readonly writer: CollectionWriter | undefined;
  readonly settings: Settings;
  /** The last head read. Its policy holds for every version with its dictionary id. */
  #head: Head | undefined;
  /** Whether anything read so far showed that the dictionary has had details. */
  #hasHadDetails = false;

  constructor(reader: CollectionReader, writer: CollectionWriter | undefined, settings: Settings) {
    this.reader = reader;
    this.writer = writer;
    this.settings = settings;
  }

  get lastHead(): Head | undefined {
    return this.#head;
  }

  get hasHadDetails(): boolean {
    return this.#hasHadDetails;
  }

  /** One command, except the first time and when the dictionary was created again. */
  async readHead(signal: AbortSignal, latest = false): Promise<Head> {
    if (!this.#head) return this.readWholeHead(signal);
    const [active] = await this.readGlobal([ACTIVE_KEY], signal, latest);
    const version = active && fromUtf8(active, 'the active version');
    if (!isVersion(version) || !this.#knowsPolicyOf(version)) return this.readWholeHead(signal);
    this.#head = { version, caseSensitive: this.#head.caseSensitive };
    return this.#head;
  }

  /** The head last read if it speaks for this version's dictionary, or else the store's. */
  async headFor(version: string, signal: AbortSignal): Promise<Head> {
    return this.#knowsPolicyOf(version) ? (this.#head as Head) : this.readWholeHead(signal);
  }

  /** With `latest`, from the primary where this dictionary may run scripts. */
  readGlobal(keys: readonly string[], signal: AbortSignal, latest: boolean): Promise<StoredValue[]> {
    const { writer } = this;
    if (latest && writer) return abortable(() => writer.readLatest(keys, { signal }), signal);
    return readValues(
      this.reader,
      keys.map((key) => ({ shard: undefined, key })),
      signal,
    );
  }

  /** The generation's own manifest, and the root of its details. */
  async readGeneration(version: string, signal: AbortSignal): Promise<Generation> {
    const [bytes, ledger] = await this.readGlobal(
      [objectKey('generation', version), LEDGER_KEY],
      signal,
      false,
    );
    if (bytes) return this.#withRoot(decodeGeneration(bytes, version), ledger, signal);
    const late = await this.#readManifest(version, signal);
    // A replica that lacked the generation may also have had an older ledger.
    return this.#withRoot(late, (await this.readGlobal([LEDGER_KEY], signal, false))[0], signal);
  }

  /** As `readGeneration`, with the ledger that came with a lease. What `held` has read is not read again. */
  async readLeased(
    version: string,
    ledger: StoredValue,
    held: Generation | undefined,
    signal: AbortSignal,
  ): Promise<Generation> {
    if (held?.version === version) return held;
    return withPartsOf(held, await this.#withRoot(await this.#readManifest(version, signal), ledger, signal));
  }

  /** As `readGeneration`, for a version that may have been pruned or never committed. */
  async findGeneration(
    version: string,
    signal: AbortSignal,
    latest = false,
  ): Promise<Generation | undefined> {
    const keys = [objectKey('generation', version), committedKey(version), LEDGER_KEY];
    const [bytes, committed, ledger] = await this.readGlobal(keys, signal, latest);
    return bytes && committed && this.#withRoot(decodeGeneration(bytes, version), ledger, signal);
  }

  /** The sequence of each version, or `undefined` for one that is not known to have been committed. */
  async readSequences(versions: readonly string[], signal: AbortSignal): Promise<(number | undefined)[]> {
    const values = await this.readGlobal(versions.map(committedKey), signal, true);
    return values.map((bytes, i) => {
      const what = `the sequence of version ${versions[i]}`;
      const sequence = bytes && Number(fromUtf8(bytes, what));
      if (sequence !== undefined && !isCount(sequence)) throw corrupt(`${what} is not a number`);
      return sequence;
    });
  }

  /** Reads all that says where the wanted buckets are, by default every one. What `like` has read is reused. */
  async complete(
    generation: Generation,
    signal: AbortSignal,
    { like, buckets }: { like?: Generation; buckets?: readonly number[] } = {},
  ): Promise<Generation> {
    const known = withPartsOf(like, generation);
    const shards = buckets && new Set(buckets.map((bucket) => bucket % known.shards.length));
    const [filled, details] = await Promise.all([
      this.readShards(known, signal, shards),
      readDetailsIndex(this.reader, known.details, signal, { like: like?.details, buckets }),
    ]);
    return { ...filled, details };
  }

  /** Fills in the manifests of the wanted shards, by default all. */
  async readShards(
    generation: Generation,
    signal: AbortSignal,
    wanted: Iterable<number> = generation.shards.keys(),
  ): Promise<Generation> {
    const shards = [...generation.shards];
    const unread = [...wanted].flatMap((shard) => unreadManifest(generation, shard) ?? []);
    for await (const [shard, manifest] of this.readManifests(unread, signal)) shards[shard] = manifest;
    const filled = { ...generation, shards };
    requireShardCounts(filled);
    return filled;
  }

  /** Those of one generation take one request, unless the store's cap is below a megabyte. */
  async *readManifests(
    names: ManifestName[],
    signal: AbortSignal,
  ): AsyncGenerator<[shard: number, manifest: ShardManifest]> {
    for (const run of inRuns(
      names,
      this.manifestBudget,
      ({ shardCount }) => FULL_MANIFEST_BYTES / shardCount,
    )) {
      const addresses = run.map(({ shard, id }) => ({ shard, key: objectKey('manifest', id) }));
      const values = await readRequiredValues(this.reader, addresses, signal);
      for (const [i, { id, shard, shardCount }] of run.entries()) {
        try {
          yield [shard, decodeShard(values[i], id, shard, shardCount)];
        } catch (error) {
          throw blameShard(error, shard);
        }
      }
    }
  }

  /** The most bytes to send in one step. */
  get batchBytes(): number {
    return this.reader.maxPayloadBytes ?? UNCAPPED_BATCH_BYTES;
  }

  /** The most bytes of manifests to ask for at once. */
  get manifestBudget(): number {
    return this.reader.maxPayloadBytes ?? 4 * FULL_MANIFEST_BYTES;
  }

  download(generation: Generation): BucketDownload {
    return new BucketDownload(this.reader, generation, this.settings.shardConcurrency);
  }

  /** For work that needs every key, but no details. */
  downloadKeys(generation: Generation): BucketDownload {
    return new BucketDownload(this.reader, generation, this.settings.shardConcurrency, true);
  }

  notFound(): AcorError {
    return new AcorError(
      'NOT_FOUND',
      `There is no dictionary named ${JSON.stringify(this.settings.name)} in the store`,
    );
  }

  async #readManifest(version: string, signal: AbortSignal): Promise<Generation> {
    const address = { shard: undefined, key: objectKey('generation', version) };
    return decodeGeneration((await readRequiredValues(this.reader, [address], signal))[0], version);
  }

  /** Without a ledger, `meta` tells a dictionary that never had details from one that has lost track of them. */
  async #withRoot(generation: Generation, bytes: StoredValue, signal: AbortSignal): Promise<Generation> {
    const ledger = decodeLedger(bytes, generation.version);
    this.#hasHadDetails ||= generation.namesDetails || Boolean(ledger?.roots.length);
    if (generation.namesDetails) return generation;
    if (ledger) {
      const { sequence } = generation;
      const root = inheritedRoot(ledger, sequence);
      const since = ledger.sequence < sequence ? ledger.sequence : (spanAt(ledger.roots, sequence)?.[0] ?? 0);
      return { ...generation, details: unreadIndex(root), inheritance: root ? { since, root } : undefined };
    }
    if (this.#hasHadDetails) await this.readWholeHead(signal);
    return this.#hasHadDetails ? { ...generation, details: unreadIndex(undefined) } : generation;
  }

  #knowsPolicyOf(version: string): boolean {
    return this.#head !== undefined && dictionaryIdOf(this.#head.version) === dictionaryIdOf(version);
  }

  async readWholeHead(signal: AbortSignal, isRepeat = false): Promise<Head> {
    const head = await abortable(() => this.reader.readHead({ signal }), signal);
    if (!head) throw this.notFound();
    if (head.meta.deleting) throw new HalfDeletedError(this.settings.name);
    const { meta, version } = head;
    if (!isVersion(version) || dictionaryIdOf(version) !== meta.id) {
      // The two keys are not read at one instant, and the dictionary may have been replaced in between.
      if (!isRepeat) return this.readWholeHead(signal, true);
      throw corrupt(
        version === undefined ? 'its active version is missing' : 'its active version is not one of its own',
      );
    }
    if (meta.case !== 'true' && meta.case !== 'false') throw corrupt('it has no valid case policy');
    if (Number(meta.layout) > 2) throw newerFormat(`The dictionary has layout ${Number(meta.layout)}`);
    if (!['1', '2', undefined].includes(meta.layout)) throw corrupt('it has no valid layout');
    const caseSensitive = meta.case === 'true';
    const { name, caseSensitive: asked = caseSensitive } = this.settings;
    if (asked !== caseSensitive) {
      const message = `The dictionary ${JSON.stringify(name)} was created with caseSensitive: ${caseSensitive}`;
      throw new AcorError('CASE_POLICY', `${message}. Leave the option out to adopt that`);
    }
    this.#head = { version, caseSensitive };
    this.#hasHadDetails = meta.details !== undefined;
    return this.#head;
  }
}

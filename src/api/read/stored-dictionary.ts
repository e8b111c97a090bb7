// A V3 dictionary as its readers see it: the pointer, the case policy and manifests, all checked.

import type { CollectionReader, CollectionWriter, StoredValue } from '../../adapters/store.js';
import { corrupt, fromUtf8 } from '../../format/stored-json.js';
import { ACTIVE_KEY, objectKey } from '../../format/v3/keys.js';
import {
  decodeGeneration,
  decodeShard,
  FULL_MANIFEST_BYTES,
  type Generation,
  type ManifestName,
  manifestIdOf,
  requireShardCounts,
  type ShardManifest,
  unreadManifest,
} from '../../format/v3/manifest.js';
import { dictionaryIdOf, isVersion } from '../../format/version.js';
import { abortable } from '../../support/abort.js';
import { AcorError } from '../../support/errors.js';
import { inRuns } from '../../support/tasks.js';
import type { Settings } from '../settings.js';
import { blameShard } from '../sources/version-source.js';
import { BucketDownload, UNCAPPED_BATCH_BYTES } from './bucket-download.js';
import { readRequiredValues, readValues } from './stored-values.js';

export interface Head {
  readonly version: string;
  readonly caseSensitive: boolean;
}

export class StoredDictionary {
  readonly reader: CollectionReader;
  /** Absent when read-only. */
  readonly writer: CollectionWriter | undefined;
  readonly settings: Settings;
  /** The last generation that loaded whole. Manifests never change, so its own need not be read again. */
  known: Generation | undefined;
  /** The last head read. Its policy holds for every version with its dictionary id. */
  #head: Head | undefined;

  constructor(reader: CollectionReader, writer: CollectionWriter | undefined, settings: Settings) {
    this.reader = reader;
    this.writer = writer;
    this.settings = settings;
  }

  get lastHead(): Head | undefined {
    return this.#head;
  }

  /** One command, except the first time and when the dictionary was created again. */
  async readHead(signal: AbortSignal, latest = false): Promise<Head> {
    if (!this.#head) return this.#readWholeHead(signal);
    const [active] = await this.readGlobal([ACTIVE_KEY], signal, latest);
    const version = active && fromUtf8(active, 'the active version');
    if (!isVersion(version) || !this.#knowsPolicyOf(version)) return this.#readWholeHead(signal);
    this.#head = { version, caseSensitive: this.#head.caseSensitive };
    return this.#head;
  }

  /** The head last read if it speaks for this version's dictionary, or else the store's. */
  async headFor(version: string, signal: AbortSignal): Promise<Head> {
    return this.#knowsPolicyOf(version) ? (this.#head as Head) : this.#readWholeHead(signal);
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

  /** The generation's own manifest. Those of its shards are filled in where they are already known. */
  async readGeneration(version: string, signal: AbortSignal): Promise<Generation> {
    const { known } = this;
    if (known?.version === version) return known;
    const address = { shard: undefined, key: objectKey('generation', version) };
    const [bytes] = await readRequiredValues(this.reader, [address], signal);
    const generation = decodeGeneration(bytes, version);
    if (known?.shards.length !== generation.shards.length) return generation;
    const shards = generation.shards.map((id, shard) =>
      id === manifestIdOf(known.shards[shard]) ? known.shards[shard] : id,
    );
    return { ...generation, shards };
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

  notFound(): AcorError {
    return new AcorError(
      'NOT_FOUND',
      `There is no dictionary named ${JSON.stringify(this.settings.name)} in the store`,
    );
  }

  #knowsPolicyOf(version: string): boolean {
    return this.#head !== undefined && dictionaryIdOf(this.#head.version) === dictionaryIdOf(version);
  }

  async #readWholeHead(signal: AbortSignal, isRepeat = false): Promise<Head> {
    const head = await abortable(() => this.reader.readHead({ signal }), signal);
    if (!head) throw this.notFound();
    const { meta, version } = head;
    if (!isVersion(version) || dictionaryIdOf(version) !== meta.id) {
      // The two keys are not read at one instant, and the dictionary may have been replaced in between.
      if (!isRepeat) return this.#readWholeHead(signal, true);
      throw corrupt(
        version === undefined ? 'its active version is missing' : 'its active version is not one of its own',
      );
    }
    if (meta.case !== 'true' && meta.case !== 'false') throw corrupt('it has no valid case policy');
    if (!['1', '2', undefined].includes(meta.layout))
      throw corrupt('it has a layout that this release does not know');
    const caseSensitive = meta.case === 'true';
    const { name, caseSensitive: asked = caseSensitive } = this.settings;
    if (asked !== caseSensitive) {
      const message = `The dictionary ${JSON.stringify(name)} was created with caseSensitive: ${caseSensitive}`;
      throw new AcorError('CASE_POLICY', `${message}. Leave the option out to adopt that`);
    }
    this.#head = { version, caseSensitive };
    return this.#head;
  }
}

// Puts a snapshot cache in front of a source. The source still says which version is active; the cache only
// saves loading it, so no fault of the cache can fail a refresh.

import { isCount, parseObject, toUtf8 } from '../../format/stored-json.js';
import { dictionaryIdOf, isVersion } from '../../format/version.js';
import { readSnapshot } from '../../runtime/matcher/load-matcher.js';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import { readAtMost, type SnapshotSource } from '../../runtime/matcher/snapshot-input.js';
import { writeSnapshot } from '../../runtime/matcher/snapshot-writer.js';
import { pause } from '../../support/abort.js';
import type { Lifetime } from '../../support/lifetime.js';
import { sha256HexSync } from '../../support/sha256.js';
import { type Download, guardAgainstStall } from '../../support/stall-guard.js';
import { within } from '../../support/tasks.js';
import { callSafely, toError } from '../follow/refresher.js';
import type { DictionaryOptions } from '../types.js';
import type { SnapshotCache } from './snapshot-cache.js';
import type { LoadContext, LoadedVersion, Pointer, VersionSource } from './version-source.js';
import { requireLoadedAs, type Wanted } from './wanted-matcher.js';

const STALL_MS = 5000;
/** How long `close` and `waitUntil` wait for an entry to be stored. */
const STORE_MS = 25_000;
const LATEST = 'latest';
const MAX_LATEST_BYTES = 1024;

/** The version last stored, which is what a start without the source serves. */
interface Latest {
  readonly version: string;
  readonly sequence: number;
  /** When the source last named it, as far as the cache knows. */
  readonly seenAt: number;
  readonly layoutVersion: number;
  readonly shardCount: number;
}

type CacheOptions = Wanted & Pick<DictionaryOptions, 'onCacheError'>;

export class CachedSource implements VersionSource {
  readonly locateLatest: VersionSource['locateLatest'];
  readonly #source: VersionSource;
  readonly #cache: SnapshotCache;
  readonly #prefix: string;
  readonly #lifetime: Lifetime;
  readonly #options: CacheOptions;
  #storing: Promise<unknown> | undefined;

  /** `scope` tells this dictionary from the others that share the cache. */
  constructor(
    source: VersionSource,
    cache: SnapshotCache,
    scope: string,
    lifetime: Lifetime,
    options: CacheOptions,
  ) {
    this.#source = source;
    this.#cache = cache;
    this.#prefix = `acor/${sha256HexSync(toUtf8(scope)).slice(0, 32)}/`;
    this.#lifetime = lifetime;
    this.#options = options;
    const { locateLatest } = source;
    if (locateLatest) this.locateLatest = async (signal) => this.#throughCache(await locateLatest(signal));
  }

  async locate(signal: AbortSignal): Promise<Pointer> {
    return this.#throughCache(await this.#source.locate(signal));
  }

  readSequences(versions: readonly string[], signal: AbortSignal): Promise<(number | undefined)[]> {
    return this.#source.readSequences(versions, signal);
  }

  async recall(signal: AbortSignal): Promise<(LoadedVersion & { seenAt: number }) | undefined> {
    const latest = await this.#readLatest(signal);
    const entry = latest && (await this.#readEntry(latest.version, false, signal));
    return entry && { ...toLoaded(latest, entry.matcher), seenAt: latest.seenAt };
  }

  /** Settles when the version last loaded is in the cache. Given once, since it may die with its request. */
  takeStoring(): Promise<unknown> | undefined {
    const storing = this.#storing;
    this.#storing = undefined;
    return storing;
  }

  #throughCache(pointer: Pointer): Pointer {
    return { ...pointer, load: (context) => this.#load(pointer, context) };
  }

  async #load(pointer: Pointer, context: LoadContext): Promise<LoadedVersion> {
    const { version } = pointer;
    const { signal, previous } = context;
    const seenAt = Date.now();
    const [latest, entry] = await Promise.all([
      this.#readLatest(signal),
      this.#readEntry(version, previous !== undefined, signal),
    ]);
    const known = latest?.version === version ? latest : undefined;
    const loaded = entry
      ? toLoaded(known ?? { version, sequence: await pointer.readSequence(signal) }, entry.matcher)
      : await pointer.load(context);
    const needsEntry = !entry || entry.wasBuilt;
    if (needsEntry || !known) {
      // Not awaited, so that searches begin at once. Closing waits for it rather than cancel it.
      const store = () =>
        this.#store(loaded, seenAt, needsEntry, latest).catch((error) => this.#report(error));
      this.#storing = this.#lifetime.run(undefined, () => within(STORE_MS, store())).catch(() => {});
    }
    return loaded;
  }

  async #store(loaded: LoadedVersion, seenAt: number, needsEntry: boolean, replaced?: Latest): Promise<void> {
    const { version, sequence, matcher } = loaded;
    const { layoutVersion = 0, shardCount = 0 } = loaded.facts;
    const cache = this.#cache;
    await pause(0, undefined);
    if (needsEntry)
      await cache.put(this.#prefix + version, await writeSnapshot(matcher, { background: true }));
    const latest: Latest = { version, sequence, seenAt, layoutVersion, shardCount };
    await cache.put(this.#prefix + LATEST, new TextEncoder().encode(JSON.stringify(latest)));
    if (!replaced || replaced.version === version) return;
    // A reader whose replica lags must not delete the newer entry that the others are using.
    const isNewer =
      dictionaryIdOf(replaced.version) === dictionaryIdOf(version) && replaced.sequence > sequence;
    if (!isNewer) await cache.delete?.(this.#prefix + replaced.version);
  }

  #readEntry(
    version: string,
    background: boolean,
    signal: AbortSignal,
  ): Promise<{ matcher: Matcher; wasBuilt: boolean } | undefined> {
    return this.#read(version, signal, async (source, { signal, onProgress, onEnd }) => {
      let wasBuilt = false;
      const onBuild = (): void => {
        wasBuilt = true;
        onEnd();
      };
      const { preset } = this.#options;
      const matcher = await readSnapshot(source, { preset, background, signal, onProgress, onBuild });
      requireLoadedAs(matcher, version, this.#options);
      return { matcher, wasBuilt };
    });
  }

  #readLatest(signal: AbortSignal): Promise<Latest | undefined> {
    return this.#read(LATEST, signal, async (source, { signal }) => {
      const latest = parseObject(
        await readAtMost(source, MAX_LATEST_BYTES, signal),
        "the cache's latest entry",
      );
      const { version, sequence, seenAt, layoutVersion, shardCount } = latest;
      const isSound = isVersion(version) && [sequence, seenAt, layoutVersion, shardCount].every(isCount);
      return isSound ? (latest as unknown as Latest) : undefined;
    });
  }

  /** Undefined for a miss, and for anything that goes wrong. */
  async #read<Result>(
    key: string,
    signal: AbortSignal,
    parse: (source: SnapshotSource, download: Download) => Promise<Result>,
  ): Promise<Result | undefined> {
    try {
      return await guardAgainstStall('The cache', STALL_MS, signal, async (download) => {
        const source = await this.#cache.get(this.#prefix + key);
        return source ? parse(source, download) : undefined;
      });
    } catch (error) {
      signal.throwIfAborted();
      this.#report(error);
      return undefined;
    }
  }

  #report(error: unknown): void {
    callSafely(this.#options.onCacheError, toError(error), () => {});
  }
}

function toLoaded(
  {
    version,
    sequence,
    layoutVersion = 0,
    shardCount = 0,
  }: Partial<Latest> & Pick<Latest, 'version' | 'sequence'>,
  matcher: Matcher,
): LoadedVersion {
  const nothingDownloaded = { downloadedBuckets: 0, reusedBuckets: 0, downloadedShards: 0, reusedShards: 0 };
  return { version, sequence, matcher, facts: { ...nothingDownloaded, layoutVersion, shardCount } };
}

// Puts a snapshot cache in front of a source. The source still says which version is active; the cache only
// saves loading it, so no fault of the cache can fail a refresh.

import { mergeChanges } from '../../format/change-file.js';
import { dictionaryIdOf } from '../../format/version.js';
import { changesBetween } from '../../runtime/matcher/changes.js';
import type { Lifetime } from '../../support/lifetime.js';
import { CacheEntries, type CacheOptions, type Latest } from './cache-entries.js';
import { CacheWriter, type Save } from './cache-writer.js';
import type { SnapshotCache } from './snapshot-cache.js';
import type { LoadContext, LoadedVersion, Pointer, VersionSource } from './version-source.js';

export class CachedSource implements VersionSource {
  readonly locateLatest: VersionSource['locateLatest'];
  readonly #source: VersionSource;
  readonly #entries: CacheEntries;
  readonly #writer: CacheWriter;

  /** `scope` tells this dictionary from the others that share the cache. Its wording is part of the stored keys. */
  constructor(
    source: VersionSource,
    cache: SnapshotCache,
    scope: string,
    lifetime: Lifetime,
    options: CacheOptions & { maxReplicaLagMs: number },
  ) {
    this.#source = source;
    this.#entries = new CacheEntries(cache, `with details ${scope}`, options);
    this.#writer = new CacheWriter(this.#entries, lifetime, options.maxReplicaLagMs);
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
    const latest = await this.#entries.readLatest(signal);
    const cached = latest && (await this.#entries.load(latest, { signal, background: false }));
    return cached && { ...cached.loaded, seenAt: latest.seenAt };
  }

  #throughCache(pointer: Pointer): Pointer {
    return { ...pointer, load: (context) => this.#load(pointer, context) };
  }

  /** Starts from the cache's version or the serving one, and has the source supply what that lacks. */
  async #load(pointer: Pointer, context: LoadContext): Promise<LoadedVersion> {
    const seenAt = Date.now();
    const seen = await this.#writer.look(context.signal);
    const { latest } = seen;
    const wanted = latest && isBetterStart(latest, context.previous, pointer) ? latest : undefined;
    const cached = wanted && (await this.#entries.load(wanted, context));
    const previous = cached?.loaded ?? context.previous;
    const loaded =
      previous?.version === pointer.version ? previous : await pointer.load({ ...context, previous });

    const changes = previous && changesBetween(previous.matcher, loaded.matcher);
    const step = changes && {
      from: cached ? wanted.base : previous.version,
      changes: cached ? mergeChanges(wanted.changes, changes) : changes,
    };
    const isRepair = wanted !== undefined && (!cached || cached.wasBuilt);
    return {
      ...this.#saving({ loaded, seenAt, step, isRepair, seen }),
      replaces: cached && {
        version: wanted.version,
        size: wanted.size,
        hasPolicy: cached.loaded.matcher.policy !== undefined,
      },
    };
  }

  /** A version that was worth compacting is saved whole, or every cold start would compact it again. */
  #saving(save: Save): LoadedVersion {
    const { loaded, seenAt } = save;
    const { compact } = loaded;
    return {
      ...loaded,
      save: () => this.#writer.save(save),
      compact:
        compact &&
        (async (signal) => this.#saving({ loaded: await compact(signal), seenAt, isRepair: false })),
    };
  }
}

/** A snapshot file that is newer than the serving version stands for a change that was too large to patch. */
function isBetterStart(latest: Latest, serving: LoadedVersion | undefined, pointer: Pointer): boolean {
  if (!serving) return true;
  const dictionaryId = dictionaryIdOf(latest.version);
  if (dictionaryId !== dictionaryIdOf(pointer.version)) return false;
  return dictionaryId !== dictionaryIdOf(serving.version) || latest.baseSequence > serving.sequence;
}

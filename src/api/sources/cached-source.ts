// Puts a snapshot cache in front of a source. The source still says which version is active; the cache only
// saves loading it, so no fault of the cache can fail a refresh.
import { dictionaryIdOf } from '../../format/version.js';
import { pause } from '../../support/abort.js';
import type { Lifetime } from '../../support/lifetime.js';
import { within } from '../../support/tasks.js';
import { CacheEntries, type CacheOptions, type Latest } from './cache-entries.js';
import type { SnapshotCache } from './snapshot-cache.js';
import type { LoadContext, LoadedVersion, Pointer, VersionSource } from './version-source.js';

/** How long `close`, `waitUntil` and the next version wait for a version to be saved. */
const SAVE_MS = 25_000;

interface Save {
  readonly loaded: LoadedVersion;
  /** When the source named it. */
  readonly seenAt: number;
  /** The cache's copy is damaged, or has tables that this engine cannot use. */
  readonly isRepair: boolean;
}

export class CachedSource implements VersionSource {
  readonly locateLatest: VersionSource['locateLatest'];
  readonly #source: VersionSource;
  readonly #entries: CacheEntries;
  readonly #lifetime: Lifetime;
  readonly #maxReplicaLagMs: number;
  /** Versions are saved one at a time. Of those that come meanwhile, only the last is. */
  #waiting: Save | undefined;
  #running: { readonly startedAt: number } | undefined;
  #lastSaved: string | undefined;

  /** `scope` tells this dictionary from the others that share the cache. */
  constructor(
    source: VersionSource,
    cache: SnapshotCache,
    scope: string,
    lifetime: Lifetime,
    options: CacheOptions & { maxReplicaLagMs: number },
  ) {
    this.#source = source;
    this.#entries = new CacheEntries(cache, scope, options);
    this.#lifetime = lifetime;
    this.#maxReplicaLagMs = options.maxReplicaLagMs;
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

  async #load(pointer: Pointer, context: LoadContext): Promise<LoadedVersion> {
    const seenAt = Date.now();
    const latest = await this.#entries.readLatest(context.signal);
    const isUseful = latest && (!context.previous || latest.version === pointer.version);
    const cached = isUseful ? await this.#entries.load(latest, context) : undefined;
    const previous = cached?.loaded ?? context.previous;
    const loaded =
      previous?.version === pointer.version ? previous : await pointer.load({ ...context, previous });
    const isRepair = Boolean(isUseful && (!cached || cached.wasBuilt));
    return {
      ...loaded,
      replaces: cached && { version: cached.loaded.version, size: cached.loaded.matcher.size },
      save: loaded === cached?.loaded && !isRepair ? undefined : this.#saver({ loaded, seenAt, isRepair }),
    };
  }

  #saver(save: Save): () => Promise<void> {
    return async () => {
      this.#waiting = save;
      // A save that began in a request which has ended never finishes, so it holds up others only for a time.
      if (this.#running && Date.now() - this.#running.startedAt < SAVE_MS) return;
      // Closing waits for this rather than cancel it.
      await this.#lifetime.run(undefined, () => this.#saveWaiting()).catch(() => {});
    };
  }

  async #saveWaiting(): Promise<void> {
    for (let save = this.#waiting; save; save = this.#waiting) {
      const running = { startedAt: Date.now() };
      [this.#waiting, this.#running] = [undefined, running];
      const isOvertaken = (): boolean => this.#running !== running;
      await within(SAVE_MS, this.#save(save, isOvertaken).catch(this.#entries.report));
      if (isOvertaken()) return;
    }
    this.#running = undefined;
  }

  async #save(save: Save, isOvertaken: () => boolean): Promise<void> {
    const { loaded, seenAt, isRepair } = save;
    const { version } = loaded;
    const entries = this.#entries;
    // Searches go first.
    await pause(0, undefined);
    const before = await entries.readLatest();
    if (this.#isBehind(save, before) || (before?.version === version && !isRepair)) return;
    await entries.putSnapshot(loaded.matcher);
    // That may have taken long, and other processes share the cache.
    const replaced = await entries.readLatest();
    if (replaced?.version === version) return;
    if (isOvertaken() || this.#isBehind(save, replaced)) return entries.deleteSnapshot(version);
    await entries.putLatest(loaded, seenAt);
    this.#lastSaved = version;
    if (replaced) await entries.deleteSnapshot(replaced.version);
  }

  /** A reader whose replica lags must not take the cache back. One that has followed a restore must. */
  #isBehind({ loaded, seenAt }: Save, latest: Latest | undefined): boolean {
    if (!latest || latest.version === this.#lastSaved) return false;
    return (
      dictionaryIdOf(latest.version) === dictionaryIdOf(loaded.version) &&
      latest.sequence > loaded.sequence &&
      seenAt <= latest.seenAt + this.#maxReplicaLagMs
    );
  }
}

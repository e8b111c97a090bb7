// What one dictionary keeps in a snapshot cache: a snapshot file under its version, and a small `latest` entry.
import { isCount, parseObject, toUtf8 } from '../../format/stored-json.js';
import { isVersion } from '../../format/version.js';
import { readSnapshot } from '../../runtime/matcher/load-matcher.js';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import { readAtMost, type SnapshotSource } from '../../runtime/matcher/snapshot-input.js';
import { writeSnapshot } from '../../runtime/matcher/snapshot-writer.js';
import { callSafely, toError } from '../../support/callbacks.js';
import { sha256HexSync } from '../../support/sha256.js';
import { type Download, guardAgainstStall } from '../../support/stall-guard.js';
import type { DictionaryOptions } from '../types.js';
import type { SnapshotCache } from './snapshot-cache.js';
import type { LoadContext, LoadedVersion } from './version-source.js';
import { requireLoadedAs, type Wanted } from './wanted-matcher.js';

const STALL_MS = 5000;
const LATEST = 'latest';
const MAX_LATEST_BYTES = 1024;
const NOTHING_DOWNLOADED = { downloadedBuckets: 0, reusedBuckets: 0, downloadedShards: 0, reusedShards: 0 };

/** The version last saved, which is what a start without the source serves. */
export interface Latest {
  readonly version: string;
  readonly sequence: number;
  /** When the source last named it, as far as the cache knows. */
  readonly seenAt: number;
  readonly layoutVersion: number;
  readonly shardCount: number;
}

export type CacheOptions = Wanted & Pick<DictionaryOptions, 'onCacheError'>;

/** A read gives `undefined` for a miss, and for any fault, which it reports. A write throws. */
export class CacheEntries {
  readonly #cache: SnapshotCache;
  readonly #prefix: string;
  readonly #options: CacheOptions;

  constructor(cache: SnapshotCache, scope: string, options: CacheOptions) {
    this.#cache = cache;
    this.#prefix = `acor/${sha256HexSync(toUtf8(scope)).slice(0, 32)}/`;
    this.#options = options;
  }

  readonly report = (error: unknown): void => callSafely(this.#options.onCacheError, toError(error));

  readLatest(signal?: AbortSignal): Promise<Latest | undefined> {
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

  /** `wasBuilt`: the file had no tables that this engine can use. */
  load(
    { version, sequence, layoutVersion, shardCount }: Latest,
    { signal, background }: Pick<LoadContext, 'signal' | 'background'>,
  ): Promise<{ loaded: LoadedVersion; wasBuilt: boolean } | undefined> {
    return this.#read(version, signal, async (source, { signal, onProgress, onEnd }) => {
      let wasBuilt = false;
      const onBuild = (): void => {
        wasBuilt = true;
        onEnd();
      };
      const { preset } = this.#options;
      const matcher = await readSnapshot(source, { preset, background, signal, onProgress, onBuild });
      requireLoadedAs(matcher, version, this.#options);
      const facts = { ...NOTHING_DOWNLOADED, layoutVersion, shardCount };
      return { loaded: { version, sequence, matcher, facts }, wasBuilt };
    });
  }

  async putSnapshot(matcher: Matcher): Promise<void> {
    await this.#cache.put(this.#prefix + matcher.version, await writeSnapshot(matcher, { background: true }));
  }

  async deleteSnapshot(version: string): Promise<void> {
    await this.#cache.delete?.(this.#prefix + version);
  }

  async putLatest({ version, sequence, facts }: LoadedVersion, seenAt: number): Promise<void> {
    const { layoutVersion = 0, shardCount = 0 } = facts;
    const latest: Latest = { version, sequence, seenAt, layoutVersion, shardCount };
    await this.#cache.put(this.#prefix + LATEST, new TextEncoder().encode(JSON.stringify(latest)));
  }

  async #read<Result>(
    key: string,
    signal: AbortSignal | undefined,
    parse: (source: SnapshotSource, download: Download) => Promise<Result>,
  ): Promise<Result | undefined> {
    try {
      return await guardAgainstStall('The cache', STALL_MS, signal, async (download) => {
        const source = await this.#cache.get(this.#prefix + key);
        return source ? parse(source, download) : undefined;
      });
    } catch (error) {
      signal?.throwIfAborted();
      this.report(error);
      return undefined;
    }
  }
}

// What one dictionary keeps in a snapshot cache: a snapshot file under its version, and an entry named `latest`. That
// is a line of JSON, followed by a change file if the last version saved is a later one than the snapshot file's.
import {
  decodeChangeFile,
  encodeChangeFile,
  joinLine,
  type KeywordChanges,
  splitLine,
} from '../../format/change-file.js';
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
import { applyChanges, describePatch } from './patched-version.js';
import type { SnapshotCache } from './snapshot-cache.js';
import type { LoadContext, LoadedVersion } from './version-source.js';
import { requireLoadedAs, type Wanted } from './wanted-matcher.js';

const STALL_MS = 5000;
const LATEST = 'latest';
/** Every cold start reads and applies the changes, so they are kept few. */
const MAX_LATEST_BYTES = 1 << 17;
const MAX_CHANGES = 1024;
const CHANGE_SHARE = 1 / 32;
const NOTHING_DOWNLOADED = { downloadedBuckets: 0, reusedBuckets: 0, downloadedShards: 0, reusedShards: 0 };

/** A version, as the snapshot file of `base` and the changes since. */
export interface SavedVersion {
  readonly version: string;
  readonly base: string;
  readonly changes: KeywordChanges;
}

/** The version last saved, which is what a start without the source serves. */
export interface Latest extends SavedVersion {
  readonly sequence: number;
  readonly baseSequence: number;
  readonly size: number;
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
      const [line, changeFile] = splitLine(await readAtMost(source, MAX_LATEST_BYTES, signal));
      const latest = parseObject(line, "the cache's latest entry");
      const { version, base, sequence, baseSequence, size, seenAt, layoutVersion, shardCount } = latest;
      const { from, to, changes } =
        version === base ? { from: base, to: version, changes: new Map() } : decodeChangeFile(changeFile);
      const counts = [sequence, baseSequence, size, seenAt, layoutVersion, shardCount];
      const isSound = isVersion(version) && from === base && to === version && counts.every(isCount);
      return isSound ? ({ ...latest, changes } as unknown as Latest) : undefined;
    });
  }

  /** `wasBuilt`: the file had no tables that this engine can use. */
  load(
    latest: Latest,
    { signal, background }: Pick<LoadContext, 'signal' | 'background'>,
  ): Promise<{ loaded: LoadedVersion; wasBuilt: boolean } | undefined> {
    const { version, base, changes, sequence, layoutVersion, shardCount } = latest;
    return this.#read(base, signal, async (source, { signal, onProgress, onEnd }) => {
      let wasBuilt = false;
      const onBuild = (hasTables: boolean): void => {
        wasBuilt = !hasTables;
        onEnd();
      };
      const { preset } = this.#options;
      const whole = await readSnapshot(source, { preset, background, signal, onProgress, onBuild });
      requireLoadedAs(whole, base, this.#options);
      const matcher =
        version === base ? whole : await applyChanges(whole, changes, latest, { signal, background });
      const facts = { ...NOTHING_DOWNLOADED, layoutVersion, shardCount };
      return { loaded: describePatch({ version, sequence, matcher, facts }), wasBuilt };
    });
  }

  async putSnapshot(matcher: Matcher): Promise<void> {
    await this.#cache.put(this.#prefix + matcher.version, await writeSnapshot(matcher, { background: true }));
  }

  async deleteSnapshot(version: string): Promise<void> {
    await this.#cache.delete?.(this.#prefix + version);
  }

  /** Gives false, and writes nothing, when the changes are too many to keep apart from the snapshot file. */
  async putLatest({ changes, ...latest }: Latest): Promise<boolean> {
    const { base, version, size } = latest;
    if (changes.size > Math.min(size * CHANGE_SHARE, MAX_CHANGES)) return false;
    const changeFile =
      version === base ? new Uint8Array(0) : encodeChangeFile({ from: base, to: version, size, changes });
    const bytes = joinLine(JSON.stringify(latest), changeFile);
    if (bytes.length > MAX_LATEST_BYTES) return false;
    await this.#cache.put(this.#prefix + LATEST, bytes);
    return true;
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

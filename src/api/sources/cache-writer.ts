// Saves the versions that a dictionary serves in its cache: one at a time, in order, and a small change as a change.
// Other processes may be doing the same.
import { type KeywordChanges, mergeChanges } from '../../format/change-file.js';
import { dictionaryIdOf } from '../../format/version.js';
import { pause } from '../../support/abort.js';
import type { Lifetime } from '../../support/lifetime.js';
import { within } from '../../support/tasks.js';
import type { CacheEntries, Latest, SavedVersion } from './cache-entries.js';
import type { LoadedVersion } from './version-source.js';

/** How long `close`, `waitUntil` and the next version wait for a version to be saved. */
const SAVE_MS = 25_000;

export interface Save {
  readonly loaded: LoadedVersion;
  /** When the source named it. */
  readonly seenAt: number;
  /** How it differs from an earlier version, where that is known. */
  readonly step?: { readonly from: string; readonly changes: KeywordChanges };
  /** The cache's snapshot file is lost or damaged, or has tables that this engine cannot use. */
  readonly isRepair: boolean;
  /** What the cache held when the version was loaded, and how many saves had ended before that read. */
  readonly seen?: { readonly latest: Latest | undefined; readonly savesEnded: number };
}

export class CacheWriter {
  #savesEnded = 0;
  readonly #entries: CacheEntries;
  readonly #lifetime: Lifetime;
  readonly #maxReplicaLagMs: number;
  /** Of the versions that come during a save, only the last is saved. */
  #waiting: Save | undefined;
  #running: { readonly startedAt: number } | undefined;
  /** The last version of this process that the cache is known to have held. */
  #saved: SavedVersion | undefined;
  /** The snapshot file last deleted. Another process may have added a change to it at that moment. */
  #deleted: string | undefined;

  constructor(entries: CacheEntries, lifetime: Lifetime, maxReplicaLagMs: number) {
    this.#entries = entries;
    this.#lifetime = lifetime;
    this.#maxReplicaLagMs = maxReplicaLagMs;
  }

  /** Reads `latest` for a load. Its save need not read it again, unless another save has run since. */
  async look(signal: AbortSignal): Promise<NonNullable<Save['seen']>> {
    const savesEnded = this.#savesEnded;
    return { savesEnded, latest: await this.#entries.readLatest(signal) };
  }

  /** Never rejects. Resolves at once if a save is running, which then takes this one up. */
  async save(save: Save): Promise<void> {
    // A save that began in a request which has ended never finishes, so it holds up others only for a time.
    if (this.#running && Date.now() - this.#running.startedAt < SAVE_MS) {
      this.#waiting = inPlaceOf(this.#waiting, save);
      return;
    }
    this.#waiting = save;
    // Closing waits for this rather than cancel it.
    await this.#lifetime.run(undefined, () => this.#saveWaiting()).catch(() => {});
  }

  async #saveWaiting(): Promise<void> {
    for (let save = this.#waiting; save; save = this.#waiting) {
      const running = { startedAt: Date.now() };
      [this.#waiting, this.#running] = [undefined, running];
      const isOvertaken = (): boolean => this.#running !== running;
      await within(SAVE_MS, this.#saveOne(save, isOvertaken).catch(this.#entries.report));
      this.#savesEnded++;
      if (isOvertaken()) return;
    }
    this.#running = undefined;
  }

  async #saveOne(save: Save, isOvertaken: () => boolean): Promise<void> {
    const { loaded, step, isRepair, seen } = save;
    // A version that was a full build took long enough for the cache to have changed.
    const latest =
      step && seen?.savesEnded === this.#savesEnded ? seen.latest : await this.#entries.readLatest();
    if (this.#isBehind(save, latest)) return;
    if (latest && !isRepair && latest.base !== this.#deleted) {
      if (latest.version === loaded.version && (step || latest.base === loaded.version)) {
        this.#saved = latest;
        return;
      }
      const changes = this.#changesSinceBase(save, latest);
      if (changes && (await this.#putLatest(save, latest, changes))) return;
    }
    await this.#saveWhole(save, isOvertaken);
  }

  #changesSinceBase({ step }: Save, latest: Latest): KeywordChanges | undefined {
    if (!step || step.from === latest.base) return step?.changes;
    const from = [latest, this.#saved].find(
      (saved) => saved?.version === step.from && saved.base === latest.base,
    );
    return from && mergeChanges(from.changes, step.changes);
  }

  async #saveWhole(save: Save, isOvertaken: () => boolean): Promise<void> {
    const { version, sequence, matcher } = save.loaded;
    const entries = this.#entries;
    // Searches go first.
    await pause(0, undefined);
    await entries.putSnapshot(matcher);
    const replaced = await entries.readLatest();
    if (version === this.#deleted) this.#deleted = undefined;
    if (replaced?.base === version) return;
    if (isOvertaken() || this.#isBehind(save, replaced)) return entries.deleteSnapshot(version);
    // If another process wrote `latest` over ours, nobody else knows of our earlier file.
    const outdated = new Set([this.#saved?.base, replaced?.base]);
    await this.#putLatest(save, { base: version, baseSequence: sequence }, new Map());
    this.#deleted = replaced?.base;
    for (const base of outdated) if (base && base !== version) await entries.deleteSnapshot(base);
  }

  async #putLatest(
    { loaded, seenAt }: Save,
    { base, baseSequence }: Pick<Latest, 'base' | 'baseSequence'>,
    changes: KeywordChanges,
  ): Promise<boolean> {
    const { version, sequence, matcher } = loaded;
    const { layoutVersion = 0, shardCount = 0 } = loaded.facts;
    const latest = {
      version,
      sequence,
      size: matcher.size,
      seenAt,
      layoutVersion,
      shardCount,
      base,
      baseSequence,
      changes,
    };
    const isPut = await this.#entries.putLatest(latest);
    if (isPut) this.#saved = latest;
    return isPut;
  }

  /** A reader whose replica lags must not take the cache back. One that has followed a restore must. */
  #isBehind({ loaded, seenAt }: Save, latest: Latest | undefined): boolean {
    if (!latest || latest.version === this.#saved?.version) return false;
    return (
      dictionaryIdOf(latest.version) === dictionaryIdOf(loaded.version) &&
      latest.sequence > loaded.sequence &&
      seenAt <= latest.seenAt + this.#maxReplicaLagMs
    );
  }
}

/** `next`, with the changes of the save that it replaces. */
function inPlaceOf(skipped: Save | undefined, next: Save): Save {
  let { step } = next;
  if (step && skipped?.loaded.version === step.from) {
    step = skipped.step && {
      from: skipped.step.from,
      changes: mergeChanges(skipped.step.changes, step.changes),
    };
  }
  return { ...next, step, isRepair: next.isRepair || skipped?.isRepair === true };
}

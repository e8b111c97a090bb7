// Reads the log, and works out from the generations what it lacks: the commits of Go and of older releases.
import type { RegistryEntry } from '../../adapters/store.js';
import { NO_DETAILS } from '../../format/details.js';
import type { KeywordChange } from '../../format/v3/content.js';
import { changedBuckets } from '../../format/v3/generation.js';
import { LOG_LENGTH, logKey, objectKey } from '../../format/v3/keys.js';
import {
  decodeLogRecord,
  type LogRecord,
  mergeSummaries,
  type Summary,
  summarize,
} from '../../format/v3/log.js';
import type { Generation } from '../../format/v3/manifest.js';
import { dictionaryIdOf, isVersion } from '../../format/version.js';
import { AcorError } from '../../support/errors.js';
import { inRuns } from '../../support/tasks.js';
import { compareVersions } from '../read/contents.js';
import type { StoredDictionary } from '../read/stored-dictionary.js';

/** In keys. A record takes a few kilobytes at most. */
const KEYS_PER_READ = 128;

export interface FoundRecord extends LogRecord {
  readonly isLogged: boolean;
}

/** Serves one operation: it keeps what it has read of the registry, which later commits and prunes change. */
export class CommitLog {
  readonly #storedDictionary: StoredDictionary;
  readonly #newest: Pick<LogRecord, 'version' | 'sequence'>;
  readonly #signal: AbortSignal;
  #registry: Promise<Map<string, RegistryEntry> | undefined> | undefined;
  /** The registry's entries whose sequence has not been read, oldest first. */
  #unordered: RegistryEntry[] | undefined;
  readonly #versions = new Map<number, string>();
  /** The two generations last compared. The next comparison shares one of them. */
  #compared: Generation[] = [];

  constructor(
    storedDictionary: StoredDictionary,
    newest: Pick<LogRecord, 'version' | 'sequence'>,
    signal: AbortSignal,
  ) {
    this.#storedDictionary = storedDictionary;
    this.#newest = newest;
    this.#signal = signal;
    this.#versions.set(newest.sequence, newest.version);
  }

  /** The lowest sequence that the log has room for. */
  get oldestSequence(): number {
    return Math.max(this.#newest.sequence + 1 - LOG_LENGTH, 1);
  }

  /** The commits from one sequence down to another, both included. One that has left no trace is left out. */
  async read(from: number, to: number): Promise<FoundRecord[]> {
    const sequences = Array.from({ length: Math.max(from - to + 1, 0) }, (_, i) => from - i);
    // The record after a commit names it, and the one before names its predecessor.
    const logged = await this.#readLogged([from + 1, ...sequences, to - 1]);
    const records: FoundRecord[] = [];
    for (const sequence of sequences) {
      const record = logged.get(sequence);
      const found = record ? { ...record, isLogged: true } : await this.#discover(sequence);
      if (found) records.push(found);
    }
    return records;
  }

  /** Compares a commit with the one before it. `undefined` where either is gone or damaged. */
  async summarize({ version, previousVersion, sequence }: LogRecord): Promise<Summary | undefined> {
    if (sequence === 1) return mergeSummaries([]);
    if (!previousVersion) return undefined;
    const storedDictionary = this.#storedDictionary;
    try {
      const after = await this.#readWhole(version, this.#compared[0]);
      const before = after && (await this.#readWhole(previousVersion, after));
      if (!before) return undefined;
      this.#compared = [before, after];
      const [from, to] = [before, after].map((generation) => ({ storedDictionary, generation }));
      const summaries: Summary[] = [];
      const compared = compareVersions(from, to, changedBuckets(before, after), { signal: this.#signal });
      for await (const { changes } of compared)
        summaries.push(summarize(after.namesDetails ? changes : changes.map(asGoMadeIt)));
      return mergeSummaries(summaries);
    } catch (error) {
      if (error instanceof AcorError && error.code === 'CORRUPT') return undefined;
      throw error;
    }
  }

  /** A client that may not list the registry has to download the manifest. */
  async isStored(version: string): Promise<boolean> {
    if (version === this.#newest.version) return true;
    const registry = await this.#readRegistry();
    if (registry) return registry.has(version);
    const key = objectKey('generation', version);
    return (await this.#storedDictionary.readGlobal([key], this.#signal, false))[0] !== undefined;
  }

  async #readLogged(sequences: number[]): Promise<Map<number, LogRecord>> {
    const logged = new Map<number, LogRecord>();
    const { version, sequence: newest } = this.#newest;
    const wanted = sequences.filter((sequence) => sequence >= 1 && sequence <= newest);
    for (const run of inRuns(wanted, KEYS_PER_READ, () => 1)) {
      const values = await this.#storedDictionary.readGlobal(run.map(logKey), this.#signal, true);
      for (const [i, sequence] of run.entries()) {
        const record = decodeLogRecord(values[i], sequence, version);
        if (!record) continue;
        logged.set(sequence, record);
        this.#versions.set(sequence, record.version);
        if (isVersion(record.previousVersion)) this.#versions.set(sequence - 1, record.previousVersion);
      }
    }
    return logged;
  }

  async #discover(sequence: number): Promise<FoundRecord | undefined> {
    const version = await this.#versionAt(sequence);
    if (!version) return undefined;
    const previousVersion = sequence > 1 ? await this.#versionAt(sequence - 1) : undefined;
    const seconds = (await this.#readRegistry())?.get(version)?.time;
    return { version, sequence, previousVersion, time: seconds && seconds * 1000, isLogged: false };
  }

  /** The registry's scores are whole seconds, and it also lists the losers of races. Order comes from `committed:`. */
  async #versionAt(sequence: number): Promise<string | undefined> {
    while (!this.#versions.has(sequence)) {
      this.#unordered ??= [...((await this.#readRegistry())?.values() ?? [])];
      const versions = this.#unordered.splice(-KEYS_PER_READ).map(({ id }) => id);
      if (versions.length === 0) break;
      const sequences = await this.#storedDictionary.readSequences(versions, this.#signal);
      for (const [i, found] of sequences.entries()) if (found) this.#versions.set(found, versions[i]);
    }
    return this.#versions.get(sequence);
  }

  #readRegistry(): Promise<Map<string, RegistryEntry> | undefined> {
    const dictionaryId = dictionaryIdOf(this.#newest.version);
    this.#registry ??= Promise.resolve(
      this.#storedDictionary.reader.readGenerations?.({ signal: this.#signal }),
    ).then(
      (entries) =>
        entries &&
        new Map(
          entries.filter(({ id }) => dictionaryIdOf(id) === dictionaryId).map((entry) => [entry.id, entry]),
        ),
    );
    return this.#registry;
  }

  async #readWhole(version: string, like: Generation | undefined): Promise<Generation | undefined> {
    const known = this.#compared.find((generation) => generation.version === version);
    if (known) return known;
    const found = await this.#storedDictionary.findGeneration(version, this.#signal);
    return found && this.#storedDictionary.complete(found, this.#signal, { like });
  }
}

/** Go adds a keyword bare, whatever line of details an earlier keyword of that spelling has left. */
function asGoMadeIt(change: KeywordChange): KeywordChange {
  return change.before === undefined ? { ...change, after: NO_DETAILS } : change;
}

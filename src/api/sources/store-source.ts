// Versions from a V3 store.
import type { Generation } from '../../format/v3/manifest.js';
import { AcorError } from '../../support/errors.js';
import { withRetries } from '../../support/tasks.js';
import { guardRead } from '../read/guarded-reader.js';
import { HalfDeletedError, type Head, type StoredDictionary } from '../read/stored-dictionary.js';
import { LAG_DELAYS_MS } from '../read/stored-values.js';
import { createDictionary } from '../upkeep/create.js';
import { loadGeneration } from './generation-loader.js';
import type { Pointer, VersionSource } from './version-source.js';

export class StoreSource implements VersionSource {
  readonly #storedDictionary: StoredDictionary;
  readonly locateLatest: VersionSource['locateLatest'];
  /** True only while opening. A dictionary that goes missing later has been lost or deleted, and is an error. */
  #mayCreate: boolean;

  constructor(storedDictionary: StoredDictionary) {
    this.#storedDictionary = storedDictionary;
    this.#mayCreate = storedDictionary.settings.create;
    if (storedDictionary.writer) {
      this.locateLatest = async (signal) =>
        this.#pointTo(await this.#guard(signal, (signal) => storedDictionary.readHead(signal, true)));
    }
  }

  async locate(signal: AbortSignal): Promise<Pointer> {
    const storedDictionary = this.#storedDictionary;
    if (!this.#mayCreate) return this.#pointTo(await storedDictionary.readHead(signal));
    this.#mayCreate = false;
    const head = await this.#readOrCreate(signal);
    await this.#guard(signal, async (signal) => storedDictionary.writer?.recordName({ signal }));
    return this.#pointTo(head);
  }

  readSequences(versions: readonly string[], signal: AbortSignal): Promise<(number | undefined)[]> {
    return this.#guard(signal, (signal) => this.#storedDictionary.readSequences(versions, signal));
  }

  async #readOrCreate(signal: AbortSignal): Promise<Head> {
    const read = (): Promise<Head> => this.#storedDictionary.readHead(signal);
    try {
      return await read();
    } catch (error) {
      if (error instanceof HalfDeletedError) throw new AcorError('MAINTENANCE', error.message);
      if (!isAbsent(error)) throw error;
    }
    await createDictionary(this.#storedDictionary, signal);
    // The read may go to a replica that has yet to see the new dictionary.
    return withRetries(read, LAG_DELAYS_MS, signal, isAbsent);
  }

  /** The store's writer has no time limit of its own. */
  #guard<Result>(signal: AbortSignal, read: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    return guardRead(this.#storedDictionary.settings.readTimeoutMs, signal, read);
  }

  #pointTo({ version, caseSensitive }: Head): Pointer {
    const storedDictionary = this.#storedDictionary;
    let generation: Generation | undefined;
    const read = async (signal: AbortSignal): Promise<Generation> =>
      (generation ??= await storedDictionary.readGeneration(version, signal));
    return {
      version,
      readSequence: async (signal) => (await read(signal)).sequence,
      load: async (context) =>
        loadGeneration(storedDictionary, await read(context.signal), caseSensitive, context),
    };
  }
}

function isAbsent(error: unknown): boolean {
  return error instanceof AcorError && error.code === 'NOT_FOUND';
}

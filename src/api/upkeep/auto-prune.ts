// Pruning by the writer itself, for a dictionary that was opened with `autoPrune`.
import { StoreError } from '../../adapters/store-error.js';
import type { StoredDictionary } from '../read/stored-dictionary.js';
import type { Retention } from '../types.js';
import { prune } from './prune.js';

const MAX_WRITES_BETWEEN_PRUNES = 10;
/** A write waits for its prune, so that gives up soon. The next write tries again. */
const MAX_WAIT_MS = 500;

export class AutoPrune {
  readonly #storedDictionary: StoredDictionary;
  readonly #retention: Retention;
  /** The first write prunes, since a process may live for only one. */
  #writesUntilDue = 1;
  #isRunning = false;

  constructor(storedDictionary: StoredDictionary, retention: Retention) {
    this.#storedDictionary = storedDictionary;
    this.#retention = retention;
  }

  /** A full server refuses the write that would have led to a prune. A write that failed so has committed nothing. */
  async makingRoom<Result>(write: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    try {
      return await write();
    } catch (error) {
      const isFull = error instanceof StoreError && error.reason === 'OOM';
      if (!isFull || !(await this.#prune(signal))) throw error;
      return write();
    }
  }

  /** Never fails: the write stands, and `onActivity` hears of the prune's failure. */
  async afterWrite(signal: AbortSignal): Promise<void> {
    if (--this.#writesUntilDue <= 0 && !this.#isRunning) await this.#prune(signal);
  }

  async #prune(signal: AbortSignal): Promise<boolean> {
    const { keepVersions = Infinity } = this.#retention;
    this.#isRunning = true;
    try {
      await prune(this.#storedDictionary, { ...this.#retention, maxWaitMs: MAX_WAIT_MS, signal });
      this.#writesUntilDue = Math.min(Math.ceil(keepVersions / 2), MAX_WRITES_BETWEEN_PRUNES);
      return true;
    } catch {
      return false;
    } finally {
      this.#isRunning = false;
    }
  }
}

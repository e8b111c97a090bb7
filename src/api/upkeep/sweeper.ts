// What a prune and a delete share: the lock, and deleting under it. Every deleting step proves that the lock is still
// held, so a client that was paused past its lock's expiry cannot delete what a later write has staged.
import {
  type CollectionWriter,
  type Place,
  type PruneStart,
  REGISTRY_PAGE,
  type Refusal,
  type RegistryEntry,
} from '../../adapters/store.js';
import type { ObjectKind } from '../../format/v3/keys.js';
import { abortable, pause } from '../../support/abort.js';
import { backoff, cleanUp, inRuns } from '../../support/tasks.js';
import { accepted, WriterInTheWayError } from '../write/refusals.js';
import { Turn } from '../write/turn.js';

export const DEFAULT_MAX_WAIT_MS = 5000;
const DELETES_PER_STEP = 64;
const FIRST_RETRY_MS = 5;
const LAST_RETRY_MS = 100;

/** Runs `work` under the global lock. While writes are in the way, it asks new ones to wait, and tries again. */
export async function withLock<Result>(
  writer: CollectionWriter,
  step: 'beginPrune' | 'beginDelete',
  { maxWaitMs, signal }: { maxWaitMs: number; signal: AbortSignal },
  work: (start: PruneStart) => Promise<Result>,
): Promise<Result> {
  const turn = new Turn(writer);
  const { owner } = turn;
  const deadline = Date.now() + maxWaitMs;
  try {
    for (let tries = 0; ; tries++) {
      let isLocked = false;
      try {
        return await holding(
          () => writer[step](owner),
          () => writer.endPrune(owner),
          signal,
          (start) => {
            isLocked = true;
            return work(start);
          },
        );
      } catch (error) {
        if (isLocked || !(error instanceof WriterInTheWayError) || Date.now() >= deadline) throw error;
      }
      await turn.claim(signal);
      await pause(backoff(tries, FIRST_RETRY_MS, LAST_RETRY_MS), signal);
    }
  } finally {
    await turn.release();
  }
}

/** The lock is released even when the reply that granted it was lost. */
async function holding<Granted, Result>(
  lock: () => Promise<Granted | Refusal>,
  unlock: () => Promise<void>,
  signal: AbortSignal,
  work: (granted: Granted) => Promise<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  const locking = lock();
  try {
    return await work(accepted(await abortable(() => locking, signal)));
  } finally {
    await cleanUp(locking, unlock);
  }
}

export class Sweeper {
  readonly #writer: CollectionWriter;
  readonly #token: number;

  constructor(writer: CollectionWriter, token: number) {
    this.#writer = writer;
    this.#token = token;
  }

  /** Runs `work` under the shard's lock, taken while the global one was held. */
  onShard<Result>(shard: number, signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    return holding(
      () => this.#writer.lockShard(this.#token, shard),
      () => this.#writer.unlockShard(this.#token, shard),
      signal,
      () => this.confirmLock(signal).then(work),
    );
  }

  /** Gives the number deleted. It is counted here, since in the store a step that ran twice would count nothing. */
  async sweep(
    shard: Place,
    kind: ObjectKind,
    kept: ReadonlySet<string>,
    signal: AbortSignal,
  ): Promise<number> {
    const garbage = (await this.list(shard, kind, signal)).map(({ id }) => id).filter((id) => !kept.has(id));
    await this.delete(shard, kind, garbage, signal);
    return garbage.length;
  }

  async delete(shard: Place, kind: ObjectKind, ids: readonly string[], signal: AbortSignal): Promise<void> {
    for (const run of inRuns(ids, DELETES_PER_STEP, () => 1)) {
      // The shard's lock has been held since before this check, so no write can have reached the shard.
      if (shard !== undefined) await this.confirmLock(signal);
      await this.#deleteStep(shard, kind, run, signal);
    }
  }

  async list(shard: Place, kind: ObjectKind, signal: AbortSignal): Promise<RegistryEntry[]> {
    const lock = { token: this.#token, shard };
    let entries: RegistryEntry[] = [];
    for (;;) {
      const page = accepted(
        await abortable(() => this.#writer.listRegistry(lock, kind, entries.length, { signal }), signal),
      );
      entries = entries.concat(page);
      if (page.length < REGISTRY_PAGE) return entries;
    }
  }

  /** Also extends it. */
  confirmLock(signal: AbortSignal): Promise<void> {
    return this.#deleteStep(undefined, 'chunk', [], signal);
  }

  async #deleteStep(shard: Place, kind: ObjectKind, ids: string[], signal: AbortSignal): Promise<void> {
    const lock = { token: this.#token, shard };
    accepted(await abortable(() => this.#writer.deleteObjects(lock, kind, ids, { signal }), signal));
  }
}

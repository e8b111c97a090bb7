// The life of a write: lease, draft, stage, commit, release.

import type { CollectionWriter, Commit, Refusal } from '../../adapters/store.js';
import { receiptKey } from '../../format/v3/keys.js';
import { decodeReceipt, encodeReceipt, type Receipt } from '../../format/v3/receipt.js';
import { dictionaryIdOf, newVersion, randomId } from '../../format/version.js';
import { abortable, pause } from '../../support/abort.js';
import { AcorError } from '../../support/errors.js';
import { backoff, within, withRetries } from '../../support/tasks.js';
import { TurnQueue } from '../../support/turn-queue.js';
import type { Head, StoredDictionary } from '../read/stored-dictionary.js';
import type { Drafter } from './drafts.js';
import { requireKeywordCount, type Task } from './keyword-input.js';
import { type Lease, Leases } from './lease.js';
import { accepted, ConflictError } from './refusals.js';
import { applyDraft, stageGeneration } from './staging.js';
import type { WriteOptions } from './types.js';

/** A commit that has a receipt returns it, so sending one again is how a lost reply is recovered. */
const COMMIT_RETRY_DELAYS_MS = [20, 200];
const RECEIPT_WAIT_MS = 2000;
const FIRST_RETRY_MS = 10;
const LAST_RETRY_MS = 1000;
/** Refusals that prove that nothing was committed, and that another try may get past. */
const PASSING_CODES = ['CONFLICT', 'MAINTENANCE', 'LEASE_EXPIRED'];

/** Checks a write's input under a case policy. It runs before any lease is taken. */
export type Plan = (caseSensitive: boolean, task: Task) => Promise<Drafter>;
export type WriteTask = WriteOptions & Task;

export class Writes {
  readonly leases: Leases;
  readonly #storedDictionary: StoredDictionary;
  readonly #writer: CollectionWriter;
  readonly #turns = new TurnQueue();
  /** A guess at the active version, which saves a round trip when it is right. */
  #lastWritten: { version: string; head: Head | undefined } | undefined;

  constructor(storedDictionary: StoredDictionary, writer: CollectionWriter) {
    this.#storedDictionary = storedDictionary;
    this.#writer = writer;
    this.leases = new Leases(writer, storedDictionary.settings.leaseMs);
  }

  async onVersion(expected: string, plan: Plan, task: WriteTask): Promise<Receipt> {
    const { signal, operationId } = task;
    const head = await this.#storedDictionary.headFor(expected, signal);
    if (dictionaryIdOf(head.version) !== dictionaryIdOf(expected)) {
      throw new AcorError('INVALID_VERSION', `Version ${expected} belongs to another collection`);
    }
    const drafter = await plan(head.caseSensitive, task);
    try {
      const lease = await this.leases.acquire('writer', expected, signal);
      return await this.#write(lease, async () => drafter, operationId ?? randomId(), task);
    } catch (error) {
      // A caller that repeats a write under its first id may be in conflict with its own commit.
      const receipt =
        operationId &&
        error instanceof ConflictError &&
        (await readReceipt(this.#storedDictionary, operationId, signal));
      if (!receipt) throw error;
      return receipt;
    }
  }

  /** Applies the plan to whichever version is active. An unknown outcome is never retried. */
  async onActive(plan: Plan, maxAttempts: number, task: WriteTask): Promise<Receipt> {
    const storedDictionary = this.#storedDictionary;
    const { signal, operationId = randomId() } = task;
    const draftFor = async (version: string): Promise<Drafter> =>
      plan((await storedDictionary.headFor(version, signal)).caseSensitive, task);
    let announced: Promise<unknown> | undefined;
    const onOperationId = (id: string): unknown => (announced ??= Promise.resolve(task.onOperationId?.(id)));

    return this.#turns.take(signal, async () => {
      await draftFor(this.likelyVersion);
      for (let attempt = 1; ; attempt++) {
        try {
          const lease = await this.leases.acquireActive('writer', this.likelyVersion, signal);
          return await this.#write(lease, draftFor, operationId, { ...task, onOperationId });
        } catch (error) {
          const mayPass = error instanceof AcorError && PASSING_CODES.includes(error.code);
          if (!mayPass || attempt === maxAttempts) throw error;
          await pause(backoff(attempt - 1, FIRST_RETRY_MS, LAST_RETRY_MS), signal);
        }
      }
    });
  }

  /** The version last written or last read, whichever came later. */
  get likelyVersion(): string {
    const { lastHead } = this.#storedDictionary;
    const written = this.#lastWritten;
    return (written && written.head === lastHead ? written.version : lastHead?.version) ?? '';
  }

  async #write(
    lease: Lease,
    draftFor: (version: string) => Promise<Drafter>,
    operationId: string,
    task: WriteTask,
  ): Promise<Receipt> {
    const { signal, onProgress } = task;
    try {
      const commit = await this.#prepare(lease, await draftFor(lease.name.version), operationId, task);
      await abortable(async () => task.onOperationId?.(operationId), signal);
      onProgress?.({ phase: 'commit', completed: 0, total: 1 });
      signal.throwIfAborted();
      const receipt = decodeReceipt(accepted(await this.#commit(lease, commit, signal)), operationId);
      this.#lastWritten = { version: receipt.version, head: this.#storedDictionary.lastHead };
      return receipt;
    } catch (error) {
      throw await lease.explain(error, signal);
    } finally {
      await lease.release();
    }
  }

  async #prepare(lease: Lease, drafter: Drafter, operationId: string, task: Task): Promise<Commit> {
    const storedDictionary = this.#storedDictionary;
    const { signal } = task;
    const leased = await storedDictionary.readGeneration(lease.name.version, signal);
    const draft = await drafter(storedDictionary, leased, task);
    let next = leased;
    if (draft.fromScratch || draft.buckets.size > 0) {
      const version = newVersion(dictionaryIdOf(leased.version));
      const staged = applyDraft(draft, version, leased.sequence + 1);
      next = staged.generation;
      if (next.count > leased.count) requireKeywordCount(next.count);
      await stageGeneration(storedDictionary, lease, staged, task);
    }
    const { version, sequence, shards } = next;
    const { added, removed } = draft;
    const receipt = encodeReceipt({ previousVersion: leased.version, version, operationId, added, removed });
    return { lease: lease.name, version, sequence, shardCount: shards.length, operationId, receipt };
  }

  /** From the first send on, only the store's own answer says what happened. Any failure leaves it open. */
  async #commit(lease: Lease, commit: Commit, signal: AbortSignal): Promise<Uint8Array | Refusal> {
    const { operationId } = commit;
    try {
      const send = (): Promise<Uint8Array | Refusal> =>
        abortable(() => this.#writer.commit(commit, { signal }), signal);
      return await withRetries(send, COMMIT_RETRY_DELAYS_MS, signal);
    } catch (cause) {
      // Without its lease, a commit that is still on its way is refused, so what is read next is final.
      await lease.release();
      const [receipt] =
        (await within(RECEIPT_WAIT_MS, this.#writer.readLatest([receiptKey(operationId)], {}))) ?? [];
      if (receipt) return receipt;
      const message = `The outcome of the commit is unknown: call resolveOperation('${operationId}')`;
      throw new AcorError('COMMIT_UNKNOWN', message, { operationId, cause });
    }
  }
}

export async function readReceipt(
  storedDictionary: StoredDictionary,
  operationId: string,
  signal: AbortSignal,
): Promise<Receipt | undefined> {
  const [bytes] = await storedDictionary.readGlobal([receiptKey(operationId)], signal, true);
  return bytes && decodeReceipt(bytes, operationId);
}

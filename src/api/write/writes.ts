// When a dictionary's writes run: on which version, in whose turn, and how often.
import type { CollectionWriter } from '../../adapters/store.js';
import { receiptKey } from '../../format/v3/keys.js';
import type { Generation } from '../../format/v3/manifest.js';
import { decodeReceipt, type Receipt } from '../../format/v3/receipt.js';
import { dictionaryIdOf } from '../../format/version.js';
import { pause } from '../../support/abort.js';
import { AcorError } from '../../support/errors.js';
import { backoff } from '../../support/tasks.js';
import { TurnQueue } from '../../support/turn-queue.js';
import type { Head, StoredDictionary } from '../read/stored-dictionary.js';
import { Write, type WriteTask } from './attempt.js';
import { type Lease, Leases } from './lease.js';
import type { Plan } from './plans.js';
import { ConflictError, foreignVersion, OutOfTurnError } from './refusals.js';
import { TURN_MS, Turn } from './turn.js';
import type { WriteResult } from './types.js';

const FIRST_RETRY_MS = 10;
const LAST_RETRY_MS = 1000;
/** Refusals that prove that nothing was committed, and that another try may get past. */
const PASSING_CODES = ['CONFLICT', 'MAINTENANCE', 'LEASE_EXPIRED'];
/** After this many lost races, a write asks the others to wait for it. */
const RACES_BEFORE_CLAIM = 2;
const LAST_YIELD_MS = 200;

export class Writes {
  readonly leases: Leases;
  readonly #storedDictionary: StoredDictionary;
  readonly #writer: CollectionWriter;
  readonly #served: () => Generation | undefined;
  readonly #turns = new TurnQueue();
  /** A guess at the active version, which saves a round trip when it is right. */
  #lastWritten: { version: string; head: Head | undefined } | undefined;

  /** `served` gives the manifests of the serving version, which a write then need not read. */
  constructor(
    storedDictionary: StoredDictionary,
    writer: CollectionWriter,
    served: () => Generation | undefined,
  ) {
    this.#storedDictionary = storedDictionary;
    this.#writer = writer;
    this.#served = served;
    this.leases = new Leases(writer, storedDictionary.settings.leaseMs);
  }

  async onVersion(expected: string, plan: Plan, task: WriteTask): Promise<WriteResult> {
    const { signal, operationId } = task;
    const head = await this.#storedDictionary.headFor(expected, signal);
    if (dictionaryIdOf(head.version) !== dictionaryIdOf(expected)) throw foreignVersion(expected);
    const write = new Write(this.#storedDictionary, plan, task);
    await write.planFor(expected);
    try {
      return await this.#attempt(write, await this.leases.acquire('writer', expected, signal));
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
  onActive(plan: Plan, maxAttempts: number, task: WriteTask): Promise<WriteResult> {
    const { signal } = task;
    const write = new Write(this.#storedDictionary, plan, task);
    return this.#turns.take(signal, async () => {
      await write.planFor(this.likelyVersion);
      const turn = new Turn(this.#writer);
      try {
        return await this.#keepTrying(write, turn, maxAttempts, signal);
      } finally {
        await turn.release();
      }
    });
  }

  /** The version last written or last read, whichever came later. */
  get likelyVersion(): string {
    const { lastHead } = this.#storedDictionary;
    const written = this.#lastWritten;
    return (written && written.head === lastHead ? written.version : lastHead?.version) ?? '';
  }

  async #attempt(write: Write, lease: Lease): Promise<WriteResult> {
    const receipt = await write.attempt(lease, this.#served());
    this.#lastWritten = { version: receipt.version, head: this.#storedDictionary.lastHead };
    return receipt;
  }

  async #keepTrying(
    write: Write,
    turn: Turn,
    maxAttempts: number,
    signal: AbortSignal,
  ): Promise<WriteResult> {
    for (let attempt = 1, racesLost = 0; ; attempt++) {
      const claims = racesLost >= RACES_BEFORE_CLAIM;
      try {
        return await this.#attempt(write, await this.#leaseInTurn(turn, claims, signal));
      } catch (error) {
        const mayPass = error instanceof AcorError && PASSING_CODES.includes(error.code);
        if (!mayPass || attempt === maxAttempts) throw error;
        const isRaceLost = error instanceof ConflictError;
        if (isRaceLost) racesLost++;
        // A write that began before the claim may still win, so each claim is kept for a second attempt.
        if (claims && isRaceLost && (racesLost - RACES_BEFORE_CLAIM) % 2 === 1) continue;
        await turn.release();
        await pause(backoff(attempt - 1, FIRST_RETRY_MS, LAST_RETRY_MS), signal);
      }
    }
  }

  async #leaseInTurn(turn: Turn, claims: boolean, signal: AbortSignal): Promise<Lease> {
    for (let tries = 0, waitedMs = 0; ; tries++) {
      if (claims) await turn.claim(signal);
      try {
        const turnOwner = waitedMs < TURN_MS ? turn.owner : undefined;
        return await this.leases.acquireActive('writer', this.likelyVersion, signal, { turnOwner });
      } catch (error) {
        if (!(error instanceof OutOfTurnError)) throw error;
        const delayMs = backoff(tries, FIRST_RETRY_MS, LAST_YIELD_MS);
        waitedMs += delayMs;
        await pause(delayMs, signal);
      }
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

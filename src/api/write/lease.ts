import {
  type CollectionWriter,
  isRefusal,
  type LeaseName,
  type LeaseRequest,
  type LeaseTerms,
  type StoredValue,
} from '../../adapters/store.js';
import { randomId } from '../../format/version.js';
import { abortable, backgroundTimer } from '../../support/abort.js';
import { cleanUp } from '../../support/tasks.js';
import { MissingDataError } from '../sources/version-source.js';
import { accepted, ConflictError, leaseExpired } from './refusals.js';

const RENEWALS_PER_TERM = 5;
/** Each try names the version that the refusal before it gave, so only a commit in that instant fails it. */
const MAX_TRIES_AT_ACTIVE = 16;

type Conditions = Omit<LeaseRequest, 'durationMs'>;

/** The leases of one dictionary, so that closing it can give them all back. */
export class Leases {
  readonly #writer: CollectionWriter;
  readonly #durationMs: number;
  readonly #held = new Set<Lease>();

  constructor(writer: CollectionWriter, durationMs: number) {
    this.#writer = writer;
    this.#durationMs = durationMs;
  }

  get size(): number {
    return this.#held.size;
  }

  /** Fails with `CONFLICT` unless `version` is the active one, or may be old. */
  async acquire(
    role: LeaseName['role'],
    version: string,
    signal: AbortSignal,
    conditions: Conditions = {},
  ): Promise<Lease> {
    signal.throwIfAborted();
    // The whole name is chosen before it is sent, so the lease can be released even if no reply comes.
    const lease = new Lease(this.#writer, { role, version, id: randomId() }, this.#durationMs, this.#held);
    try {
      await abortable(() => lease.acquire(conditions), signal);
      return lease;
    } catch (error) {
      await lease.release();
      throw error;
    }
  }

  /** Leases whichever version is active, starting from a guess. */
  async acquireActive(
    role: LeaseName['role'],
    guess: string,
    signal: AbortSignal,
    conditions?: Conditions,
  ): Promise<Lease> {
    for (let tries = 1, version = guess; ; tries++) {
      try {
        return await this.acquire(role, version, signal, conditions);
      } catch (error) {
        if (!(error instanceof ConflictError) || tries === MAX_TRIES_AT_ACTIVE) throw error;
        version = error.activeVersion;
      }
    }
  }

  async releaseAll(): Promise<void> {
    await Promise.all(Array.from(this.#held, (lease) => lease.release()));
  }
}

/** Steps that could create a member run one after another and are never aborted, so the release comes last. */
export class Lease {
  readonly name: LeaseName;
  /** As it was when the lease was granted. */
  ledger: StoredValue;
  readonly #writer: CollectionWriter;
  readonly #durationMs: number;
  readonly #held: Set<Lease>;
  readonly #mirrors = new Set<number>();
  #terms: LeaseTerms | undefined;
  #state: 'live' | 'expired' | 'refused' = 'live';
  #lastStep: Promise<unknown> = Promise.resolve();
  #released: Promise<void> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(writer: CollectionWriter, name: LeaseName, durationMs: number, held: Set<Lease>) {
    this.name = name;
    this.#writer = writer;
    this.#durationMs = durationMs;
    this.#held = held;
  }

  acquire(conditions: Conditions): Promise<void> {
    return this.#step(async () => {
      const result = await this.#writer.acquire(this.name, { ...conditions, durationMs: this.#durationMs });
      if (isRefusal(result)) this.#state = 'refused';
      const grant = accepted(result);
      this.#terms = grant;
      this.ledger = grant.ledger;
      if (!this.#released) this.#held.add(this);
      this.#renewLater();
    });
  }

  /** Fails with `LEASE_EXPIRED`, now and ever after, once the store has said so. */
  renew(): Promise<void> {
    return this.#step(async () => {
      const result = await this.#writer.renew(this.name, this.#durationMs);
      if (isRefusal(result)) {
        this.#state = 'expired';
        this.#held.delete(this);
      }
      this.#terms = accepted(result);
      await this.#mirror([...this.#mirrors]);
    });
  }

  /** Data that is missing from the leased version is damage only if the store still has the lease. */
  async explain(error: unknown, signal: AbortSignal): Promise<unknown> {
    if (!(error instanceof MissingDataError)) return error;
    return abortable(() => this.renew(), signal).then(
      () => error,
      (cause) => cause,
    );
  }

  mirrorTo(shards: readonly number[]): Promise<void> {
    return this.#step(() => this.#mirror(shards));
  }

  /** Never fails. */
  release(): Promise<void> {
    clearTimeout(this.#timer);
    this.#released ??= cleanUp(this.#lastStep, async () => {
      if (this.#state !== 'refused') await this.#writer.release(this.name, [...this.#mirrors]);
    }).then(() => void this.#held.delete(this));
    return this.#released;
  }

  async #mirror(shards: readonly number[]): Promise<void> {
    if (shards.length === 0) return;
    for (const shard of shards) this.#mirrors.add(shard);
    accepted(await this.#writer.mirror(this.name, this.#terms as LeaseTerms, shards));
  }

  #step(work: () => Promise<void>): Promise<void> {
    const step = this.#lastStep.then(() => {
      if (this.#released || this.#state !== 'live') throw leaseExpired();
      return work();
    });
    this.#lastStep = step.catch(() => {});
    return step;
  }

  /** A renewal that cannot reach the store leaves four more chances before the lease expires. */
  #renewLater(): void {
    if (this.#released || this.#state !== 'live') return;
    const again = (): void => this.#renewLater();
    this.#timer = backgroundTimer(
      () => this.renew().then(again, again),
      this.#durationMs / RENEWALS_PER_TERM,
    );
  }
}

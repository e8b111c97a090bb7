import type { LegacySession } from '../../adapters/legacy/session.js';
import type { CallOptions, Subscription } from '../../adapters/redis/transport.js';
import { backgroundTimer } from '../../support/abort.js';
import type { HeldKeywords } from './held-keywords.js';

export interface InvalidationOptions {
  /** Undefined where the caller left it to the default. */
  pollIntervalMs: number | undefined;
  onError: ((error: Error) => unknown) | undefined;
}

/** An announcement can be lost, and Go sends none for a migration or a rollback. */
const DEFAULT_POLL_MS = 30_000;
/** An announcement can outrun the replica that answers the read it causes, so one more read follows it. */
const RECHECK_AFTER_MS = 2_000;
/** In a Worker, timers and the subscription die without a word when their request ends. A heartbeat shows it. */
const HEARTBEAT_MS = 1_000;
const PRESUMED_DEAD_AFTER_MS = 5_000;

/** Keeps cached keywords honest, through Go's channel and a poll. */
export class Invalidation {
  readonly #held: HeldKeywords;
  readonly #options: InvalidationOptions;
  #subscription: Subscription | undefined;
  #isStopped = false;
  #isRefused = false;
  #lastBeatAt = 0;
  #beatTimer: ReturnType<typeof setTimeout> | undefined;
  #pollTimer: ReturnType<typeof setTimeout> | undefined;
  #recheckTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(held: HeldKeywords, options: InvalidationOptions) {
    this.#held = held;
    this.#options = options;
  }

  /** False where the cache is dead, or may not subscribe and the caller has not chosen to rely on polls. */
  get hearsOfChanges(): boolean {
    if (Date.now() - this.#lastBeatAt > PRESUMED_DEAD_AFTER_MS) return false;
    return !this.#isRefused || Boolean(this.#options.pollIntervalMs);
  }

  async start({ transport, keys }: LegacySession, options: CallOptions): Promise<void> {
    this.#subscription = await transport.subscribe(
      keys.channel,
      {
        onMessage: () => this.#onChange(),
        onResume: () => {
          this.#isRefused = false;
          this.#onChange();
        },
        onInterrupt: (error) => {
          this.#isRefused ||= error.outcome === 'refused';
          void this.#report(error);
        },
      },
      options,
    );
    this.#schedulePoll();
    this.#beat();
  }

  stop(): void {
    this.#isStopped = true;
    this.#subscription?.close();
    for (const timer of [this.#beatTimer, this.#pollTimer, this.#recheckTimer]) clearTimeout(timer);
  }

  #beat(): void {
    this.#lastBeatAt = Date.now();
    this.#beatTimer = backgroundTimer(() => this.#beat(), HEARTBEAT_MS);
  }

  #onChange(): void {
    this.#held.invalidate();
    clearTimeout(this.#recheckTimer);
    this.#recheckTimer = backgroundTimer(() => this.#check(), RECHECK_AFTER_MS);
  }

  #schedulePoll(): void {
    const { pollIntervalMs = DEFAULT_POLL_MS } = this.#options;
    if (pollIntervalMs === 0 || this.#isStopped) return;
    this.#pollTimer = backgroundTimer(() => this.#check().then(() => this.#schedulePoll()), pollIntervalMs);
  }

  #check(): Promise<void> {
    return this.#held.check().catch((error) => this.#report(error));
  }

  async #report(error: Error): Promise<void> {
    if (this.#isStopped) return;
    try {
      await this.#options.onError?.(error);
    } catch {
      // Nothing awaits this callback, so its failure could only end the polling or the process.
    }
  }
}

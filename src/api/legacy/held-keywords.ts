import { readKeywords, readVersion, type StoredKeywords } from '../../adapters/legacy/reads.js';
import type { LegacySession } from '../../adapters/legacy/session.js';
import type { CallOptions } from '../../adapters/redis/transport.js';
import { createMatcher, type Matcher } from '../../runtime/matcher/matcher.js';
import type { Preset } from '../../runtime/types.js';
import { abortable } from '../../support/abort.js';
import { AcorError } from '../../support/errors.js';
import type { Lifetime } from '../../support/lifetime.js';
import { TurnQueue } from '../../support/turn-queue.js';

export interface HeldKeywordsOptions {
  caseSensitive: boolean;
  preset: Preset | undefined;
  lifetime: Lifetime;
  /** Throws, unless a missing collection is to read as an empty one. */
  onMissing(): void;
}

/**
 * The last keywords read, and their matcher. Time is a counter: each doubt advances it, and a read answers
 * every caller whose doubt came no later than the read began. So does its failure.
 */
export class HeldKeywords {
  readonly #session: LegacySession;
  readonly #options: HeldKeywordsOptions;
  readonly #reads = new TurnQueue();
  readonly #builds = new TurnQueue();
  readonly #matchers = new WeakMap<readonly string[], Matcher>();
  #held: StoredKeywords = { keywords: [] };
  #written: StoredKeywords | undefined;
  #failure: { at: number; error: unknown } | undefined;
  #now = 1;
  #doubtedAt = 1;
  #confirmedAt = 0;

  constructor(session: LegacySession, options: HeldKeywordsOptions) {
    this.#session = session;
    this.#options = options;
  }

  /** The next caller asks Redis first. */
  invalidate(): void {
    this.#doubtedAt = ++this.#now;
  }

  /** Offers what this client has just written. If it is still current, it need not be downloaded. */
  remember(written: StoredKeywords): void {
    this.#written = written;
  }

  /** Asks Redis now, while other callers go on being served. */
  check(): Promise<void> {
    return this.#confirmSince(++this.#now, undefined);
  }

  async keywords({ signal }: CallOptions): Promise<readonly string[]> {
    signal?.throwIfAborted();
    if (this.#confirmedAt < this.#doubtedAt) await this.#confirmSince(this.#doubtedAt, signal);
    return this.#held.keywords;
  }

  async matcher(options: CallOptions): Promise<Matcher> {
    const keywords = await this.keywords(options);
    const build = async (signal: AbortSignal) =>
      this.#matchers.get(keywords) ?? this.#build(keywords, signal);
    return this.#matchers.get(keywords) ?? this.#share(this.#builds, options.signal, build);
  }

  /**
   * A caller's signal ends its wait, but not work that has begun: otherwise callers with a short timeout would
   * start a long load again and again.
   */
  #share<Result>(
    turns: TurnQueue,
    signal: AbortSignal | undefined,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const { lifetime } = this.#options;
    return lifetime.run(signal, (waiting) =>
      abortable(() => turns.take(waiting, () => lifetime.run(undefined, work)), waiting),
    );
  }

  #confirmSince(doubtedAt: number, callerSignal: AbortSignal | undefined): Promise<void> {
    const askedAt = ++this.#now;
    return this.#share(this.#reads, callerSignal, async (signal) => {
      if (this.#confirmedAt >= doubtedAt) return;
      if (this.#failure && this.#failure.at >= askedAt) throw this.#failure.error;
      const startedAt = this.#now;
      const current = await this.#read({ signal }).catch((error) => {
        this.#failure = { at: startedAt, error };
        throw error;
      });
      // A read that stalled may end after a later one.
      if (startedAt <= this.#confirmedAt) return;
      this.#held = current;
      this.#confirmedAt = startedAt;
    });
  }

  async #read(options: CallOptions): Promise<StoredKeywords> {
    const held = this.#written ?? this.#held;
    this.#written = undefined;
    const isCurrent =
      held.version !== undefined && held.version === (await readVersion(this.#session, options));
    if (isCurrent) return held;
    const stored = await readKeywords(this.#session, options);
    if (!stored) this.#options.onMissing();
    const keywords = stored?.keywords ?? [];
    // V1 has no version to go by. Keeping the same array keeps its matcher.
    return {
      version: stored?.version,
      keywords: areSame(keywords, held.keywords) ? held.keywords : keywords,
    };
  }

  async #build(keywords: readonly string[], signal: AbortSignal): Promise<Matcher> {
    const { caseSensitive, preset } = this.#options;
    try {
      const matcher = await createMatcher(keywords, { caseSensitive, preset, signal });
      this.#matchers.set(keywords, matcher);
      return matcher;
    } catch (cause) {
      if (!(cause instanceof AcorError && cause.code === 'INVALID_KEYWORD')) throw cause;
      throw new AcorError('CORRUPT', `In ${this.#session.describe()}, the ${cause.message}`, { cause });
    }
  }
}

function areSame(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((keyword, index) => keyword === b[index]);
}

import { readKeywords, readVersion, type StoredKeywords } from '../../adapters/legacy/reads.js';
import type { LegacySession } from '../../adapters/legacy/session.js';
import type { CallOptions } from '../../adapters/transport.js';
import { AcorError } from '../../format/errors.js';
import { createMatcher, type Matcher } from '../../runtime/matcher.js';
import type { Preset } from '../../runtime/types.js';
import { Turns } from './turns.js';

export interface HeldKeywordsOptions {
  caseSensitive: boolean;
  preset: Preset | undefined;
  /** Throws, unless a missing collection is to read as an empty one. */
  onMissing(): void;
}

/**
 * The last keywords read, and their matcher. Time is a counter: each doubt advances it, and what is held is
 * good for a caller if Redis confirmed it in a read that began no earlier than the caller's doubt.
 */
export class HeldKeywords {
  readonly #session: LegacySession;
  readonly #options: HeldKeywordsOptions;
  readonly #reads = new Turns();
  #held: StoredKeywords = { keywords: [] };
  #written: StoredKeywords | undefined;
  readonly #matchers = new WeakMap<readonly string[], Matcher>();
  readonly #builds = new Turns();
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
  check(options: CallOptions): Promise<void> {
    return this.#confirmSince(++this.#now, options);
  }

  async keywords(options: CallOptions): Promise<readonly string[]> {
    options.signal?.throwIfAborted();
    if (this.#confirmedAt < this.#doubtedAt) await this.#confirmSince(this.#doubtedAt, options);
    return this.#held.keywords;
  }

  async matcher({ signal }: CallOptions): Promise<Matcher> {
    const keywords = await this.keywords({ signal });
    const build = async () => this.#matchers.get(keywords) ?? this.#build(keywords, signal);
    return this.#matchers.get(keywords) ?? this.#builds.take(build, signal);
  }

  #confirmSince(time: number, options: CallOptions): Promise<void> {
    return this.#reads.take(async () => {
      if (this.#confirmedAt >= time) return;
      const startedAt = this.#now;
      const current = await this.#read(options);
      if (startedAt <= this.#confirmedAt) return;
      this.#held = current;
      this.#confirmedAt = startedAt;
    }, options.signal);
  }

  async #read(options: CallOptions): Promise<StoredKeywords> {
    const held = this.#written ?? this.#held;
    this.#written = undefined;
    if (held.version !== undefined && held.version === (await readVersion(this.#session, options)))
      return held;
    const stored = await readKeywords(this.#session, options);
    if (!stored) this.#options.onMissing();
    const keywords = stored?.keywords ?? [];
    // V1 has no version to go by. Keeping the same array keeps its matcher.
    const isSame =
      keywords.length === held.keywords.length && keywords.every((k, i) => k === held.keywords[i]);
    return { version: stored?.version, keywords: isSame ? held.keywords : keywords };
  }

  async #build(keywords: readonly string[], signal: AbortSignal | undefined): Promise<Matcher> {
    const { caseSensitive, preset } = this.#options;
    try {
      const matcher = await createMatcher(keywords, { caseSensitive, preset, signal });
      this.#matchers.set(keywords, matcher);
      return matcher;
    } catch (error) {
      if (!(error instanceof AcorError && error.code === 'INVALID_KEYWORD')) throw error;
      throw new AcorError('CORRUPT', `In ${this.#session.describe()}, the ${error.message}`, {
        cause: error,
      });
    }
  }
}

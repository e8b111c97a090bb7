// A snapshot of a source that has no buckets to page through: it holds the version's matcher instead.
import { sortUnique } from '../../format/v3/bucket.js';
import { decodeCursor, encodeCursor, invalidCursor } from '../../format/v3/cursor.js';
import { AcorError } from '../../support/errors.js';
import type { Lifetime } from '../../support/lifetime.js';
import { requireTypes } from '../../support/options.js';
import type { LoadedVersion } from '../sources/version-source.js';
import type { ProgressOptions } from '../types.js';
import { KeywordInput } from '../write/keyword-input.js';
import { Snapshot } from './listing.js';
import { readListOptions } from './options.js';
import type { Diff, KeywordPage, ListOptions } from './types.js';

export class HeldListing extends Snapshot {
  readonly #lifetime: Lifetime;
  readonly #caseSensitive: boolean;
  /** Sorted. Undefined once closed. */
  #keywords: string[] | undefined;

  constructor({ version, matcher }: LoadedVersion, lifetime: Lifetime) {
    super(version, matcher.size, 0);
    this.#lifetime = lifetime;
    this.#caseSensitive = matcher.caseSensitive;
    this.#keywords = sortUnique([...matcher.keywords()]);
  }

  async list(options: ListOptions = {}): Promise<KeywordPage> {
    const { cursor, limit, signal } = readListOptions(options);
    const { bucket, offset } = decodeCursor(cursor, this.version);
    if (bucket > 0 || offset > this.count) throw invalidCursor();
    const end = offset + limit;
    return this.#read(signal, async (keywords) => ({
      keywords: keywords.slice(offset, end),
      nextCursor: end < this.count ? encodeCursor(this.version, { bucket, offset: end }) : '',
    }));
  }

  async diff(target: Iterable<string>, { signal, onProgress }: ProgressOptions = {}): Promise<Diff> {
    requireTypes('function', { onProgress });
    const input = new KeywordInput(target);
    return this.#read(signal, async (keywords, signal) => {
      const buckets = await input.toBuckets(this.#caseSensitive, { signal, onProgress });
      const unseen = new Set([...buckets.values()].flat());
      const removed: string[] = [];
      const retained: string[] = [];
      for (const keyword of keywords) (unseen.delete(keyword) ? retained : removed).push(keyword);
      return { version: this.version, added: sortUnique([...unseen]), removed, retained };
    });
  }

  async close(): Promise<void> {
    this.#keywords = undefined;
  }

  #read<Result>(
    signal: AbortSignal | undefined,
    work: (keywords: string[], signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    return this.#lifetime.run(signal, async (signal) => {
      if (!this.#keywords) throw new AcorError('CLOSED', 'The snapshot is closed');
      return work(this.#keywords, signal);
    });
  }
}

// A snapshot of a source that has no buckets to page through: it holds the version's matcher instead.
import { type Details, POLICY_KEY } from '../../format/details.js';
import { bucketOf, sortUnique } from '../../format/v3/bucket.js';
import { changesOfContent, toContent } from '../../format/v3/content.js';
import { decodeCursor, encodeCursor, invalidCursor } from '../../format/v3/cursor.js';
import { detailsIn, recordsOf } from '../../runtime/matcher/changes.js';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import { AcorError } from '../../support/errors.js';
import type { Lifetime } from '../../support/lifetime.js';
import { groupBy } from '../../support/tasks.js';
import type { LoadedVersion } from '../sources/version-source.js';
import type { ProgressOptions } from '../types.js';
import { replacedContent } from '../write/draft/edits.js';
import type { BucketedInput } from '../write/draft/keyword-input.js';
import { toPolicy } from './changes.js';
import type { Task } from './contents.js';
import { Snapshot } from './listing.js';
import type { readListOptions } from './options.js';

export class HeldListing<Data> extends Snapshot<Data> {
  readonly #lifetime: Lifetime;
  /** Undefined once closed. The keys are those of keywords and patterns, sorted. */
  #held: { matcher: Matcher; keys: string[] } | undefined;

  constructor({ version, matcher }: LoadedVersion, lifetime: Lifetime) {
    const { size: count, caseSensitive } = matcher;
    super({ version, count, shardCount: 0, caseSensitive, policy: toPolicy(detailsIn(matcher, POLICY_KEY)) });
    this.#lifetime = lifetime;
    const keys = Array.from(recordsOf(matcher), ([key]) => key).filter((key) => key !== POLICY_KEY);
    this.#held = { matcher, keys: sortUnique(keys) };
  }

  async close(): Promise<void> {
    this.#held = undefined;
  }

  protected readPage({ cursor, limit, signal }: ReturnType<typeof readListOptions>, withDetails: boolean) {
    const { bucket, offset } = decodeCursor(cursor, this.version);
    if (bucket > 0 || offset > this.count) throw invalidCursor();
    const end = offset + limit;
    return this.read({ signal }, async () => {
      const keys = this.#open.keys.slice(offset, end);
      return {
        keys,
        details: withDetails ? keys.map((key) => this.#detailsOf(key)) : [],
        nextCursor: end < this.count ? encodeCursor(this.version, { bucket, offset: end }) : '',
      };
    });
  }

  protected async *compareWithList(target: BucketedInput, options: ProgressOptions) {
    yield await this.read(options, async () => {
      const held = groupBy(this.#open.keys.concat(this.policy ? POLICY_KEY : []), bucketOf);
      return [...new Set([...held.keys(), ...target.buckets.keys()])].flatMap((bucket) => {
        const old = toContent(new Map(held.get(bucket)?.map((key) => [key, this.#detailsOf(key)])));
        return changesOfContent(old, replacedContent(old, target, bucket));
      });
    });
  }

  protected read<Result>(
    { signal, onProgress }: ProgressOptions,
    work: (task: Task) => Promise<Result>,
  ): Promise<Result> {
    return this.#lifetime.run(signal, (signal) => work({ signal, onProgress }));
  }

  get #open(): { matcher: Matcher; keys: string[] } {
    if (!this.#held) throw new AcorError('CLOSED', 'The snapshot is closed');
    return this.#held;
  }

  #detailsOf(key: string): Details {
    return detailsIn(this.#open.matcher, key) as Details;
  }
}

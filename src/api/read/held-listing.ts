// A snapshot of a source that has no buckets to page through: it holds the version's matcher instead.
import type { Details } from '../../format/details.js';
import { bucketOf, sortUnique } from '../../format/v3/bucket.js';
import { changesOfContent, toContent } from '../../format/v3/content.js';
import { decodeCursor, encodeCursor, invalidCursor } from '../../format/v3/cursor.js';
import { detailsIn } from '../../runtime/matcher/changes.js';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import { AcorError } from '../../support/errors.js';
import type { Lifetime } from '../../support/lifetime.js';
import { groupBy } from '../../support/tasks.js';
import type { LoadedVersion } from '../sources/version-source.js';
import type { ProgressOptions } from '../types.js';
import { replacedContent } from '../write/draft/edits.js';
import type { BucketedInput } from '../write/draft/keyword-input.js';
import type { Task } from './contents.js';
import { Snapshot } from './listing.js';
import type { readListOptions } from './options.js';

export class HeldListing<Data> extends Snapshot<Data> {
  readonly #lifetime: Lifetime;
  /** Undefined once closed. The keywords are sorted. */
  #held: { matcher: Matcher; keywords: string[] } | undefined;

  constructor({ version, matcher }: LoadedVersion, lifetime: Lifetime) {
    super(version, matcher.size, 0, matcher.caseSensitive);
    this.#lifetime = lifetime;
    this.#held = { matcher, keywords: sortUnique([...matcher.keywords()]) };
  }

  async close(): Promise<void> {
    this.#held = undefined;
  }

  protected readPage({ cursor, limit, signal }: ReturnType<typeof readListOptions>, withDetails: boolean) {
    const { bucket, offset } = decodeCursor(cursor, this.version);
    if (bucket > 0 || offset > this.count) throw invalidCursor();
    const end = offset + limit;
    return this.read({ signal }, async () => {
      const keywords = this.#open.keywords.slice(offset, end);
      return {
        keywords,
        details: withDetails ? keywords.map((keyword) => this.#detailsOf(keyword)) : [],
        nextCursor: end < this.count ? encodeCursor(this.version, { bucket, offset: end }) : '',
      };
    });
  }

  protected async *compareWithList(target: BucketedInput, options: ProgressOptions) {
    yield await this.read(options, async () => {
      const held = groupBy(this.#open.keywords, bucketOf);
      return [...new Set([...held.keys(), ...target.keys()])].flatMap((bucket) => {
        const old = toContent(
          new Map(held.get(bucket)?.map((keyword) => [keyword, this.#detailsOf(keyword)])),
        );
        return changesOfContent(old, replacedContent(old, target.get(bucket)));
      });
    });
  }

  protected read<Result>(
    { signal, onProgress }: ProgressOptions,
    work: (task: Task) => Promise<Result>,
  ): Promise<Result> {
    return this.#lifetime.run(signal, (signal) => work({ signal, onProgress }));
  }

  get #open(): { matcher: Matcher; keywords: string[] } {
    if (!this.#held) throw new AcorError('CLOSED', 'The snapshot is closed');
    return this.#held;
  }

  #detailsOf(keyword: string): Details {
    return detailsIn(this.#open.matcher, keyword) as Details;
  }
}

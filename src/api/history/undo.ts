// The edit that takes back one commit, and leaves later ones alone.
import { POLICY_KEY } from '../../format/details.js';
import { revert } from '../../format/revert.js';
import { bucketOf } from '../../format/v3/bucket.js';
import { changesOfContent, type KeywordChange, recordsIn, toContent } from '../../format/v3/content.js';
import { changedBuckets } from '../../format/v3/generation.js';
import { wholeChanges } from '../../format/v3/log.js';
import { dictionaryIdOf } from '../../format/version.js';
import { AcorError } from '../../support/errors.js';
import { groupBy } from '../../support/tasks.js';
import { MAX_LISTED_CHANGES, toChange } from '../read/changes.js';
import { compareVersions, readContents, type StoredVersion } from '../read/contents.js';
import { readOldVersion } from '../read/inherited-details.js';
import type { Preview } from '../read/types.js';
import type { Edit } from '../write/draft/edits.js';
import { foreignVersion, versionGone } from '../write/refusals.js';
import { CommitLog } from './commit-log.js';

export interface Reverting extends Edit {
  /** Of the commit that it takes back. */
  readonly sequence: number;
  /** What it has left as it is, in the buckets as they were last compared. */
  remarks(): Pick<Preview, 'skipped' | 'warnings'>;
}

export async function reverting(
  active: StoredVersion,
  version: string,
  signal: AbortSignal,
): Promise<Reverting> {
  if (dictionaryIdOf(version) !== dictionaryIdOf(active.generation.version)) throw foreignVersion(version);
  const [sequence] = await active.storedDictionary.readSequences([version], signal);
  if (sequence === undefined) throw versionGone(version);
  const done = await readChanges(active, version, sequence, signal);
  const skipped = new Map<string, { change: KeywordChange; parts: readonly string[] }>();
  return {
    sequence,
    buckets: [...done.keys()],
    async *compare(base, buckets, task) {
      for await (const [bucket, old] of readContents(base, buckets, task)) {
        const records = recordsIn(old);
        for (const change of done.get(bucket) ?? []) {
          const { keyword } = change;
          const now = records.get(keyword);
          const { details, skipped: parts } = revert(change, now);
          if (details === undefined) records.delete(keyword);
          else records.set(keyword, details);
          if (parts.length > 0)
            skipped.set(keyword, { change: { keyword, before: change.after, after: now }, parts });
          else skipped.delete(keyword);
        }
        const content = toContent(records, old);
        yield { bucket, content, changes: changesOfContent(old, content) };
      }
    },
    remarks() {
      const entries = [...skipped.values()]
        .map(({ change }) => change)
        .filter(({ keyword }) => keyword !== POLICY_KEY);
      const ofPolicy = skipped.get(POLICY_KEY)?.parts.join(', ');
      const left = [
        ...(entries.length > 0 ? [entries.length === 1 ? '1 entry' : `${entries.length} entries`] : []),
        ...(ofPolicy ? [`in the policy, ${ofPolicy}`] : []),
      ];
      return {
        skipped: entries.slice(0, MAX_LISTED_CHANGES).map(toChange),
        warnings: left.map((what) => `Changed again later, and so not undone: ${what}`),
      };
    },
  };
}

/** By bucket. The log has the whole of a small commit; a larger one needs its version and the one before. */
async function readChanges(
  active: StoredVersion,
  version: string,
  sequence: number,
  signal: AbortSignal,
): Promise<Map<number, readonly KeywordChange[]>> {
  const log = new CommitLog(active.storedDictionary, active.generation, signal);
  const [record] = await log.read(sequence, sequence);
  const previousVersion = record?.previousVersion;
  const logged = previousVersion && record.summary && wholeChanges(record.summary);
  if (logged) return groupBy(logged, ({ keyword }) => bucketOf(keyword));
  if (!previousVersion || !(await log.isStored(previousVersion)) || !(await log.isStored(version))) {
    throw new AcorError(
      'NOT_FOUND',
      `Version ${version} cannot be undone: it, or the version before it, is not stored`,
    );
  }
  const after = await readOldVersion(active, version, signal);
  const before = await readOldVersion(after, previousVersion, signal);
  const done = new Map<number, readonly KeywordChange[]>();
  const buckets = changedBuckets(before.generation, after.generation);
  for await (const { bucket, changes } of compareVersions(before, after, buckets, { signal }))
    done.set(bucket, changes);
  return done;
}

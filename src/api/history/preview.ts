// What a rollback or an undo would do, worked out by the edit that would do it. Nothing is written or leased.
import { POLICY_KEY } from '../../format/details.js';
import { kindOf } from '../../format/v3/content.js';
import { allBuckets } from '../../format/v3/generation.js';
import { requireVersion } from '../../format/version.js';
import type { Lifetime } from '../../support/lifetime.js';
import { requireKnownOptions } from '../../support/options.js';
import { MAX_LISTED_CHANGES, toChange, toPolicyChange } from '../read/changes.js';
import type { StoredVersion } from '../read/contents.js';
import { readOldVersion, withCorrectedDetails } from '../read/inherited-details.js';
import type { StoredDictionary } from '../read/stored-dictionary.js';
import type { Change, Commit, PolicyChange, Preview } from '../read/types.js';
import { MissingDataError } from '../sources/version-source.js';
import type { AbortOptions } from '../types.js';
import { type Edit, restoring } from '../write/draft/edits.js';
import { versionGone } from '../write/refusals.js';
import { readHistory } from './history.js';
import { reverting } from './undo.js';

export async function readPreview<Data>(
  storedDictionary: StoredDictionary,
  lifetime: Lifetime,
  kind: 'rollback' | 'undo',
  version: string,
  options: AbortOptions,
): Promise<Preview<Data>> {
  requireVersion(version, 'version');
  requireKnownOptions(options, { signal: true });
  return lifetime.run(options.signal, async (signal) => {
    const readCommits = async (newest: number, oldest: number): Promise<Commit[]> => {
      const commits: Commit[] = [];
      if (newest < oldest) return commits;
      const wanted = { before: newest + 1, limit: newest + 1 - oldest, signal };
      for await (const commit of readHistory(storedDictionary, lifetime, wanted)) {
        if (commit.sequence >= oldest) commits.push(commit);
      }
      return commits;
    };
    const preview = async (active: StoredVersion): Promise<Preview> => {
      if (kind === 'undo') {
        const edit = await reverting(active, version, signal);
        const effect = await effectOf(edit, active, signal);
        return { ...effect, commits: await readCommits(edit.sequence, edit.sequence), ...edit.remarks() };
      }
      const old = await readOldVersion(active, version, signal);
      const effect = await effectOf(restoring(old), active, signal);
      const commits = await readCommits(active.generation.sequence, old.generation.sequence + 1);
      return { ...effect, commits, skipped: [], warnings: [] };
    };
    try {
      return (await preview(await readActive(storedDictionary, signal))) as Preview<Data>;
    } catch (error) {
      const isPruned =
        error instanceof MissingDataError && !(await storedDictionary.findGeneration(version, signal, true));
      throw isPruned ? versionGone(version) : error;
    }
  });
}

async function readActive(storedDictionary: StoredDictionary, signal: AbortSignal): Promise<StoredVersion> {
  const { version } = await storedDictionary.readHead(signal, true);
  const generation = await storedDictionary.readGeneration(version, signal);
  const corrected = await withCorrectedDetails({ storedDictionary, generation }, signal);
  return { storedDictionary, generation: await storedDictionary.complete(corrected, signal) };
}

async function effectOf(
  edit: Edit,
  active: StoredVersion,
  signal: AbortSignal,
): Promise<Omit<Preview, 'commits' | 'skipped' | 'warnings'>> {
  const counts = { added: 0, removed: 0, changed: 0 };
  const changes: Change[] = [];
  let policy: PolicyChange | undefined;
  for await (const bucket of edit.compare(active, edit.buckets ?? allBuckets(), { signal })) {
    for (const change of bucket.changes) {
      if (change.keyword === POLICY_KEY) {
        policy = toPolicyChange(change);
        continue;
      }
      counts[kindOf(change)]++;
      if (changes.length < MAX_LISTED_CHANGES) changes.push(toChange(change));
    }
  }
  return { version: active.generation.version, ...counts, changes, ...(policy && { policy }) };
}

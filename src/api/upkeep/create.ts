import type { CollectionWriter } from '../../adapters/store.js';
import { trimWhiteSpace } from '../../format/keyword.js';
import { NO_ROOT, unreadIndex } from '../../format/v3/details-index.js';
import { mergeSummaries } from '../../format/v3/log.js';
import { encodeGeneration } from '../../format/v3/manifest.js';
import { newVersion, randomId } from '../../format/version.js';
import { abortable } from '../../support/abort.js';
import type { StoredDictionary } from '../read/stored-dictionary.js';
import { toRecords } from '../write/attempt.js';
import { withBlankShards } from '../write/draft/drafts.js';
import { FULL_HEADROOM } from '../write/draft/engine-limits.js';
import { Staging } from '../write/staging.js';

/** Safe to race: the store keeps the first, and a prune collects the others' shard manifests. */
export async function createDictionary(
  storedDictionary: StoredDictionary,
  signal: AbortSignal,
): Promise<void> {
  const { name, shardCount, caseSensitive = false } = storedDictionary.settings;
  if (trimWhiteSpace(name) === '') {
    throw new TypeError('name must not be blank: Go ACOR could not open the dictionary');
  }
  const first = { version: newVersion(randomId()), sequence: 1 };
  const base = withBlankShards({ ...first, details: unreadIndex(NO_ROOT), namesDetails: false }, shardCount);
  const staging = new Staging(storedDictionary);
  const { generation, objects } = await staging.apply({ base, fromScratch: true, buckets: new Map() });
  await staging.send(undefined, objects, { signal });
  const ledger = { ...first, count: 0, headroom: FULL_HEADROOM, roots: [] };
  const created = {
    ...{ version: first.version, caseSensitive, shardCount, manifest: encodeGeneration(generation) },
    ...toRecords({ ...first, summary: mergeSummaries([]) }, [], ledger),
  };
  await abortable(() => (storedDictionary.writer as CollectionWriter).create(created, { signal }), signal);
}

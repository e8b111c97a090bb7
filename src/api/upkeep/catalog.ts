// Listing the dictionaries of a store, and deleting one.
import type { CollectionWriter, NamedDictionary, ReadableStore, Store } from '../../adapters/store.js';
import { compareKeywords } from '../../format/keyword.js';
import { objectKey } from '../../format/v3/keys.js';
import { decodeLedger } from '../../format/v3/ledger.js';
import { decodeGeneration } from '../../format/v3/manifest.js';
import { abortable, withLinkedController } from '../../support/abort.js';
import {
  MAX_TIMER_MS,
  type OptionNames,
  requireIntegers,
  requireKnownOptions,
} from '../../support/options.js';
import { mapInOrder } from '../../support/tasks.js';
import { readValues } from '../read/stored-values.js';
import { requireName } from '../settings.js';
import type { AbortOptions } from '../types.js';
import { accepted } from '../write/refusals.js';
import { DEFAULT_MAX_WAIT_MS, Sweeper, withLock } from './sweeper.js';

const CONCURRENCY = 4;
const NOTHING: ReadonlySet<string> = new Set();

export interface ListedDictionary {
  readonly name: string;
  /** The active one. */
  readonly version: string;
  /** The number of keywords and patterns. Absent where the active version is damaged. */
  readonly size: number | undefined;
}

export interface DeleteOptions extends AbortOptions {
  store: Store;
  name: string;
  /** How long to wait for running writes to end. Default 5,000. */
  maxWaitMs?: number;
}

const DELETE_OPTIONS: OptionNames<DeleteOptions> = { store: true, name: true, maxWaitMs: true, signal: true };

/**
 * The dictionaries of a store, by name. Keys hold only the hash of a name, so one that Go ACOR created is listed
 * once this library has written to it, or opened it with `create`.
 */
export async function listDictionaries(
  store: Store | ReadableStore,
  options: AbortOptions = {},
): Promise<ListedDictionary[]> {
  if (typeof store?.list !== 'function') {
    throw new TypeError('listDictionaries takes a store that records names, such as ioredisStore(client)');
  }
  requireKnownOptions(options, { signal: true });
  return withLinkedController(options.signal, async ({ signal }) => {
    const named = await abortable(() => (store as Required<ReadableStore>).list({ signal }), signal);
    named.sort((a, b) => compareKeywords(a.name, b.name));
    const listed: ListedDictionary[] = [];
    for await (const one of mapInOrder(named, CONCURRENCY, signal, (one, signal) =>
      describe(store, one, signal),
    )) {
      listed.push(one);
    }
    return listed;
  });
}

/** The ledger has the size, unless another client made the last commit. */
async function describe(
  store: ReadableStore,
  { name, version, ledger: bytes }: NamedDictionary,
  signal: AbortSignal,
): Promise<ListedDictionary> {
  const ledger = decodeLedger(bytes, version);
  const unlisted = ledger?.unlisted ?? 0;
  if (ledger?.version === version) return { name, version, size: ledger.count + unlisted };
  const address = { shard: undefined, key: objectKey('generation', version) };
  const [manifest] = await readValues(store.reader(name), [address], signal);
  try {
    return { name, version, size: manifest && decodeGeneration(manifest, version).count + unlisted };
  } catch {
    // One damaged dictionary must not hide the others.
    return { name, version, size: undefined };
  }
}

/**
 * Deletes a dictionary with all its versions and its history, and resolves to whether there was one. Its first step
 * stops every write. If it is cut short, call it again.
 */
export async function deleteDictionary(options: DeleteOptions): Promise<boolean> {
  requireKnownOptions(options, DELETE_OPTIONS);
  const { store, name, maxWaitMs = DEFAULT_MAX_WAIT_MS } = options;
  if (typeof store?.writer !== 'function') throw new TypeError('store must be a store that can be written');
  requireName(name, 'name');
  requireIntegers({ maxWaitMs }, 0, MAX_TIMER_MS);
  const writer = store.writer(name);
  return withLinkedController(options.signal, async ({ signal }) => {
    const head = await abortable(() => store.reader(name).readHead({ signal }), signal);
    // It runs without a head too, for the keys that a dictionary leaves when it loses `meta`.
    return withLock(writer, 'beginDelete', { maxWaitMs, signal }, async ({ token, activeVersion }) => {
      await deleteEverything(writer, token, signal);
      return head !== undefined || activeVersion !== '';
    });
  });
}

/** Shards first: the global fence must outlive theirs, or a delete that is repeated could not lock them. */
async function deleteEverything(writer: CollectionWriter, token: number, signal: AbortSignal): Promise<void> {
  const sweeper = new Sweeper(writer, token);
  const shards = await abortable(() => writer.findShards({ isFenceEnough: true, signal }), signal);
  const deleteShard = (shard: number, signal: AbortSignal): Promise<void> =>
    sweeper.onShard(shard, signal, async () => {
      await sweeper.sweep(shard, 'manifest', NOTHING, signal);
      await sweeper.sweep(shard, 'chunk', NOTHING, signal);
      accepted(await abortable(() => writer.deleteShard(token, shard), signal));
    });
  for await (const _ of mapInOrder(shards, CONCURRENCY, signal, deleteShard));
  accepted(await abortable(() => writer.finishDelete(token, { signal }), signal));
}

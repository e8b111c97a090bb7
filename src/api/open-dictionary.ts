import { memoryStore } from '../adapters/memory-store.js';
import type { Store } from '../adapters/store.js';
import { AcorError } from '../format/errors.js';
import { Dictionary } from './dictionary.js';
import { Follower } from './follower.js';
import { Lifetime } from './lifetime.js';
import { Refresher } from './refresher.js';
import { toSettings } from './settings.js';
import { createCollection } from './staging.js';
import { StoreSource } from './store-source.js';
import { type Head, StoredCollection } from './stored-collection.js';
import { LAG_DELAYS_MS } from './stored-values.js';
import { withRetries } from './tasks.js';
import type { DictionaryOptions } from './types.js';

/**
 * Opens a dictionary, creating it if need be, and resolves once its active version is serving.
 *
 * @example
 * const dictionary = await openDictionary({ store: ioredisStore(redis), name: 'blocked' });
 * await dictionary.update({ add: ['spam'] });
 * dictionary.find('No Spam here'); // ['spam']
 */
export async function openDictionary(options: DictionaryOptions = {}): Promise<Dictionary> {
  const collection = toCollection(options);
  const { settings, reader } = collection;
  const lifetime = new Lifetime();
  const follower = new Follower(settings);
  let subscription: { close(): void } | undefined;
  const stopFollowing = (): void => {
    follower.stop();
    subscription?.close();
    subscription = undefined;
  };
  try {
    return await lifetime.run(options.signal, async (signal) => {
      // Before the pointer is read, so that no commit falls between the two.
      if (settings.load && settings.subscribe)
        subscription = await reader.watch?.(() => follower.notify(), { signal });
      const head = await readOrCreate(collection, signal);
      const refresher = new Refresher(
        new StoreSource(collection, settings.load ? head : undefined),
        lifetime,
        settings,
      );
      refresher.noteActiveVersion(head.version);
      if (settings.load) {
        await refresher.refresh(signal);
        follower.start(refresher);
      }
      return new Dictionary({ settings, lifetime, refresher, collection, stopFollowing });
    });
  } catch (error) {
    stopFollowing();
    await lifetime.close();
    throw error;
  }
}

function toCollection(options: DictionaryOptions): StoredCollection {
  if (typeof options !== 'object' || options === null || 'reader' in options) {
    throw new TypeError('openDictionary takes options, such as { store, name }');
  }
  const { store = memoryStore() } = options;
  if (typeof store?.reader !== 'function') {
    throw new TypeError(
      'store must be a store, such as ioredisStore(client), upstashStore(client) or memoryStore()',
    );
  }
  const canWrite = 'writer' in store;
  if (options.readOnly === false && !canWrite)
    throw new TypeError('readOnly cannot be false: the store cannot be written');
  const settings = toSettings({ ...options, readOnly: options.readOnly ?? !canWrite });
  const writer = settings.readOnly ? undefined : (store as Store).writer(settings.name);
  return new StoredCollection(store.reader(settings.name), writer, settings);
}

async function readOrCreate(collection: StoredCollection, signal: AbortSignal): Promise<Head> {
  const isAbsent = (error: unknown): boolean => error instanceof AcorError && error.code === 'NOT_FOUND';
  try {
    return await collection.readHead(signal);
  } catch (error) {
    if (!collection.settings.create || !isAbsent(error)) throw error;
  }
  await createCollection(collection, signal);
  // The read may go to a replica that has yet to see the new collection.
  return withRetries(() => collection.readHead(signal), LAG_DELAYS_MS, signal, isAbsent);
}

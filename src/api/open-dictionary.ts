import { AcorError } from '../support/errors.js';
import { withRetries } from '../support/tasks.js';
import { Dictionary } from './dictionary.js';
import { Follower } from './follow/follower.js';
import { Refresher } from './follow/refresher.js';
import { toOrigin } from './origin.js';
import type { Head, StoredCollection } from './read/stored-dictionary.js';
import { LAG_DELAYS_MS } from './read/stored-values.js';
import type { DictionaryOptions } from './types.js';
import { createCollection } from './write/staging.js';

/**
 * Opens a dictionary, creating it if need be, and resolves once its active version is serving.
 *
 * @example
 * const dictionary = await openDictionary({ store: ioredisStore(redis), name: 'blocked' });
 * await dictionary.update({ add: ['spam'] });
 * dictionary.find('No Spam here'); // ['spam']
 */
export async function openDictionary(options: DictionaryOptions = {}): Promise<Dictionary> {
  const origin = toOrigin(options);
  const { settings, lifetime, source, collection, stored } = origin;
  const refresher = new Refresher(source, lifetime, settings);
  const follower = new Follower(settings);
  let subscription: { close(): void } | undefined;
  const stopFollowing = (): void => {
    follower.stop();
    subscription?.close();
    subscription = undefined;
  };
  const connect = async (signal: AbortSignal): Promise<void> => {
    // Before the pointer is read, so that no commit falls between the two.
    if (settings.load && settings.subscribe)
      subscription = await collection?.reader.watch?.(() => follower.notify(), { signal });
    if (collection && stored) {
      const head = await readOrCreate(collection, signal);
      refresher.noteActiveVersion(head.version);
      if (settings.load) stored.freshHead = head;
    } else if (!settings.load) {
      refresher.noteActiveVersion((await source.locate(signal)).version);
    }
    if (settings.load) await refresher.refresh(signal);
  };
  try {
    return await lifetime.run(options.signal, async (signal) => {
      try {
        await connect(signal);
      } catch (error) {
        if (!settings.load || (await refresher.recall(error, signal)) === undefined) throw error;
        // The cache's version is serving. This begins the retries.
        follower.notify();
      }
      if (settings.load) follower.start(refresher);
      return new Dictionary({ ...origin, refresher, stopFollowing });
    });
  } catch (error) {
    stopFollowing();
    await lifetime.close();
    throw error;
  }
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

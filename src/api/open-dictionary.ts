import { AcorError } from '../support/errors.js';
import { withRetries } from '../support/tasks.js';
import { Dictionary } from './dictionary.js';
import { Follower } from './follow/follower.js';
import { Refresher } from './follow/refresher.js';
import { toOrigin } from './origin.js';
import type { Head, StoredDictionary } from './read/stored-dictionary.js';
import { LAG_DELAYS_MS } from './read/stored-values.js';
import type { DictionaryOptions } from './types.js';
import { createDictionary } from './write/staging.js';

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
  const { settings, lifetime, source, storedDictionary, storeSource } = origin;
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
      subscription = await storedDictionary?.reader.watch?.(() => follower.notify(), { signal });
    if (storedDictionary && storeSource) {
      const head = await readOrCreate(storedDictionary, signal);
      refresher.noteActiveVersion(head.version);
      if (settings.load) storeSource.freshHead = head;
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

async function readOrCreate(storedDictionary: StoredDictionary, signal: AbortSignal): Promise<Head> {
  const isAbsent = (error: unknown): boolean => error instanceof AcorError && error.code === 'NOT_FOUND';
  try {
    return await storedDictionary.readHead(signal);
  } catch (error) {
    if (!storedDictionary.settings.create || !isAbsent(error)) throw error;
  }
  await createDictionary(storedDictionary, signal);
  // The read may go to a replica that has yet to see the new dictionary.
  return withRetries(() => storedDictionary.readHead(signal), LAG_DELAYS_MS, signal, isAbsent);
}

import { Dictionary } from './dictionary.js';
import { Follower, type RefresherRef } from './follow/follower.js';
import { Refresher } from './follow/refresher.js';
import { timersOf } from './follow/shared-timers.js';
import { type Origin, toOrigin } from './origin.js';
import type { DictionaryOptions } from './types.js';

/**
 * Opens a dictionary, creating it if need be, and resolves once its active version is serving.
 *
 * @example
 * const dictionary = await openDictionary({ store: ioredisStore(redis), name: 'blocked' });
 * await dictionary.update({ add: ['spam'] });
 * dictionary.find('No Spam here'); // ['spam']
 */
export async function openDictionary<Data = unknown>(
  options: DictionaryOptions = {},
): Promise<Dictionary<Data>> {
  const origin = toOrigin(options);
  const follower = new Follower(origin.settings, timersOf(origin.store));
  return openFollowed(origin, follower, (refresher) => ({ deref: () => refresher }), options.signal);
}

/** @internal `hold` decides whether being followed keeps the dictionary in memory. */
export async function openFollowed<Data = unknown>(
  origin: Origin,
  follower: Follower,
  hold: (refresher: Refresher) => RefresherRef,
  signal: AbortSignal | undefined,
): Promise<Dictionary<Data>> {
  const { settings, lifetime, source, storedDictionary } = origin;
  const refresher = new Refresher(origin);
  const load = async (signal: AbortSignal): Promise<void> => {
    try {
      if (settings.subscribe && storedDictionary) await follower.subscribe(storedDictionary.reader, signal);
      await refresher.refresh(signal);
    } catch (error) {
      if ((await refresher.recall(error, signal)) === undefined) throw error;
      // The cache's version is serving. This begins the retries.
      follower.notify();
    }
    follower.start(hold(refresher));
  };
  try {
    await lifetime.run(signal, async (signal) => {
      if (settings.load) await load(signal);
      else refresher.noteActiveVersion((await source.locate(signal)).version);
    });
    return new Dictionary({ ...origin, refresher, stopFollowing: follower.stop });
  } catch (error) {
    follower.stop();
    await lifetime.close();
    throw error;
  }
}

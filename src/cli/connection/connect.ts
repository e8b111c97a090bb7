import type { Store } from '../../adapters/store.js';
import { importWithPeers } from '../failures.js';
import type { ConnectionFlags } from '../flags.js';
import { report } from '../output.js';
import type { Connection } from './redis.js';
import { collectionName, describeTarget, resolveTarget, type Target } from './target.js';

/** Gives `work` the store and the collection's name, and disconnects afterwards. */
export async function withStore<T>(
  flags: ConnectionFlags,
  signal: AbortSignal,
  work: (place: { store: Store; name: string }) => Promise<T>,
): Promise<T> {
  const target = resolveTarget(flags, process.env);
  const name = collectionName(flags);
  if (flags.debug) report(`collection ${JSON.stringify(name)} on ${describeTarget(target)}`);
  const { store, close } = await connect(target, signal);
  try {
    return await work({ store, name });
  } finally {
    close();
  }
}

async function connect(target: Target, signal: AbortSignal): Promise<Connection> {
  if (target.kind === 'upstash') {
    const { upstashStore } = await import('../../upstash.js');
    return { store: upstashStore({ url: target.url, token: target.token }), close: () => {} };
  }
  const { connectRedis } = await importWithPeers(() => import('./redis.js'), 'A Redis connection', [
    'ioredis',
  ]);
  return connectRedis(target, signal);
}

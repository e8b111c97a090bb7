// Compiled strictly against the packed declarations, with no Node types.
import {
  dictionaryPool,
  edgeDictionary,
  kvCache,
  loadMatcher,
  type Match,
  type Matcher,
  memoryStore,
  openDictionary,
  publishDictionary,
  publishedStore,
  type SnapshotCache,
} from 'acor-wasm';
import { upstashStore } from 'acor-wasm/upstash';
import { required } from './types.cjs';

export const imported: Matcher = await required;

declare const kv: Parameters<typeof kvCache>[0];
const entries = new Map<string, Uint8Array>();
const own: SnapshotCache = {
  get: async (key) => entries.get(key),
  put: async (key, bytes) => entries.set(key, bytes),
};

const stored = edgeDictionary({ store: upstashStore({ url: '', token: '' }), cache: kvCache(kv) });
const published = edgeDictionary({ store: publishedStore('/banned/', { fetch }), cache: own });

export const matches: Match[] = (await stored.ready({ waitUntil() {} })).findMatches('text');
export const copy = await loadMatcher(new Response(await (await published.ready()).toBytes()));
{
  await using disposed = await openDictionary();
  disposed.find('text');
}
const tenant = await dictionaryPool<{ id: number }>({ store: memoryStore() }).get('name');
export const id: number | undefined = tenant.findMatches('text')[0].data?.id;
await publishDictionary(tenant, own as Required<SnapshotCache>);
// @ts-expect-error A handler has no timer to poll with.
edgeDictionary({ store: publishedStore('/banned/'), pollIntervalMs: 1 });

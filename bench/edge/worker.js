// The Worker that is measured. Its bindings say where the dictionary comes from.
import { env } from 'cloudflare:workers';
import { edgeDictionary, publishedStore } from 'acor-wasm';
import { upstashStore } from 'acor-wasm/upstash';

/** Over HTTP, because the local Cache API, KV and R2 run inside the process that is measured. */
const remoteCache = {
  get: async (key) => {
    const response = await fetch(env.CACHE + key);
    return response.ok ? response : undefined;
  },
  put: () => Promise.reject(new Error('the cache should have been full')),
};

const dictionary = edgeDictionary({
  store: env.FOLDER ? publishedStore(env.FOLDER) : upstashStore(env.UPSTASH),
  name: env.NAME,
  cache: env.CACHE ? remoteCache : undefined,
  revalidateMs: env.REVALIDATE_MS,
  readOnly: true,
});

export default {
  async fetch(request, _env, ctx) {
    if (request.method === 'GET') return fetch(new URL(request.url).searchParams.get('relay'));
    const matcher = await dictionary.ready(ctx);
    const found = matcher.find(await request.text()).length;
    return Response.json({ found, version: matcher.version, memoryBytes: matcher.memoryBytes });
  },
};

// The Worker of workerd.test.js. The first part of a path names a dictionary, the second what to do with it.
import { env } from 'cloudflare:workers';
import {
  dictionaryPool,
  edgeDictionary,
  kvCache,
  loadMatcher,
  publishedStore,
  r2Cache,
  webCache,
} from 'acor-wasm';
import { upstashStore } from 'acor-wasm/upstash';
import file from '../fixtures/snapshots/v1-keywords.acor';

const bundled = await loadMatcher(file);
const atStartUp = await loadMatcher(await bundled.toBytes());
const cacheErrors = [];
const declare = (options) =>
  edgeDictionary({
    store: upstashStore(env.UPSTASH),
    name: 'banned',
    onCacheError: (error) => cacheErrors.push(error.message),
    ...options,
  });

const dictionaries = {
  plain: declare(),
  eager: declare({ revalidateMs: 0 }),
  counting: declare({ reportHits: true, hitsIntervalMs: 400 }),
  web: declare({ cache: webCache() }),
  kv: declare({ cache: kvCache(env.KV) }),
  r2: declare({ cache: r2Cache(env.R2) }),
  folder: declare({ store: publishedStore(env.FOLDER), revalidateMs: 0 }),
};

const pool =
  globalThis.WeakRef && dictionaryPool({ store: upstashStore(env.UPSTASH), revalidateMs: 0, maxBytes: 1 });

const actions = {
  /** `text` is a tenant's name. */
  pooled: async (_, text, ctx) => (await pool.get(text, ctx)).size,
  bundled: (_, text) => atStartUp.find(text),
  find: async (dictionary, text, ctx) => (await dictionary.ready(ctx)).find(text),
  check: async (dictionary, text, ctx) => (await dictionary.ready(ctx)).check(text).action,
  add: async (dictionary, text) => (await dictionary.update({ add: [text] })).added,
  status: (dictionary) => ({ ...dictionary.status(), cacheErrors }),
  /** Answers only when the work that `ready` gave to `waitUntil` is done. */
  settle: (dictionary) => new Promise((waitUntil) => dictionary.ready({ waitUntil })).then(() => true),
  /** Begins a load, and ends as soon as `text`, a URL, answers. `leave` drops the load; `hand-over` does not. */
  leave: (dictionary, text) => begin(dictionary, text, { waitUntil() {} }),
  'hand-over': begin,
};

async function begin(dictionary, url, ctx) {
  dictionary.ready(ctx);
  return (await fetch(url)).text();
}

export default {
  async fetch(request, _env, ctx) {
    const { pathname, searchParams } = new URL(request.url);
    const [, name, action] = pathname.split('/');
    try {
      return Response.json(await actions[action](dictionaries[name], searchParams.get('text'), ctx));
    } catch (error) {
      return Response.json({ error: error.message, code: error.code });
    }
  },
};

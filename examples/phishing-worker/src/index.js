import { env } from 'cloudflare:workers';
import { AcorError, edgeDictionary, openDictionary } from 'acor-wasm';
import { readList } from 'acor-wasm/lists';
import { upstashStore } from 'acor-wasm/upstash';

const store = upstashStore({ url: env.UPSTASH_REDIS_REST_URL, token: env.UPSTASH_REDIS_REST_TOKEN });
const name = env.DICTIONARY;
const phishing = edgeDictionary({ store, name, revalidateMs: Number(env.REVALIDATE_MS) });

/** Whatever form a feed has, its entries are whole hosts. One that fails, or is empty, stops the update. */
async function readFeed([feed, url]) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${feed} answered ${response.status}`);
  const { entries, warnings } = await readList(await response.blob(), { name: feed, format: 'hosts' });
  for (const { message } of warnings) console.warn(message);
  if (entries.length === 0) throw new Error(`${feed} is empty`);
  return entries.map((entry) => ({ ...entry, data: { feed } }));
}

export default {
  async scheduled() {
    const entries = (await Promise.all(Object.entries(env.FEEDS).map(readFeed))).flat();
    if (entries.length === 0) throw new Error('FEEDS names no feed');
    const dictionary = await openDictionary({ store, name, load: false });
    try {
      // Only what differs is written, and feeds that have not changed make no version.
      const { added, removed } = await dictionary.update({ replace: entries }, { author: 'feeds' });
      console.log(`${added} hosts added, ${removed} removed`);
    } finally {
      await dictionary.close();
    }
  },

  async fetch(request, _env, ctx) {
    if (request.method !== 'POST') return new Response('Post a message\n', { status: 405 });
    try {
      const { action, matches } = (await phishing.ready(ctx)).check(await request.text());
      return Response.json({
        action,
        hosts: matches.map(({ keyword, data }) => ({ host: keyword, ...data })),
      });
    } catch (error) {
      if (!(error instanceof AcorError)) throw error;
      // Without a list, no link is called safe.
      console.error(error.message);
      return Response.json({ error: error.code }, { status: 503 });
    }
  },
};

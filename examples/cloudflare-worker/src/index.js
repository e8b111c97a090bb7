import { env } from 'cloudflare:workers';
import { AcorError, edgeDictionary, kvCache } from 'acor-wasm';
import { upstashStore } from 'acor-wasm/upstash';

const banned = edgeDictionary({
  store: upstashStore({ url: env.UPSTASH_REDIS_REST_URL, token: env.UPSTASH_REDIS_REST_TOKEN }),
  name: env.DICTIONARY,
  revalidateMs: Number(env.REVALIDATE_MS),
  reportHits: true,
  // KV works wherever the Worker is deployed. The Cache API needs a custom domain.
  cache: kvCache(env.CACHE),
  onCacheError: (error) => console.warn(`The cache failed: ${error.message}`),
});

const CALLERS_FAULTS = { INVALID_KEYWORD: 400, INPUT_LIMIT: 413 };

const MAX_BODY_BYTES = 1_000_000;

/** A request may be as large as the isolate's memory, so the body is counted as it arrives. */
async function readText({ body }) {
  const chunks = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_BODY_BYTES)
      throw new AcorError('INPUT_LIMIT', `The body is over ${MAX_BODY_BYTES} bytes`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(await new Blob(chunks).arrayBuffer());
}

async function filter(request, ctx) {
  const matcher = await banned.ready(ctx);
  const { action, text } = matcher.check(await readText(request));
  return Response.json({ action, text });
}

/** PUT adds the body's keywords, one a line, and DELETE removes them. */
async function edit(request) {
  if (!(await isAdmin(request))) return new Response('Unauthorized\n', { status: 401 });
  const keywords = (await readText(request)).split('\n').filter((line) => line.trim());
  const changes = request.method === 'PUT' ? { add: keywords } : { remove: keywords };
  const { version, added, removed } = await banned.update(changes);
  return Response.json({ version, added, removed });
}

async function isAdmin(request) {
  if (!env.ADMIN_TOKEN) return false;
  const hash = (text) => crypto.subtle.digest('SHA-256', new TextEncoder().encode(text));
  const given = await hash(request.headers.get('authorization') ?? '');
  return crypto.subtle.timingSafeEqual(given, await hash(`Bearer ${env.ADMIN_TOKEN}`));
}

export default {
  async fetch(request, _env, ctx) {
    const route = `${request.method} ${new URL(request.url).pathname}`;
    try {
      if (route === 'POST /filter') return await filter(request, ctx);
      if (route === 'PUT /keywords' || route === 'DELETE /keywords') return await edit(request);
      return new Response('Not found\n', { status: 404 });
    } catch (error) {
      if (!(error instanceof AcorError)) throw error;
      // Without a dictionary, no text is let through.
      console.error(error.message);
      return Response.json({ error: error.code }, { status: CALLERS_FAULTS[error.code] ?? 503 });
    }
  },
};

// A Worker that keeps its collections between requests, as one written for Node would.
import { openCollection } from '../../dist/legacy.js';
import { upstashStore } from '../../dist/upstash.js';

const collections = {};

export default {
  async fetch(request, env) {
    const { cache, method, argument } = await request.json();
    const store = upstashStore({ url: env.URL, token: env.TOKEN });
    collections[cache] ??= await openCollection({ store, name: 'words', cache });
    return Response.json(await collections[cache][method](argument));
  },
};

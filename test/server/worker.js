// A Worker that serves a dictionary, or with an `x-legacy` header a V2 collection.
import { env } from 'cloudflare:workers';
import { edgeDictionary } from '../../dist/index.js';
import { openCollection } from '../../dist/legacy.js';
import { createHandler } from '../../dist/server.js';
import { upstashStore } from '../../dist/upstash.js';

const store = upstashStore({ url: env.url, token: env.token });
const guards = { token: 'secret', maxBodyBytes: 1000 };
const dictionary = edgeDictionary({ store });
const handle = createHandler({ dictionary, ...guards });

export default {
  async fetch(request, _, context) {
    if (request.headers.has('x-legacy')) {
      return createHandler({ collection: await openCollection({ store }), ...guards })(request);
    }
    await dictionary.ready(context);
    return handle(request);
  },
};

// A Worker that serves a dictionary, or with an `x-legacy` header a V2 collection.
import { openDictionary } from '../../dist/index.js';
import { openCollection } from '../../dist/legacy.js';
import { createHandler } from '../../dist/server.js';
import { upstashStore } from '../../dist/upstash.js';

export default {
  async fetch(request, { url, token }) {
    const store = upstashStore({ url, token });
    const source = request.headers.has('x-legacy')
      ? { collection: await openCollection({ store }) }
      : { dictionary: await openDictionary({ store, subscribe: false }) };
    return createHandler({ ...source, token: 'secret', maxBodyBytes: 1000 })(request);
  },
};

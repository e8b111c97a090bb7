import * as acor from 'acor-wasm';
import { upstashStore } from 'acor-wasm/upstash';
import { outcomesBySource } from './verdict-cases.js';

export default {
  async fetch(_request, { UPSTASH, URLS, KV }) {
    return Response.json(await outcomesBySource(acor, upstashStore(UPSTASH), URLS, acor.kvCache(KV)));
  },
};

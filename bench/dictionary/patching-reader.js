import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { openDictionary, publishedStore } from 'acor-wasm';
import { dictionaryOptions, serveRole, timed } from './role.js';

/** Time for a version to be saved in the cache, which goes on after the refresh. */
const SETTLE_MS = 300;
const options = { ...dictionaryOptions(), readOnly: true };
const entries = new Map();
const counts = { bytes: 0, cacheCalls: 0 };
let dictionary;

const counted =
  (method) =>
  async (...args) => {
    counts.cacheCalls++;
    return entries[method](...args);
  };
const cache = { get: counted('get'), put: counted('set'), delete: counted('delete') };

async function countingFetch(url, init) {
  const response = await fetch(url, init);
  counts.bytes += Number(response.headers.get('content-length'));
  return response;
}

async function measure(work) {
  globalThis.gc();
  await sleep(SETTLE_MS);
  Object.assign(counts, { bytes: 0, cacheCalls: 0 });
  const before = process.cpuUsage();
  const ms = await timed(work);
  await sleep(SETTLE_MS);
  const { user, system } = process.cpuUsage(before);
  return { ms, cpuMs: (user + system) / 1000, ...counts };
}

serveRole({
  async open({ url, hasCache }) {
    await dictionary?.close();
    const store = url ? publishedStore(url, { fetch: countingFetch }) : options.store;
    return measure(async () => {
      dictionary = await openDictionary({ ...options, store, cache: hasCache ? cache : undefined });
    });
  },

  async refresh() {
    const { size } = dictionary;
    const sample = await measure(() => dictionary.refresh());
    assert.equal(dictionary.size, size + 1);
    return sample;
  },
});

import assert from 'node:assert/strict';
import * as acor from 'acor-wasm';
import { bytesInUse, median } from '../engine/measure.js';
import { seededRandom } from '../engine/workloads.js';
import { dictionaryOptions, serveRole, timed } from './role.js';

const FOLDS = [acor.foldCompatibility, acor.foldAccents, acor.foldInvisibles, acor.foldLeet];
const AT_ONCE = 32;
const SAMPLES = 10;
const { store } = dictionaryOptions();
let pool;

function keywordsOf(tenant) {
  const random = seededRandom(tenant + 1);
  const letter = () => String.fromCharCode(97 + Math.floor(random() * 26));
  return Array.from({ length: 20 }, () => Array.from({ length: 9 }, letter).join(''));
}

async function forEachTenant(from, to, work) {
  let next = from;
  const worker = async () => {
    while (next < to) await work(next++);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
}

async function search(tenant) {
  const filter = await acor.withFolds(await pool.get(`tenant:${tenant}`), FOLDS);
  assert.ok(filter.contains(keywordsOf(tenant)[0].replace('a', '4')));
}

const memory = async () => ({ live: await bytesInUse(), rss: process.memoryUsage.rss() });

serveRole({
  write: (count) =>
    forEachTenant(0, count, async (tenant) => {
      const dictionary = await acor.openDictionary({
        store,
        name: `tenant:${tenant}`,
        shardCount: 2,
        load: false,
      });
      await dictionary.update({ add: keywordsOf(tenant) });
      await dictionary.close();
    }),

  /** Searches each tenant's list once. Memory is sampled after collections; the last misses are timed one by one. */
  async visit(count, maxBytes) {
    const idle = await memory();
    pool = acor.dictionaryPool({ store, maxBytes, readOnly: true });
    const untimed = count - 200;
    const samples = [];
    for (let step = 0; step < SAMPLES; step++) {
      await forEachTenant(
        Math.floor((untimed * step) / SAMPLES),
        Math.floor((untimed * (step + 1)) / SAMPLES),
        search,
      );
      samples.push(await memory());
    }
    const misses = [];
    for (let tenant = untimed; tenant < count; tenant++) misses.push(await timed(() => search(tenant)));
    samples.push(await memory());
    const most = (field) => Math.max(...samples.map((sample) => sample[field])) - idle[field];
    return { live: most('live'), rss: most('rss'), missMs: median(misses), status: pool.status() };
  },
});

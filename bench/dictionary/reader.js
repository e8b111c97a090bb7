import assert from 'node:assert/strict';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { createMatcher, openDictionary } from 'acor-wasm';
import { bytesInUse, inTurns, meanMs } from '../engine/measure.js';
import { textAround } from '../engine/workloads.js';
import { dictionaryOptions, keywordsOf, serveRole, timed } from './role.js';

const options = { ...dictionaryOptions(), readOnly: true };
let dictionary;
let keywords;

async function refresh() {
  const before = dictionary.version;
  const elapsed = await timed(() => dictionary.refresh());
  assert.notEqual(dictionary.version, before);
  return elapsed;
}

serveRole({
  prepare(pattern) {
    keywords = keywordsOf(pattern, 0);
  },

  timeCreateMatcher() {
    globalThis.gc();
    return timed(() => createMatcher(keywords));
  },

  async open() {
    await dictionary?.close();
    globalThis.gc();
    return timed(async () => (dictionary = await openDictionary(options)));
  },

  refresh,

  async refreshWatchingEventLoop() {
    const delays = monitorEventLoopDelay({ resolution: 1 });
    delays.enable();
    // The monitor records a delay only between two of its own ticks.
    await sleep(5);
    const build = await refresh();
    await sleep(5);
    delays.disable();
    return { stall: delays.max / 1e6, build };
  },

  async compareWithFreshBuild() {
    const { matcher } = dictionary;
    const fresh = await createMatcher(matcher.keywords());
    const text = textAround(keywords);
    assert.deepEqual(matcher.findMatches(text), fresh.findMatches(text));
    const jobs = [matcher, fresh].map((each) => () => meanMs(() => each.findMatches(text), 40));
    return (await inTurns(jobs, 41))[1].ratio;
  },

  peakBytes: () => process.resourceUsage().maxRSS * 1024,

  async memory() {
    return {
      inUse: await bytesInUse(),
      rss: process.memoryUsage.rss(),
      builds: dictionary.status().completedBuilds,
    };
  },
});

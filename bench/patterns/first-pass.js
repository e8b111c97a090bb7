// node bench/patterns/first-pass.js ROW CORPORA: prints, as JSON, how one row begins in a process of its own.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { loadMatcher, memoryStore, openDictionary } from '../../dist/index.js';
import { meanMs } from '../engine/measure.js';
import { loadRow, matcherOf } from './sets.js';

const { sources, text } = loadRow(...process.argv.slice(2));
const passMs = (matcher, budgetMs = 0) => meanMs(() => matcher.findMatches(text), budgetMs);

const start = performance.now();
const matcher = await matcherOf(sources);
const buildMs = performance.now() - start;
const coldMs = await passMs(matcher);
await passMs(matcher, 150);
const warmMs = await passMs(matcher, 60);
const rebuiltMs = await passMs(await matcherOf(sources));
const loadedMs = await passMs(await loadMatcher(matcher.toBytes()));

const dictionary = await openDictionary({
  store: memoryStore(),
  name: 'patterns',
  create: true,
  caseSensitive: true,
});
const delays = monitorEventLoopDelay({ resolution: 1 });
delays.enable();
await sleep(3);
await dictionary.update({ add: sources.map((pattern) => ({ pattern })) });
await sleep(3);
await dictionary.close();

console.log(
  JSON.stringify({
    inNewProcess: warmMs / coldMs,
    afterBuild: warmMs / rebuiltMs,
    afterLoad: warmMs / loadedMs,
    buildMs,
    sliceMs: delays.max / 1e6,
    memoryBytes: matcher.memoryBytes,
  }),
);

// What counting hits costs `check`, and what reading them costs on a million entries.
//   node bench/hits.js [check] [million] [--corpora DIR] [--only WORKLOAD]
import { parseArgs } from 'node:util';
import { memoryStore, openDictionary } from '../dist/index.js';
import { messagesOf, onEach, race } from './calls/timing.js';
import { figure, printHead, printRow } from './engine/report.js';
import { loadWorkload } from './engine/workloads.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { corpora: { type: 'string' }, only: { type: 'string', multiple: true } },
});
const RULE_COUNT = 50;
const TIMED_UNITS = 200_000;
const POLICY = {
  folds: ['moderation'],
  wholeWord: 'auto',
  rules: Array.from({ length: RULE_COUNT }, (_, i) => ({
    name: `rule ${i}`,
    when: { group: i },
    action: 'mask',
  })),
};

async function check() {
  printHead('`check` with 50 rules, on messages', [
    'Workload',
    'Matches a message',
    'k messages/s',
    'With reportHits',
  ]);
  for (const name of values.only ?? ['en-100', 'moderation', 'en-10k']) {
    const { keywords, text } = loadWorkload(name, values.corpora);
    const messages = messagesOf(text.slice(0, TIMED_UNITS));
    const store = memoryStore();
    const writer = await openDictionary({ store, shardCount: 2, load: false });
    const add = keywords.map((keyword, i) => ({ keyword, data: { group: i % RULE_COUNT } }));
    await writer.update({ add, policy: POLICY });
    const readers = [await openDictionary({ store, reportHits: true }), await openDictionary({ store })];
    const matches = messages.reduce((sum, message) => sum + readers[1].check(message).matches.length, 0);
    const [, plain] = await race(
      readers.map((reader) => onEach(messages, (message) => reader.check(message))),
    );
    printRow([
      name,
      figure(matches / messages.length),
      figure(messages.length / plain.ms),
      `${plain.ratio.toFixed(2)}x`,
    ]);
    await Promise.all([writer, ...readers].map((dictionary) => dictionary.close()));
  }
}

async function million() {
  const keywords = Array.from({ length: 1_000_000 }, (_, i) => `host-${i}.example`);
  const dictionary = await openDictionary({ shardCount: 16, reportHits: true });
  await dictionary.update({ add: keywords });
  for (let i = 0; i < keywords.length; i += 50) dictionary.check(keywords[i]);
  const start = performance.now();
  const { matchedCount, unmatchedCount } = await dictionary.hits({ days: 30 });
  printHead('`hits` on a million entries', ['Matched', 'Never matched', 'Milliseconds']);
  printRow([matchedCount, unmatchedCount, figure(performance.now() - start)]);
  await dictionary.close();
}

const SUITES = { check, million };
for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES)) await SUITES[name]();

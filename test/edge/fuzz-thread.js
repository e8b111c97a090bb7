// Loads and searches snapshot files that were changed and given right checksums. It runs in a thread, and writes
// each seed where the test can read it, so that a hang can be stopped and named.
import { parentPort, workerData } from 'node:worker_threads';
import { AcorError, createMatcher, loadMatcher } from '../../dist/index.js';
import { readFixture } from '../support/fixtures.js';
import { seededRandom } from '../support/naive.js';
import { edited, OFFSETS, readField } from './snapshot-edits.js';

const { firstSeed, lastSeed, currentSeed } = workerData;
/** The tables begin with a header of their own, where one change does the most. */
const TABLE_HEADER_WORDS = 40;
const EXTREMES = [0, 1, 2, 16, 17, 0xffff, 0x10000, 2 ** 24, 2 ** 28, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1];

const words = seededRandom(1);
const DICTIONARIES = [
  readFixture('snapshots/keywords.json'),
  Array.from({ length: 40 }, (_, i) => `${'a'.repeat(i)}b`).concat('a'.repeat(18), 'a'.repeat(25)),
  words.list(3000, () => words.word([...'abcdef'], 4 + words.below(20))),
];

const targets = [];
for (const keywords of DICTIONARIES) {
  const text = keywords.slice(0, 60).join('').repeat(4);
  for (const [preset, keywordsOnly] of [['balanced'], ['speed'], ['memory-efficient'], ['balanced', true]]) {
    const file = Buffer.from(await (await createMatcher(keywords, { preset })).toBytes({ keywordsOnly }));
    // Much of a table is zeros that nothing reads.
    const used = [];
    for (let at = OFFSETS.body; at < file.length - 12; at += 4) if (file.readUInt32LE(at)) used.push(at);
    targets.push({ file, text, used });
  }
}

function mutate({ file, used }, random) {
  const tableHeaderWords = Math.min(TABLE_HEADER_WORDS, readField(file, 'tableBytes') / 4);
  return edited(file, (copy) => {
    for (let changes = random.pick([1, 1, 2, 4, 30]); changes > 0; changes--) {
      const choice = random.below(30);
      let at = random.pick(used);
      if (choice === 0) at = OFFSETS.formatVersion + 4 * random.below(8);
      else if (choice < 10) at = OFFSETS.body + 4 * random.below(tableHeaderWords);
      const old = copy.readUInt32LE(at);
      const neighbour = copy.readUInt32LE(Math.min(at + 4 * random.below(5) - 8, copy.length - 4));
      const values = [random.pick(EXTREMES), old ^ (1 << random.below(32)), old + random.below(33) - 16];
      copy.writeUInt32LE(random.pick([...values, neighbour, copy.readUInt32LE(random.pick(used))]) >>> 0, at);
    }
  });
}

const USES = [
  (matcher, text) => matcher.findMatches(text, { offsets: 'utf8' }),
  (matcher, text) => matcher.count(text, { kind: 'leftmost-longest', wholeWord: true }),
  (matcher, text) => matcher.maskText(text),
  async (matcher, text) => {
    for await (const _ of matcher.findStream([text.slice(0, 99), text.slice(99)], {
      kind: 'leftmost-longest',
    }));
  },
  (matcher) => [...matcher.keywords()],
];

const report = { refused: 0, loaded: 0, escaped: [] };

async function attempt(seed, work) {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof AcorError)) report.escaped.push(`seed ${seed}: ${error.stack}`);
  }
}

for (let seed = firstSeed; seed <= lastSeed; seed++) {
  Atomics.store(currentSeed, 0, seed);
  const random = seededRandom(seed);
  const target = random.pick(targets);
  const matcher = await attempt(seed, () => loadMatcher(mutate(target, random)));
  report[matcher ? 'loaded' : 'refused']++;
  if (matcher) for (const use of USES) await attempt(seed, () => use(matcher, target.text));
}
parentPort.postMessage(report);

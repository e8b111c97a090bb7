// One contender on one workload, in a process of its own, so that none inherits another's heap or compiled code.
// It answers each message from runner.js with the result of the step that the message names.
import { createHash } from 'node:crypto';
import { PEERS, PRESETS } from './contenders.js';
import { bytesInUse, meanMs } from './measure.js';
import { flatten, loadWorkload } from './workloads.js';
import { loadWorstCase, WORST_CASE_NAMES } from './worst-cases.js';

const MESSAGE_UNITS = 100;
const TURN_MS = 150;

const { name, workload, corpora } = JSON.parse(process.argv[2]);
const contender = PRESETS[name] ?? PEERS[name];
const { keywords, text } = WORST_CASE_NAMES.includes(workload)
  ? loadWorstCase(workload)
  : loadWorkload(workload, corpora);
const messages = flatten(
  Array.from({ length: Math.floor(text.length / MESSAGE_UNITS) }, (_, i) =>
    text.slice(i * MESSAGE_UNITS, (i + 1) * MESSAGE_UNITS),
  ),
);
let search;

const steps = {
  describe: () => ({
    keywords: keywords.length,
    units: text.length,
    messages: messages.length,
    isAccepted: contender.accepts?.(keywords) ?? true,
  }),

  async build() {
    search = undefined;
    await bytesInUse();
    return meanMs(async () => {
      search = await contender.build(keywords);
    }, TURN_MS / 10);
  },

  /** Equal for two contenders that found the same spans, in whatever order. */
  digest() {
    const spans = Float64Array.from(
      contender.spans(search(text)),
      ([start, length]) => start * 2 ** 24 + length,
    );
    return `${spans.length} matches, ${createHash('sha256').update(spans.sort()).digest('hex').slice(0, 12)}`;
  },

  scan: () => meanMs(() => search(text).length, TURN_MS),

  messages: () =>
    meanMs(() => {
      for (const message of messages) search(message);
    }, TURN_MS),

  /** What dropping the matcher frees. It comes after searching, so that caches count. */
  async bytes() {
    const held = await bytesInUse();
    search = undefined;
    return held - (await bytesInUse());
  },
};

process.on('message', async (step) => process.send({ result: await steps[step]() }));

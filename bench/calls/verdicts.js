// What a policy and the rule for hosts cost, each beside the call that did the job without it.
import { figure, megabytes, printHead, printRow } from '../engine/report.js';
import { loadWorkload } from '../engine/workloads.js';
import { loadRow, realCall } from './moderation.js';
import { messagesOf, onEach, race } from './timing.js';

const ACTIONS = ['log', 'mask', 'review', 'block'];
const RULE_COUNT = 50;

/** Of 50 rules, four fit the real call's entries by severity, and two of those ask about the context. */
const RULES = Array.from({ length: RULE_COUNT }, (_, i) => ({
  name: `rule ${i}`,
  when: { severity: i },
  ...(i % 2 === 1 && { context: { channel: { not: ['adults'] } } }),
  action: ACTIONS[i % ACTIONS.length],
}));

export async function verdicts({ ours, corpora, isChosen }) {
  printHead('`check` with 50 rules, on messages', [
    'Dictionary',
    'k messages/s',
    "Share of the real call's speed",
  ]);
  for (const row of ['en-100', 'moderation', 'en-10k'].filter(isChosen)) {
    const { keywords, text } = loadRow(row, corpora);
    const messages = messagesOf(text);
    const [real, { dictionary, phrases, close }] = [
      await realCall(ours, keywords),
      await realCall(ours, keywords),
    ];
    await dictionary.update({
      policy: { folds: ['moderation'], wholeWord: 'auto', allow: phrases, rules: RULES },
    });
    const options = { context: { channel: 'kids' } };
    const [checking, masking] = await race(
      [(message) => dictionary.check(message, options), real.call].map((call) => onEach(messages, call)),
    );
    printRow([row, figure(messages.length / checking.ms), masking.ratio.toFixed(2)]);
    await Promise.all([real.close(), close()]);
  }

  printHead('`check` on a text that is nothing but matches', [
    'MB of text',
    'ms',
    'Heap that the call took, MB',
  ]);
  const matcher = await ours.createMatcher(['spam'], {
    policy: { folds: ['moderation'], wholeWord: 'auto' },
  });
  for (const units of [1e5, 1e6, 1e7]) {
    const text = JSON.parse(JSON.stringify('spam '.repeat(units / 5)));
    globalThis.gc();
    const [start, before] = [performance.now(), process.memoryUsage().heapUsed];
    matcher.check(text);
    printRow([
      units / 1e6,
      figure(performance.now() - start),
      megabytes(process.memoryUsage().heapUsed - before),
    ]);
  }
}

export async function hosts({ ours, release, corpora }) {
  printHead("`domains` on `urls` with `wholeWord: 'domain'`, and how many times as fast as 0.1.0 it is", [
    'M units/s',
    'k lines/s',
  ]);
  const { keywords, text } = loadWorkload('domains', corpora);
  const lines = JSON.parse(JSON.stringify(text.split('\n')));
  const calls = [ours, release].map((acor) => {
    const matcher = acor.createMatcherSync(keywords);
    const options = { wholeWord: 'domain' };
    return (each) => matcher.findMatches(each, options);
  });
  const [whole, wholeBefore] = await race(calls.map((call) => () => call(text)));
  const [short, shortBefore] = await race(calls.map((call) => onEach(lines, call)));
  printRow([
    `${figure(text.length / whole.ms / 1000)} (${wholeBefore.ratio.toFixed(2)}x)`,
    `${figure(lines.length / short.ms)} (${shortBefore.ratio.toFixed(2)}x)`,
  ]);
}

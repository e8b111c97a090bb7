// Masking as a moderator's program does it, on a whole text and on short messages.
import { geometricMean } from '../engine/measure.js';
import { figure, printHead, printRow } from '../engine/report.js';
import { loadWorkload, readCorpus } from '../engine/workloads.js';
import { obscenityMasker } from '../folds/obscenity.js';
import { messagesOf, onEach, race } from './timing.js';

const ROWS = ['en-100', 'moderation', 'moderation/ru', 'moderation/zh', 'en-10k', 'en-large', 'zh-large'];
const TIMED_UNITS = 200_000;
const NO_LIMITS = {
  maxMatches: Infinity,
  maxCandidates: Infinity,
  maxInputBytes: Infinity,
  maxOutputBytes: Infinity,
};

export const sevenFolds = (acor) =>
  ['Compatibility', 'Accents', 'Invisibles', 'LookAlikes', 'Leet', 'Separators', 'Repeats'].map(
    (name) => acor[`fold${name}`],
  );

/** Each makes, from a build of the library and a matcher, the function that is timed. */
const CALLS = {
  /** The seven folds against disguises, a word boundary, and allowed phrases a fiftieth as many as the keywords. */
  async moderation(acor, matcher, keywords) {
    const filter = await acor.withFolds(matcher, sevenFolds(acor));
    const allow = await acor.createMatcher(
      keywords.filter((_, i) => i % 50 === 0).map((keyword) => `${keyword} of`),
    );
    const options = { wholeWord: 'mixed', allow, ...NO_LIMITS };
    return (text) => filter.maskText(text, '*', options);
  },
  'whole words'(_, matcher) {
    const options = { wholeWord: true, ...NO_LIMITS };
    return (text) => matcher.maskText(text, '*', options);
  },
  findMatches: (_, matcher) => (text) => matcher.findMatches(text),
  count: (_, matcher) => (text) => matcher.count(text),
};

function loadRow(row, corpora) {
  const [name, language] = row.split('/');
  const { keywords, text } = loadWorkload(name, corpora);
  return {
    keywords,
    text: JSON.parse(JSON.stringify((language ? readCorpus(corpora, language) : text).slice(0, TIMED_UNITS))),
  };
}

export async function besideRelease({ ours, release, corpora, isChosen }, callNames) {
  printHead('M units/s on a whole text and k messages/s, and how many times the release that is', [
    'Dictionary / text',
    ...callNames.flatMap((name) => [`${name}, text`, `${name}, messages`]),
  ]);
  const ratios = [];
  for (const row of ROWS.filter((each) => isChosen(each) && (corpora || !each.includes('/')))) {
    const { keywords, text } = loadRow(row, corpora);
    const messages = messagesOf(text);
    const builds = [];
    for (const acor of [ours, release]) builds.push([acor, await acor.createMatcher(keywords)]);
    const cells = [];
    for (const name of callNames) {
      const calls = [];
      for (const [acor, matcher] of builds) calls.push(await CALLS[name](acor, matcher, keywords));
      const [whole, wholeBefore] = await race(calls.map((call) => () => call(text)));
      const [short, shortBefore] = await race(calls.map((call) => onEach(messages, call)));
      cells.push(
        [text.length / whole.ms / 1000, wholeBefore.ratio],
        [messages.length / short.ms, shortBefore.ratio],
      );
    }
    ratios.push(cells.map(([, ratio]) => ratio));
    printRow([row, ...cells.map(([speed, ratio]) => `${figure(speed)} (${ratio.toFixed(2)}x)`)]);
  }
  printRow([
    'Geometric mean',
    ...ratios[0].map((_, i) => `${geometricMean(ratios.map((row) => row[i])).toFixed(2)}x`),
  ]);
}

export async function besideObscenity({ ours, corpora }) {
  printHead('The moderation call on messages', ['Dictionary', 'k messages/s', "Times obscenity's speed"]);
  for (const row of ['en-100', 'moderation']) {
    const { keywords, text } = loadRow(row, corpora);
    const messages = messagesOf(text).slice(0, 200);
    const call = await CALLS.moderation(ours, await ours.createMatcher(keywords), keywords);
    const [own, theirs] = await race([call, obscenityMasker(keywords)].map((each) => onEach(messages, each)));
    printRow([row, figure(messages.length / own.ms), `${figure(theirs.ratio)}x`]);
  }
}

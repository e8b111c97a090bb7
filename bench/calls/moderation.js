// Masking as a moderator's program does it, on a whole text and on short messages.
import { importRelease, LAST_RELEASE } from '../../test/support/release.js';
import { geometricMean } from '../engine/measure.js';
import { figure, printHead, printRow } from '../engine/report.js';
import { loadWorkload, readCorpus } from '../engine/workloads.js';
import { obscenityMasker } from '../folds/obscenity.js';
import { messagesOf, onEach, race } from './timing.js';

const ROWS = ['en-100', 'moderation', 'moderation/ru', 'moderation/zh', 'en-10k', 'en-large', 'zh-large'];
const REAL_ROWS = ROWS.slice(0, 5);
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

/** Of each 30 entries, one has an exception, one is case-sensitive and one takes no folds. */
function entryOf(keyword, i) {
  const rules = [{ except: [`${keyword} and`] }, { caseSensitive: true }, { folds: false }][i % 30];
  return { keyword, ...rules, data: { severity: i % 4 } };
}

/**
 * What a team that follows the README runs: every moderation fold on a live dictionary whose entries have data and
 * rules, with a patch serving and a folded list of allowed phrases.
 */
export async function realCall(acor, keywords, folds = acor.moderationFolds) {
  const dictionary = await acor.openDictionary({ store: acor.memoryStore(), name: 'words', create: true });
  await dictionary.update({ add: keywords.map(entryOf) });
  const filter = await acor.withFolds(dictionary, folds);
  await dictionary.update({
    add: ['free robux', 'scammer', 'giveaway'].map((each, i) => entryOf(each, i + 3)),
  });
  const phrases = keywords.filter((_, i) => i % 50 === 0).map((keyword) => `${keyword} of`);
  const allow = await acor.withFolds(await acor.createMatcher(phrases), folds);
  const options = { wholeWord: 'auto', allow, ...NO_LIMITS };
  return {
    dictionary,
    phrases,
    call: (text) => filter.maskText(text, '*', options),
    close: () => dictionary.close(),
  };
}

export function loadRow(row, corpora) {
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

export async function realCallBesideRelease({ ours, corpora, isChosen }) {
  const release = await importRelease('index', LAST_RELEASE);
  const oldFolds = ours.moderationFolds.filter(({ name }) =>
    release.moderationFolds.some((fold) => fold.name === name),
  );
  printHead('The real call, and how many times as fast as 0.1.0 it is', [
    'Dictionary / text',
    'Matches a message',
    'k messages/s',
    'Whole text, M units/s',
    "With 0.1.0's folds: messages",
    'Text',
  ]);
  const ratios = [];
  for (const row of REAL_ROWS.filter((each) => isChosen(each) && (corpora || !each.includes('/')))) {
    const { keywords, text } = loadRow(row, corpora);
    const messages = messagesOf(text);
    const builds = [
      await realCall(ours, keywords),
      await realCall(release, keywords),
      await realCall(ours, keywords, oldFolds),
    ];
    const [short, shortBefore, shortAlike] = await race(builds.map(({ call }) => onEach(messages, call)));
    const [whole, wholeBefore, wholeAlike] = await race(builds.map(({ call }) => onEach([text], call)));
    const alike = [shortBefore.ratio / shortAlike.ratio, wholeBefore.ratio / wholeAlike.ratio];
    ratios.push([shortBefore.ratio, wholeBefore.ratio, ...alike]);
    printRow([
      row,
      (builds[0].call(text).matches.length / messages.length).toFixed(2),
      `${figure(messages.length / short.ms)} (${shortBefore.ratio.toFixed(2)}x)`,
      `${figure(text.length / whole.ms / 1000)} (${wholeBefore.ratio.toFixed(2)}x)`,
      ...alike.map((ratio) => `${ratio.toFixed(2)}x`),
    ]);
    for (const { close } of builds) await close();
  }
  const means = ratios[0].map((_, i) => `${geometricMean(ratios.map((row) => row[i])).toFixed(2)}x`);
  printRow(['Geometric mean', '', ...means]);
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

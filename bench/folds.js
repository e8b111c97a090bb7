// node bench/folds.js [speed] [caught] [extra] [cost] [--corpora DIR]
//
// DIR holds moderation.txt (the keywords) and the clean texts, gzipped or not. Without it, both are generated.
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import * as acor from '../dist/index.js';
import { ALL_FOLDS } from '../dist/runtime/folds/folds.js';
import { inTurns, meanMs } from './engine/measure.js';
import { figure, megabytes, printHead, printRow, times } from './engine/report.js';
import { loadWorkload, readCorpus, seededRandom } from './engine/workloads.js';
import { disguiser } from './folds/disguises.js';
import { obscenityFinder } from './folds/obscenity.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { corpora: { type: 'string' } },
});
const { corpora } = values;

const CHOICES = [['none', []], ...ALL_FOLDS.map((fold) => [fold.name, [fold]]), ['all', ALL_FOLDS]];
const CLEAN_TEXTS = ['en', 'ru', 'zh', 'ko', 'urls'];
/** `obscenity` runs one regular expression a keyword, so the whole text would take it seconds a round. */
const TIMED_UNITS = 100_000;
const MESSAGE_UNITS = 100;
const DISGUISES_A_WORD = 2;

const { keywords, text } = loadWorkload('moderation', corpora);
const matcher = await acor.createMatcher(keywords);
const searcherOf = (source, folds) => (folds.length > 0 ? acor.withFolds(source, folds) : source);
const count = (number) => number.toLocaleString('en');

async function speed() {
  const sample = text.slice(0, TIMED_UNITS);
  const messages = sample.match(new RegExp(`.{1,${MESSAGE_UNITS}}`, 'gs')).slice(0, 100);
  const few = loadWorkload('en-100', corpora).keywords;
  printHead(`Speed with ${count(keywords.length)} keywords, and how many times obscenity's it is`, [
    'Fold',
    'Text, M units/s',
    'Messages, k/s',
    'Text with 100 keywords, M units/s',
  ]);
  for (const [name, folds] of CHOICES) {
    const contest = async (list, run, work) => {
      const searcher = await searcherOf(await acor.createMatcher(list), folds);
      const finders = [(each) => searcher.findMatches(each), obscenityFinder(list, name)];
      const jobs = finders.map((find) => () => meanMs(() => run(find), 60));
      const [ours, theirs] = await inTurns(jobs, 5);
      return `${figure(work / ours.ms)} (${times(theirs.ratio)})`;
    };
    printRow([
      name,
      await contest(keywords, (find) => find(sample), sample.length / 1000),
      await contest(keywords, (find) => messages.map(find), messages.length),
      await contest(few, (find) => find(sample), sample.length / 1000),
    ]);
  }
}

async function caught() {
  const words = keywords.filter((keyword) => /^[a-z]{4,}$/.test(keyword));
  const disguise = disguiser(seededRandom(1));
  const everything = await searcherOf(matcher, ALL_FOLDS);
  printHead('Disguises in which the keyword is found', [
    'Disguise',
    'Tried',
    'No fold',
    'Its fold',
    'Every fold',
    'obscenity',
  ]);
  for (const [name, folds] of CHOICES.slice(1)) {
    const trials = words
      .flatMap((word) => Array.from({ length: DISGUISES_A_WORD }, () => [word, disguise[name](word)]))
      .filter(([word, disguised]) => disguised !== word);
    const searchers = [matcher, await searcherOf(matcher, folds), everything];
    const finders = [
      ...searchers.map((searcher) => (each) => searcher.find(each)),
      obscenityFinder(words, name),
    ];
    const share = (find) =>
      trials.filter(([word, disguised]) => find(disguised).includes(word)).length / trials.length;
    printRow([name, count(trials.length), ...finders.map((find) => `${(share(find) * 100).toFixed(1)}%`)]);
  }
}

/** The matches that touch no text that is matched without folds. */
function extraHits(searcher, clean, wholeWord) {
  const options = { kind: 'leftmost-longest', wholeWord };
  const isMatched = new Uint8Array(clean.length);
  for (const { start, end } of matcher.findMatches(clean, options)) isMatched.fill(1, start, end);
  return searcher
    .findMatches(clean, options)
    .filter(({ start, end }) => !isMatched.subarray(start, end).includes(1));
}

async function extra() {
  const texts = corpora
    ? CLEAN_TEXTS.map((name) => [name, readCorpus(corpora, name)])
    : [['generated', text]];
  printHead("Extra hits on clean text: with wholeWord: 'mixed', and (in brackets) with no boundary", [
    'Fold',
    ...texts.map(([name, clean]) => `${name}, ${figure(clean.length / 1e6)} M units`),
    'Commonest, with the boundary',
  ]);
  const cell = (hitsWith) => `${count(hitsWith('mixed'))} (${count(hitsWith(false))})`;
  const plainHits = (clean) => (wholeWord) => matcher.count(clean, { kind: 'leftmost-longest', wholeWord });
  printRow(['hits with no fold', ...texts.map(([, clean]) => cell(plainHits(clean))), '']);
  for (const [name, folds] of CHOICES.slice(1)) {
    const searcher = await searcherOf(matcher, folds);
    const causes = new Map();
    for (const [, clean] of texts) {
      for (const { keyword, start, end } of extraHits(searcher, clean, 'mixed')) {
        const cause = `${JSON.stringify(clean.slice(start, end).toLowerCase())} as ${keyword}`;
        causes.set(cause, (causes.get(cause) ?? 0) + 1);
      }
    }
    const commonest = [...causes].sort((a, b) => b[1] - a[1]).slice(0, 3);
    printRow([
      name,
      ...texts.map(([, clean]) => cell((wholeWord) => extraHits(searcher, clean, wholeWord).length)),
      commonest.map(([cause, hits]) => `${cause} (${hits})`).join(', '),
    ]);
  }
}

async function bundleBytes(names) {
  const { outputFiles } = await build({
    stdin: { contents: `export { ${names} } from '../dist/index.js';`, resolveDir: import.meta.dirname },
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  });
  return gzipSync(outputFiles[0].contents).length;
}

async function cost() {
  const large = await acor.createMatcher(loadWorkload('en-large', corpora).keywords);
  const plainBytes = await bundleBytes(['createMatcher']);
  printHead(`What withFolds adds. The large matcher itself takes ${megabytes(large.memoryBytes)} MB`, [
    'Fold',
    'Bundle, KB gzipped',
    ...[matcher, large].flatMap(({ size }) => [`${count(size)} keywords: ms`, 'MB']),
  ]);
  for (const [name, folds] of CHOICES.slice(1)) {
    const exported = Object.entries(acor).flatMap(([key, value]) => (folds.includes(value) ? key : []));
    const cells = [
      figure(((await bundleBytes(['createMatcher', 'withFolds', ...exported])) - plainBytes) / 1000),
    ];
    for (const source of [matcher, large]) {
      cells.push(figure(await meanMs(() => acor.withFolds(source, folds), 200)));
      cells.push(megabytes((await acor.withFolds(source, folds)).memoryBytes));
    }
    printRow([name, ...cells]);
  }
}

const SUITES = { speed, caught, extra, cost };
const unknown = positionals.find((name) => !Object.hasOwn(SUITES, name));
if (unknown)
  throw new Error(`There is no suite "${unknown}". Choose from: ${Object.keys(SUITES).join(', ')}`);
for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES)) await SUITES[name]();

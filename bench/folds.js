// node bench/folds.js [caught] [extra] [cost] [worst] [large] [--corpora DIR]
//
// DIR holds moderation.txt (the keywords) and the clean texts, gzipped or not. Without it, both are generated.
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import * as acor from '../dist/index.js';
import { ALL_FOLDS } from '../dist/runtime/folds/folds.js';
import { importRelease, LAST_RELEASE } from '../test/support/release.js';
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

const SINGLES = [...acor.moderationFolds, acor.foldInflections].map((fold) => [fold.name, [fold]]);
const CHOICES = [
  ...SINGLES,
  ['all', ALL_FOLDS],
  ['spelling', acor.spellingFolds],
  ['moderation', acor.moderationFolds],
];
const CLEAN_TEXTS = ['en', 'ru', 'zh', 'ko', 'urls'];
const COSTED = ['leet', 'han', 'inflections', 'spelling', 'moderation'];
const DISGUISES_A_WORD = 2;

const { keywords, text } = loadWorkload('moderation', corpora);
const matcher = await acor.createMatcher(keywords);
const release = await importRelease('index', LAST_RELEASE);
const released = await release.withFolds(await release.createMatcher(keywords), release.moderationFolds);
const searcherOf = (source, folds) => (folds.length > 0 ? acor.withFolds(source, folds) : source);
const count = (number) => number.toLocaleString('en');

async function caught() {
  const words = keywords.filter((keyword) => /^[a-z]{4,}$/.test(keyword));
  const disguise = disguiser(seededRandom(1));
  const everything = await searcherOf(matcher, acor.moderationFolds);
  printHead('Disguises in which the keyword is found', [
    'Disguise',
    'Tried',
    'No fold',
    'Its fold',
    'Every fold',
    'In 0.1.0',
    'obscenity',
  ]);
  for (const [name, folds] of CHOICES.filter(([name]) => name in disguise)) {
    const trials = words
      .flatMap((word) => Array.from({ length: DISGUISES_A_WORD }, () => [word, disguise[name](word)]))
      .filter(([word, disguised]) => disguised !== word);
    const searchers = [matcher, await searcherOf(matcher, folds), everything, released];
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
  for (const [name, folds] of [...CHOICES, ['moderation, in 0.1.0']]) {
    const searcher = folds ? await searcherOf(matcher, folds) : released;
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

/** What a program loads at once, without the chunks that it would fetch on demand. */
async function bundleBytes(names) {
  const { outputFiles, metafile } = await build({
    stdin: { contents: `export { ${names} } from '../dist/index.js';`, resolveDir: import.meta.dirname },
    bundle: true,
    minify: true,
    splitting: true,
    format: 'esm',
    outdir: 'unwritten',
    write: false,
    metafile: true,
  });
  const loaded = new Set(['unwritten/stdin.js']);
  for (const path of loaded)
    for (const each of metafile.outputs[path].imports)
      if (each.kind === 'import-statement') loaded.add(each.path);
  const files = outputFiles.filter((file) => [...loaded].some((path) => file.path.endsWith(path)));
  return gzipSync(Buffer.concat(files.map((file) => file.contents))).length;
}

async function cost() {
  const large = await acor.createMatcher(loadWorkload('en-large', corpora).keywords);
  const plainBytes = await bundleBytes(['createMatcher']);
  printHead(`What withFolds adds. The large matcher itself takes ${megabytes(large.memoryBytes)} MB`, [
    'Fold',
    'Bundle, KB gzipped',
    ...[matcher, large].flatMap(({ size }) => [`${count(size)} keywords: ms`, 'MB']),
  ]);
  for (const [name, folds] of CHOICES.filter(([name]) => COSTED.includes(name))) {
    const exported = Object.entries(acor).flatMap(([key, value]) => (folds.includes(value) ? key : []));
    const cells = [
      figure(((await bundleBytes(['createMatcher', 'withFolds', ...exported])) - plainBytes) / 1000),
    ];
    for (const source of [matcher, large]) {
      // Once, since a matcher keeps what it has folded.
      const started = performance.now();
      const { memoryBytes } = await acor.withFolds(source, folds);
      cells.push(figure(performance.now() - started), megabytes(memoryBytes));
    }
    printRow([name, ...cells]);
  }
}

/** Each text is one piece, repeated. It keeps the verifier, or the variants, as busy as it can. */
const WORST_CASES = {
  'One letter, as a run': [['aardvark', 'aaa'], 'a'],
  'One letter, with separators': [['aardvark', 'aaab'], 'a.'],
  'Ambiguous characters': [['spam', 'ass', 'a$$'], '$!@*'],
  'Keywords with one skeleton': [
    Array.from({ length: 60 }, (_, i) => `a${'b'.repeat(i + 1)}c`),
    'abbbbbbb.c ',
  ],
  'A long keyword that overlaps itself': [['ab'.repeat(2000)], 'a b '],
  'Every kind of ambiguous character': [['spam', 'darn', '骗子'], 'd*Ν(™ͅ$×骗1ㄷㅗ'],
  Stars: [['darn', 'dare', 'aaaa'], 'd*a*'],
  'One padded word': [['spam', 'pa'], `sp${'a\u200b'.repeat(24_998)}m `],
  'One chain of keywords': [['scam'], 'scam'],
  'Marks without a letter': [['spam'], '\u0301\u200b'],
};

async function worst() {
  printHead('Worst cases with every fold', ['Text', 'M units/s', 'Ten times the text']);
  for (const [name, [list, piece]] of Object.entries(WORST_CASES)) {
    const searcher = await acor.withFolds(await acor.createMatcher(list), acor.moderationFolds);
    const texts = [50_000, 500_000].map((length) => piece.repeat(length / piece.length));
    const [, long] = await inTurns(
      texts.map(
        (each) => () =>
          meanMs(() => searcher.count(each, { wholeWord: name.includes('chain') && 'auto' }), 60),
      ),
      3,
    );
    printRow([name, figure(texts[1].length / long.ms / 1000), times(long.ratio)]);
  }
}

/** What the censored fold adds to the cost of the moderation folds on a large list. */
async function large() {
  const { keywords: many } = loadWorkload('en-large', corpora);
  const choices = [acor.moderationFolds.filter((fold) => fold !== acor.foldCensored), acor.moderationFolds];
  const bytes = [];
  const results = await inTurns(
    choices.map((folds, i) => async () => {
      const source = await acor.createMatcher(many);
      const started = performance.now();
      bytes[i] = (await acor.withFolds(source, folds)).memoryBytes;
      return performance.now() - started;
    }),
    3,
  );
  printHead(`withFolds on ${count(many.length)} keywords`, ['Folds', 'ms', 'MB']);
  for (const [i, name] of ['moderation, less censored', 'moderation'].entries())
    printRow([name, `${figure(results[i].ms)} (${times(results[i].ratio)})`, megabytes(bytes[i])]);
}

const SUITES = { caught, extra, cost, worst, large };
const unknown = positionals.find((name) => !Object.hasOwn(SUITES, name));
if (unknown)
  throw new Error(`There is no suite "${unknown}". Choose from: ${Object.keys(SUITES).join(', ')}`);
for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES)) await SUITES[name]();

// Measures that need no peer: growth with the input, ten times the usual size, many matchers, and threads.
import { availableParallelism } from 'node:os';
import { createMatcher } from 'acor-wasm';
import { inTurns, meanMs } from './measure.js';
import { figure, megabytes, printHead, printRow, times } from './report.js';
import { flatten, loadWorkload, scaleKeywords, textAround } from './workloads.js';
import { loadWorstCase, WORST_CASE_NAMES } from './worst-cases.js';

const repeatTo = (text, units) => flatten(text.repeat(Math.ceil(units / text.length)).slice(0, units));
const timed = (run) => () => meanMs(run, 100);

export async function linearity() {
  printHead('Time for ten times the text', ['Case', '1M units, ms', '10M units, ms', 'Ratio']);
  for (const name of WORST_CASE_NAMES) {
    const [short, long] = [loadWorstCase(name), loadWorstCase(name, 10_000_000)];
    const matcher = await createMatcher(short.keywords);
    const [once, tenfold] = await inTurns(
      [short, long].map(({ text }) => timed(() => matcher.count(text))),
      5,
    );
    printRow([name, figure(once.ms), figure(tenfold.ms), times(tenfold.ratio)]);
  }
}

export async function tenTimes() {
  printHead('10M keywords, 100 MB of text', ['Dictionary', 'Build, ms', 'Memory, MB', 'Scan, M units/s']);
  for (const pattern of ['shared', 'hex', 'korean']) {
    const keywords = scaleKeywords(pattern, 10_000_000);
    const text = repeatTo(textAround(keywords, undefined, 10_000_000), 100_000_000);
    const start = performance.now();
    const matcher = await createMatcher(keywords);
    const buildMs = performance.now() - start;
    keywords.length = 0;
    const scanMs = await meanMs(() => matcher.findMatches(text).length, 1000);
    printRow([pattern, figure(buildMs), megabytes(matcher.memoryBytes), figure(text.length / scanMs / 1000)]);
  }
}

export async function manyMatchers() {
  printHead('Creating and dropping matchers', ['Matchers', 'Seconds', 'RSS, MB']);
  const start = performance.now();
  for (let made = 1; made <= 50_000; made++) {
    const matcher = await createMatcher([`keyword ${made}`]);
    if (!matcher.contains(`a keyword ${made}`)) throw new Error('a matcher missed its keyword');
    if (made % 10_000 === 0) {
      printRow([
        figure(made),
        figure((performance.now() - start) / 1000),
        megabytes(process.memoryUsage.rss()),
      ]);
    }
  }
}

export async function parallel(names, corpora) {
  printHead(`Parallel search of 32M units on ${availableParallelism()} cores`, [
    'Workload',
    'find, ms',
    'findParallel, ms',
    'Speed-up',
  ]);
  const policy = { folds: ['moderation'], wholeWord: 'auto' };
  for (const [name, options] of [...names.map((each) => [each, {}]), ['moderation', { policy }]]) {
    const { keywords, text: short } = loadWorkload(name, corpora);
    const text = repeatTo(short, 32_000_000);
    const matcher = await createMatcher(keywords, options);
    await matcher.findParallel(text);
    const [threaded, serial] = await inTurns(
      [timed(async () => (await matcher.findParallel(text)).length), timed(() => matcher.find(text).length)],
      5,
    );
    printRow([
      options.policy ? `${name}, with folds` : name,
      figure(serial.ms),
      figure(threaded.ms),
      times(serial.ratio),
    ]);
  }
}

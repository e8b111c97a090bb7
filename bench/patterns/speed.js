// `findMatches` beside the loop, cold, in streams, and on hostile input.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { createMatcher } from '../../dist/index.js';
import { messagesOf, onEach } from '../calls/timing.js';
import { geometricMean, inTurns, meanMs, median } from '../engine/measure.js';
import { figure, megabytes, printHead, printRow, times } from '../engine/report.js';
import { flatten } from '../engine/workloads.js';
import { loadWorstCase, PATTERN_CASE_NAMES } from '../engine/worst-cases.js';
import { COMMON_ROWS, loadRow, loopOver, matcherOf, ROWS } from './sets.js';

const ROUNDS = 5;
const ROUND_MS = 40;
/** The loop is slow, so it reads every so-manyth stretch of the text: this many units for each pattern of the set. */
const LOOP_BUDGET = 2e7;
const STRETCH_UNITS = 1000;

function sampleOf(text, patternCount) {
  const stretches = text.match(new RegExp(`.{1,${STRETCH_UNITS}}`, 'gsu'));
  const every = Math.ceil((text.length * patternCount) / LOOP_BUDGET);
  return flatten(stretches.filter((_, i) => i % every === 0).join(''));
}

/** Our units a millisecond, and how many times the loop's that is. */
async function raceLoop(ours, ourUnits, loop, loopUnits) {
  await meanMs(ours, ROUND_MS * 4);
  await meanMs(loop, ROUND_MS);
  const [own, theirs] = await inTurns(
    [
      async () => (await meanMs(ours, ROUND_MS)) / ourUnits,
      async () => (await meanMs(loop, ROUND_MS)) / loopUnits,
    ],
    ROUNDS,
  );
  return { speed: 1 / own.ms, ratio: theirs.ratio };
}

async function loopTable(title, rows, corpora) {
  printHead(title, ['Patterns / text', 'Count', 'Matches', 'Text, M units/s', 'Messages, k/s']);
  const ratios = new Map();
  for (const row of rows) {
    const { sources, text } = loadRow(row, corpora);
    const matcher = await matcherOf(sources);
    const ours = (each) => matcher.findMatches(each);
    const loop = loopOver(sources);
    const sample = sampleOf(text, sources.length);
    const [messages, sampled] = [messagesOf(text), messagesOf(sample)];
    const whole = await raceLoop(onEach([text], ours), text.length, onEach([sample], loop), sample.length);
    const short = await raceLoop(
      onEach(messages, ours),
      messages.length,
      onEach(sampled, loop),
      sampled.length,
    );
    ratios.set(row, [whole.ratio, short.ratio]);
    printRow([
      row,
      sources.length,
      ours(text).length,
      `${figure(whole.speed / 1000)} (${times(whole.ratio)})`,
      `${figure(short.speed)} (${times(short.ratio)})`,
    ]);
  }
  return ratios;
}

export async function besideLoop({ corpora, isChosen }) {
  const ratios = await loopTable(
    'findMatches, and how many times a RegExp loop',
    ROWS.filter(isChosen),
    corpora,
  );
  const withLiterals = [...ratios].filter(([row]) => !row.startsWith('identifiers'));
  if (withLiterals.length < 2) return;
  const means = [0, 1].map((i) => times(geometricMean(withLiterals.map(([, pair]) => pair[i]))));
  printRow(['Geometric mean, less identifiers', '', '', ...means]);
}

export async function commonLiterals({ corpora, isChosen }) {
  await loopTable('The same, where literals are common', COMMON_ROWS.filter(isChosen), corpora);
}

export function firstPasses({ corpora, isChosen }) {
  printHead('The first pass as a share of warm speed; medians of 3 processes', [
    'Patterns / text',
    'In a new process',
    'After another build',
    'After a load',
    'Build in a new process, ms',
    'Longest slice of a live build, ms',
    'Memory, MB',
  ]);
  for (const row of ROWS.filter(isChosen)) {
    const script = join(import.meta.dirname, 'first-pass.js');
    const runs = [1, 2, 3].map(() => JSON.parse(execFileSync(process.execPath, [script, row, corpora])));
    const of = (name) => median(runs.map((run) => run[name]));
    const shares = ['inNewProcess', 'afterBuild', 'afterLoad'].map((name) => of(name).toFixed(2));
    printRow([row, ...shares, figure(of('buildMs')), figure(of('sliceMs')), megabytes(of('memoryBytes'))]);
  }
}

export async function streams({ corpora, isChosen }) {
  printHead('A stream in pieces of 4 characters', ['Patterns / text', 'Microseconds a piece']);
  for (const row of ROWS.filter(isChosen)) {
    const { sources, text } = loadRow(row, corpora);
    const matcher = await matcherOf(sources);
    const pieces = text.slice(0, 20_000).match(/.{1,4}/gsu);
    const run = () => {
      const stream = matcher.openStream();
      for (const piece of pieces) stream.write(piece);
      stream.write(undefined);
    };
    await meanMs(run, 200);
    printRow([row, figure(((await meanMs(run, 200)) / pieces.length) * 1000)]);
  }
}

export async function hostileCases({ isChosen }) {
  printHead('Hostile patterns: time for ten times the text', [
    'Case',
    '200k units, ms',
    '2M units, ms',
    'Ratio',
  ]);
  for (const name of PATTERN_CASE_NAMES.filter(isChosen)) {
    const [short, long] = [loadWorstCase(name, 200_000), loadWorstCase(name, 2_000_000)];
    const matcher = await createMatcher(short.keywords);
    matcher.count(short.text);
    const [once, tenfold] = await inTurns(
      [short, long].map(
        ({ text }) =>
          () =>
            meanMs(() => matcher.count(text), ROUND_MS),
      ),
      1,
    );
    printRow([name, figure(once.ms), figure(tenfold.ms), times(tenfold.ratio)]);
  }
}

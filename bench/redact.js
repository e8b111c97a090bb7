// node bench/redact.js [rewriter] [json] [--corpora DIR]
import { parseArgs } from 'node:util';
import { personalData, secrets } from '../dist/detectors.js';
import * as acor from '../dist/index.js';
import { redactJson } from '../dist/redact.js';
import { importRelease } from '../test/support/release.js';
import { inTurns, meanMs } from './engine/measure.js';
import { figure, printHead, printRow } from './engine/report.js';
import { loadWorkload } from './engine/workloads.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { corpora: { type: 'string' } },
});
const { keywords, text } = loadWorkload('en-10k', values.corpora);
const ROUNDS = 9;
const LINE_BYTES = 300;

async function rewriter() {
  const pieces = text.slice(0, 100_000).match(/.{1,4}/gs);
  const released = await (await importRelease()).createMatcher(keywords);
  const matcher = await acor.createMatcher(keywords);
  printHead('Four-character pieces, in thousands a second', [
    'Options',
    "The release's replaceStream",
    'rewriter',
    'Ratio',
  ]);
  for (const options of [{}, { wholeWord: true }]) {
    const ours = () => {
      const rewriter = matcher.rewriter('[redacted]', options);
      let output = '';
      for (const piece of pieces) output += rewriter.push(piece);
      return output + rewriter.flush();
    };
    const theirs = async () => {
      let output = '';
      for await (const piece of ReadableStream.from(pieces).pipeThrough(
        released.replaceStream('[redacted]', options),
      )) {
        output += piece;
      }
      return output;
    };
    if (ours() !== (await theirs())) throw new Error('the two give different texts');
    const [now, before] = await inTurns(
      [ours, theirs].map((run) => () => meanMs(run, 100)),
      ROUNDS,
    );
    printRow([
      JSON.stringify(options),
      figure(pieces.length / before.ms),
      figure(pieces.length / now.ms),
      `${figure(before.ratio)}x`,
    ]);
  }
}

/** A request's line as pino writes it. */
function logLine(id, message) {
  const req = { id, method: 'POST', url: `/v1/orders/${id * 7919}`, remoteAddress: 'gateway-eu1' };
  const fields = { level: 30, time: 1_767_225_600_000 + id, pid: 4242, hostname: 'api-7f9c', req };
  const line = (msg) =>
    `${JSON.stringify({ ...fields, res: { statusCode: 200 }, responseTime: 12.5, msg })}\n`;
  const filler = text.slice(id * 200, id * 200 + 200).replace(/[^a-z ]/gi, ' ');
  return line(message + filler.slice(0, LINE_BYTES - line(message).length));
}

async function json() {
  const people = keywords.map((word, i) => `${word} ${keywords.at(-i - 1)}`);
  const names = await acor.createMatcher(people);
  const detectors = await acor.createMatcher([...people, ...personalData, ...secrets]);
  const auto = { wholeWord: 'auto' };
  printHead(`A ${LINE_BYTES}-byte log line and ${people.length} names, in microseconds`, [
    'Line',
    'Parse and stringify',
    'redactJson',
    'Ratio',
  ]);
  for (const [name, message, searcher, options] of [
    ['Clean', '', names],
    ['Clean, whole words', '', names, auto],
    ['Clean, with escapes', 'GET "/a"\n', names, auto],
    ['Clean, with a percent-encoding', '/a%20b ', names, auto],
    ['Clean, no folds', '', names, { ...auto, folds: [] }],
    ['Clean, with all detectors', '', detectors, auto],
    ['One name', `${people[0]} `, names, auto],
    ['One name, no folds', `${people[0]} `, names, { ...auto, folds: [] }],
  ]) {
    const lines = Array.from({ length: 500 }, (_, id) => logLine(id, message));
    const redact = (line) => redactJson(searcher, line, '[name]', options);
    if (lines.some((line) => (redact(line) === line) !== name.startsWith('Clean')))
      throw new Error(`wrong result: ${name}`);
    const jobs = [(line) => JSON.stringify(JSON.parse(line)), redact].map(
      (run) => () => meanMs(() => lines.map(run), 50),
    );
    const [plain, ours] = await inTurns(jobs, ROUNDS);
    printRow([
      name,
      ...[plain, ours].map(({ ms }) => figure((ms * 1000) / lines.length)),
      ours.ratio.toFixed(2),
    ]);
  }
}

const SUITES = { rewriter, json };
for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES)) await SUITES[name]();

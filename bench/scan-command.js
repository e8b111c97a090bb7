// `acor scan` beside `grep -F -f` and ripgrep, as whole commands: start-up, reading the list and printing.
//
//   node bench/scan-command.js [--corpora DIR] [--megabytes 32] [--records-megabytes 128]
//     [--ignore-case] [--only NAME,...] [--rounds 3]
//
// Each command writes the line and text of every leftmost-longest match to a file. Needs a build.
// Beside the workloads, `--only` takes `workers` (JSON Lines on one thread and two) and `start-up` (beside 0.1.0).
import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { LAST_RELEASE, releasePath } from '../test/support/release.js';
import { inTurns } from './engine/measure.js';
import { figure, printHead, printRow } from './engine/report.js';
import { loadWorkload, PAIR_NAMES } from './engine/workloads.js';

const TIME_BOX_SECONDS = 10;
const RECORDS_WORKLOAD = 'moderation';

const { values } = parseArgs({
  options: {
    corpora: { type: 'string' },
    megabytes: { type: 'string', default: '32' },
    'records-megabytes': { type: 'string', default: '128' },
    'ignore-case': { type: 'boolean', default: false },
    only: { type: 'string', default: [...PAIR_NAMES, 'workers', 'start-up'].join() },
    rounds: { type: 'string', default: '3' },
  },
});

const folder = mkdtempSync(join(tmpdir(), 'acor-bench-'));
const acor = [process.execPath, fileURLToPath(new URL('../dist/cli/main.js', import.meta.url))];
const [acorCase, peerCase] = values['ignore-case'] ? [[], ['-i']] : [['--case-sensitive'], []];
const COMMANDS = {
  'acor, list': [...acor, 'scan', '--longest', ...acorCase, '--words', 'words', 'text'],
  'acor, snapshot': [...acor, 'scan', '--longest', '--snapshot', 'snapshot', 'text'],
  grep: ['grep', '-F', '-o', '-n', ...peerCase, '-f', 'words', 'text'],
  ripgrep: ['rg', '--no-config', '-F', '-o', '-n', ...peerCase, '-f', 'words', 'text'],
};

function prepare(workload) {
  const { keywords, text } = loadWorkload(workload, values.corpora);
  // ripgrep takes the first keyword that matches, so with the longest first all three agree.
  writeFileSync(join(folder, 'words'), `${keywords.toSorted((a, b) => b.length - a.length).join('\n')}\n`);
  const copies = Math.max(1, Math.round((Number(values.megabytes) * 1e6) / Buffer.byteLength(text)));
  writeFileSync(join(folder, 'text'), `${text}\n`.repeat(copies));
  const { failure } = run([...acor, 'compile', ...acorCase, '--words', 'words', '--output', 'snapshot']);
  if (failure) throw new Error(`acor compile ${failure}`);
}

function run([program, ...args], seconds = TIME_BOX_SECONDS) {
  // Not /dev/null, for which grep stops at the first match. The C locale is its fastest, but folds only ASCII.
  const output = openSync(join(folder, 'output'), 'w');
  const env = { PATH: process.env.PATH, LC_ALL: values['ignore-case'] ? 'C.UTF-8' : 'C' };
  const started = performance.now();
  const { status, error } = spawnSync(program, args, {
    cwd: folder,
    env,
    stdio: ['ignore', output, 'ignore'],
    timeout: seconds * 1000,
  });
  const ms = performance.now() - started;
  closeSync(output);
  if (error) return { failure: error.code === 'ETIMEDOUT' ? `over ${seconds} s` : 'not installed' };
  return status === 0 || status === 1 ? { ms } : { failure: 'fails' };
}

function countOutputLines() {
  const output = readFileSync(join(folder, 'output'));
  let count = 0;
  for (let at = output.indexOf('\n'); at >= 0; at = output.indexOf('\n', at + 1)) count++;
  return count;
}

/** A command that has failed once is not run again. */
async function compare() {
  const contenders = Object.values(COMMANDS).map((command) => ({ command }));
  const jobs = contenders.map((contender) => () => {
    const { ms = Number.POSITIVE_INFINITY, failure } = contender.failure ? contender : run(contender.command);
    contender.failure = failure;
    contender.matches ??= countOutputLines();
    return ms;
  });
  const times = await inTurns(jobs, Number(values.rounds));
  return contenders.map((contender, i) => ({ ...contender, ms: times[i].ms }));
}

async function compareWithPeers(workloads) {
  const idle = figure(run([process.execPath, '--eval', '']).ms);
  printHead(`About ${values.megabytes} MB of text, in milliseconds. Node alone starts in ${idle}`, [
    ...['Workload', 'Matches', ...Object.keys(COMMANDS)],
    ...['Best peer / list', 'Best peer / snapshot'],
  ]);
  for (const workload of workloads) {
    prepare(workload);
    const results = await compare();
    const [fromList, fromSnapshot, ...peers] = results;
    const cells = results.map(
      ({ failure, ms, matches }) =>
        failure ?? `${figure(ms)}${matches === fromList.matches ? '' : ` (${matches} matches)`}`,
    );
    const bestPeer = Math.min(...peers.map(({ ms }) => ms));
    const ratios = [fromList, fromSnapshot].map(({ ms }) => bestPeer / ms);
    const shown = ratios.map((ratio) => (Number.isFinite(ratio) ? `${ratio.toFixed(2)}x` : '-'));
    printRow([workload, fromList.matches.toLocaleString('en'), ...cells, ...shown]);
  }
}

function timed(command) {
  return () => {
    const { ms, failure } = run(command, 600);
    if (failure) throw new Error(`${command.join(' ')}: ${failure}`);
    return ms;
  };
}

/** A moderation list with its policy, over chat messages with ids. */
async function compareWorkers() {
  const { keywords, text } = loadWorkload(RECORDS_WORKLOAD, values.corpora);
  writeFileSync(join(folder, 'words'), keywords.join('\n'));
  writeFileSync(join(folder, 'policy.json'), JSON.stringify({ folds: ['moderation'], wholeWord: 'auto' }));
  const messages = text.match(/.{1,200}/gsu);
  const records = messages.map((message, id) => `${JSON.stringify({ id, text: message })}\n`).join('');
  const copies = Math.ceil((Number(values['records-megabytes']) * 1e6) / Buffer.byteLength(records));
  writeFileSync(join(folder, 'records'), records.repeat(copies));
  const count = (messages.length * copies).toLocaleString('en');
  printHead(`${count} records of JSON Lines, in milliseconds`, ['Command', 'One worker', 'Two', 'Speed-up']);
  for (const command of ['check', 'scan']) {
    const line = [...acor, command, '-f', 'words', '--policy', 'policy.json', '--field', 'text', 'records'];
    const jobs = ['1', '2'].map((workers) => timed([...line, '--workers', workers]));
    const [one, two] = await inTurns(jobs, Number(values.rounds));
    printRow([command, figure(one.ms), figure(two.ms), `${(1 / two.ratio).toFixed(2)}x`]);
  }
}

async function compareStartUp() {
  const release = [process.execPath, releasePath('dist/cli/main.js', LAST_RELEASE)];
  writeFileSync(join(folder, 'words'), 'spam\nfree money\n');
  writeFileSync(join(folder, 'text'), 'Get FREE MONEY now\n');
  timed([...release, 'compile', '--words', 'words', '--output', 'snapshot'])();
  printHead('One short line, in milliseconds', ['Command', '0.1.0', 'Now', 'Time, of 0.1.0']);
  for (const line of [
    'version',
    'scan -f words text',
    'scan --snapshot snapshot text',
    'mask -f words text',
  ]) {
    const jobs = [release, acor].map((program) => timed([...program, ...line.split(' ')]));
    const [before, now] = await inTurns(jobs, 5 * Number(values.rounds));
    printRow([line, figure(before.ms), figure(now.ms), `${now.ratio.toFixed(2)}x`]);
  }
}

try {
  const chosen = values.only.split(',');
  const workloads = chosen.filter((name) => name !== 'workers' && name !== 'start-up');
  if (workloads.length > 0) await compareWithPeers(workloads);
  if (chosen.includes('workers')) await compareWorkers();
  if (chosen.includes('start-up')) await compareStartUp();
} finally {
  rmSync(folder, { recursive: true });
}

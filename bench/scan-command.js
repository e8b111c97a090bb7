// `acor scan` beside `grep -F -f` and ripgrep, as whole commands: start-up, reading the list and printing.
//
//   node bench/scan-command.js [--corpora DIR] [--megabytes 32] [--ignore-case] [--only NAME,...] [--rounds 3]
//
// Each command writes the line and text of every leftmost-longest match to a file. Needs a build.
import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { inTurns } from './engine/measure.js';
import { figure, printHead, printRow } from './engine/report.js';
import { loadWorkload, PAIR_NAMES } from './engine/workloads.js';

const TIME_BOX_SECONDS = 10;

const { values } = parseArgs({
  options: {
    corpora: { type: 'string' },
    megabytes: { type: 'string', default: '32' },
    'ignore-case': { type: 'boolean', default: false },
    only: { type: 'string', default: PAIR_NAMES.join() },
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

function run([program, ...args]) {
  // Not /dev/null, for which grep stops at the first match. The C locale is its fastest, but folds only ASCII.
  const output = openSync(join(folder, 'output'), 'w');
  const env = { PATH: process.env.PATH, LC_ALL: values['ignore-case'] ? 'C.UTF-8' : 'C' };
  const started = performance.now();
  const { status, error } = spawnSync(program, args, {
    cwd: folder,
    env,
    stdio: ['ignore', output, 'ignore'],
    timeout: TIME_BOX_SECONDS * 1000,
  });
  const ms = performance.now() - started;
  closeSync(output);
  if (error) return { failure: error.code === 'ETIMEDOUT' ? `over ${TIME_BOX_SECONDS} s` : 'not installed' };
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

try {
  const idle = figure(run([process.execPath, '--eval', '']).ms);
  printHead(`About ${values.megabytes} MB of text, in milliseconds. Node alone starts in ${idle}`, [
    ...['Workload', 'Matches', ...Object.keys(COMMANDS)],
    ...['Best peer / list', 'Best peer / snapshot'],
  ]);
  for (const workload of values.only.split(',')) {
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
} finally {
  rmSync(folder, { recursive: true });
}

// `count` beside Hyperscan, through hyperscan.c. Both are case-sensitive on lowercased text, and must agree.
import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { geometricMean, inTurns, meanMs } from '../engine/measure.js';
import { figure, printHead, printRow, times } from '../engine/report.js';
import { loadWorkload, PAIR_NAMES } from '../engine/workloads.js';

const ROUNDS = 11;
const ROUND_MS = 40;

/**
 * Runs `use` with a function that starts Hyperscan on a list and a text, or says that Hyperscan is absent. The kind of
 * a list is `keywords` or `patterns`.
 */
export async function withHyperscan(use) {
  const folder = mkdtempSync(join(tmpdir(), 'acor-hyperscan-'));
  const program = join(folder, 'hyperscan');
  const start = async (list, text, kind) => {
    writeFileSync(join(folder, 'list'), list.join('\n'));
    writeFileSync(join(folder, 'text'), text);
    const peer = spawn(program, ['list', 'text', kind], { cwd: folder, stdio: ['pipe', 'pipe', 'inherit'] });
    const lines = createInterface(peer.stdout)[Symbol.asyncIterator]();
    const reply = async () => (await lines.next()).value.split(' ').map(Number);
    const [buildMs] = await reply();
    const scan = async (budgetMs) => {
      peer.stdin.write(`${budgetMs}\n`);
      const [count, ms] = await reply();
      return { count, ms };
    };
    return { buildMs, scan, close: () => peer.stdin.end() };
  };
  try {
    const source = join(import.meta.dirname, 'hyperscan.c');
    if (spawnSync('cc', ['-O2', source, '-lhs', '-o', program]).status === 0) await use(start);
    else
      console.log(
        "\nHyperscan is absent, and is not compared. It takes a C compiler and Debian's libhyperscan-dev.",
      );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function contest(acor, start, workload) {
  const keywords = [...new Set(workload.keywords.map((keyword) => acor.normalizeKeyword(keyword)))];
  const text = workload.text.toLowerCase();
  const peer = await start(keywords, text, 'keywords');
  let matcher;
  const buildMs = await meanMs(
    async () => (matcher = await acor.createMatcher(keywords, { caseSensitive: true })),
    100,
  );
  await meanMs(() => matcher.count(text), 200);
  const theirs = async () => {
    const { count, ms } = await peer.scan(ROUND_MS);
    if (count !== matcher.count(text))
      throw new Error(`Hyperscan counts ${count}, and we ${matcher.count(text)}`);
    return ms;
  };
  const [own, other] = await inTurns([() => meanMs(() => matcher.count(text), ROUND_MS), theirs], ROUNDS);
  peer.close();
  return {
    speeds: [other, own].map(({ ms }) => text.length / ms / 1000),
    ratio: other.ratio,
    build: peer.buildMs / buildMs,
  };
}

export function hyperscan({ ours, corpora, isChosen }) {
  return withHyperscan(async (start) => {
    printHead('count beside Hyperscan', [
      'Workload',
      'Hyperscan, M units/s',
      'Ours',
      'Ratio',
      'Our build, times as fast',
    ]);
    const ratios = [];
    for (const name of PAIR_NAMES.filter(isChosen)) {
      const { speeds, ratio, build } = await contest(ours, start, loadWorkload(name, corpora));
      ratios.push(ratio);
      printRow([name, ...speeds.map(figure), ratio.toFixed(2), times(build)]);
    }
    printRow(['Geometric mean', '', '', geometricMean(ratios).toFixed(2), '']);
  });
}

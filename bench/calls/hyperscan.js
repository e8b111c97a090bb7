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

async function contest(acor, folder, workload) {
  const keywords = [...new Set(workload.keywords.map((keyword) => acor.normalizeKeyword(keyword)))];
  const text = workload.text.toLowerCase();
  writeFileSync(join(folder, 'keywords'), keywords.join('\n'));
  writeFileSync(join(folder, 'text'), text);
  const peer = spawn(join(folder, 'hyperscan'), ['keywords', 'text'], {
    cwd: folder,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const lines = createInterface(peer.stdout)[Symbol.asyncIterator]();
  const reply = async () => (await lines.next()).value.split(' ').map(Number);
  const [peerBuildMs] = await reply();
  let matcher;
  const buildMs = await meanMs(
    async () => (matcher = await acor.createMatcher(keywords, { caseSensitive: true })),
    100,
  );
  await meanMs(() => matcher.count(text), 200);
  const theirs = async () => {
    peer.stdin.write(`${ROUND_MS}\n`);
    const [count, ms] = await reply();
    if (count !== matcher.count(text))
      throw new Error(`Hyperscan counts ${count}, and we ${matcher.count(text)}`);
    return ms;
  };
  const [own, other] = await inTurns([() => meanMs(() => matcher.count(text), ROUND_MS), theirs], ROUNDS);
  peer.stdin.end();
  return {
    speeds: [other, own].map(({ ms }) => text.length / ms / 1000),
    ratio: other.ratio,
    build: peerBuildMs / buildMs,
  };
}

export async function hyperscan({ ours, corpora, isChosen }) {
  const folder = mkdtempSync(join(tmpdir(), 'acor-hyperscan-'));
  try {
    const source = join(import.meta.dirname, 'hyperscan.c');
    if (spawnSync('cc', ['-O2', source, '-lhs', '-o', join(folder, 'hyperscan')]).status !== 0) {
      console.log(
        "\nHyperscan is absent, and is not compared. It takes a C compiler and Debian's libhyperscan-dev.",
      );
      return;
    }
    printHead('count beside Hyperscan', [
      'Workload',
      'Hyperscan, M units/s',
      'Ours',
      'Ratio',
      'Our build, times as fast',
    ]);
    const ratios = [];
    for (const name of PAIR_NAMES.filter(isChosen)) {
      const { speeds, ratio, build } = await contest(ours, folder, loadWorkload(name, corpora));
      ratios.push(ratio);
      printRow([name, ...speeds.map(figure), ratio.toFixed(2), times(build)]);
    }
    printRow(['Geometric mean', '', '', geometricMean(ratios).toFixed(2), '']);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

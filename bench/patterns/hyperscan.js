// `findMatches` beside Hyperscan, which in block mode reports only the ends of matches, and so does less.
import { withHyperscan } from '../calls/hyperscan.js';
import { geometricMean, inTurns, meanMs } from '../engine/measure.js';
import { figure, printHead, printRow, times } from '../engine/report.js';
import { loadRow, matcherOf, ROWS } from './sets.js';

const ROUNDS = 7;
const ROUND_MS = 40;

export function besideHyperscan({ corpora, isChosen }) {
  return withHyperscan(async (start) => {
    printHead('findMatches beside Hyperscan', [
      'Patterns / text',
      'Hyperscan, M units/s',
      'Ours',
      'Ratio',
      'Our build, times as fast',
    ]);
    const ratios = [];
    for (const row of ROWS.filter(isChosen)) {
      const { sources, text } = loadRow(row, corpora);
      const peer = await start(sources, text, 'patterns');
      let matcher;
      const buildMs = await meanMs(async () => (matcher = await matcherOf(sources)), 0);
      const ours = (budgetMs) => meanMs(() => matcher.findMatches(text), budgetMs);
      await ours(200);
      const [own, other] = await inTurns(
        [() => ours(ROUND_MS), async () => (await peer.scan(ROUND_MS)).ms],
        ROUNDS,
      );
      peer.close();
      ratios.push(other.ratio);
      const speeds = [other, own].map(({ ms }) => figure(text.length / ms / 1000));
      printRow([row, ...speeds, other.ratio.toFixed(2), times(peer.buildMs / buildMs)]);
    }
    printRow(['Geometric mean', '', '', geometricMean(ratios).toFixed(2), '']);
  });
}

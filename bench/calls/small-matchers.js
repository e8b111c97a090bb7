// A matcher of 20 keywords, as each tenant of a product has. Memory needs --expose-gc.
import { bytesInUse, inTurns, meanMs } from '../engine/measure.js';
import { figure, printHead, printRow, times } from '../engine/report.js';
import { loadWorkload } from '../engine/workloads.js';
import { sevenFolds } from './moderation.js';

const ALIVE = 20_000;
const SIZE = 20;

export async function smallMatchers({ ours, release, corpora }) {
  if (!globalThis.gc) throw new Error('Run this suite with node --expose-gc');
  const { keywords } = loadWorkload('en-10k', corpora);
  const listOf = (tenant) =>
    Array.from({ length: SIZE }, (_, i) => keywords[(tenant * 7 + i * 499) % keywords.length]);
  const building = (acor) => () => meanMs(() => acor.createMatcher(listOf(1)), 100);
  const [own, before] = await inTurns([ours, release].map(building), 9);

  const kilobytesOf = async (make) => {
    const start = await bytesInUse();
    const alive = [];
    for (let tenant = 0; tenant < ALIVE; tenant++) {
      alive.push(await make(listOf(tenant)));
      alive[tenant].maskText(`some ${listOf(tenant)[0]} text`);
    }
    return figure(((await bytesInUse()) - start) / alive.length / 1000);
  };
  const folded = async (list) => ours.withFolds(await ours.createMatcher(list), sevenFolds(ours));
  printHead(`${SIZE} keywords, ${ALIVE.toLocaleString('en')} matchers alive`, [
    'Build, µs',
    'Times the release',
    'KB each',
    'With seven folds',
  ]);
  printRow([
    figure(own.ms * 1000),
    times(before.ratio),
    await kilobytesOf(ours.createMatcher),
    await kilobytesOf(folded),
  ]);
}

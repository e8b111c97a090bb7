// The size of each form of snapshot file, and loading against building.
import { gzipSync } from 'node:zlib';
import { createMatcher, loadMatcher } from '../../dist/index.js';
import { bytesInUse, inTurns } from '../engine/measure.js';
import { figure, megabytes, printHead, printRow, times } from '../engine/report.js';
import { loadWorkload, MILLION_NAMES, PAIR_NAMES } from '../engine/workloads.js';

const ROUNDS = 5;

/** After a collection, so that neither pays for the other's garbage. */
const timed = (work) => async () => {
  await bytesInUse();
  const start = performance.now();
  await work();
  return performance.now() - start;
};

export async function snapshotFiles({ corpora, chosen }) {
  printHead('Snapshot files', [
    'Workload',
    'Keywords',
    'With tables, MB (gzipped)',
    'Keywords only, MB (gzipped)',
    'Build, ms',
    'Load with tables, ms',
    'Load keywords only, ms',
  ]);
  const sizes = (file) => `${megabytes(file.length)} (${megabytes(gzipSync(file).length)})`;
  for (const name of chosen([...PAIR_NAMES, ...MILLION_NAMES])) {
    const { keywords } = loadWorkload(name, corpora);
    const matcher = await createMatcher(keywords);
    const [whole, small] = [await matcher.toBytes(), await matcher.toBytes({ keywordsOnly: true })];
    const jobs = [() => createMatcher(keywords), () => loadMatcher(whole), () => loadMatcher(small)];
    const [build, load, rebuild] = await inTurns(jobs.map(timed), ROUNDS);
    printRow([
      name,
      matcher.size.toLocaleString('en'),
      sizes(whole),
      sizes(small),
      figure(build.ms),
      `${figure(load.ms)} (${times(1 / load.ratio)})`,
      figure(rebuild.ms),
    ]);
  }
}

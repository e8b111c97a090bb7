// npm run bench -- [SUITE...] [--corpora DIR] [--only WORKLOAD] [--plot FILE.svg]
import { writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { contest, presetContest } from './engine/contest.js';
import { plotScans } from './engine/plot.js';
import * as report from './engine/report.js';
import { linearity, manyMatchers, parallel, tenTimes } from './engine/scale.js';
import { MILLION_NAMES, PAIR_NAMES } from './engine/workloads.js';
import { WORST_CASE_NAMES } from './engine/worst-cases.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    corpora: { type: 'string' },
    only: { type: 'string', multiple: true },
    plot: { type: 'string' },
  },
});
const { corpora, only, plot } = values;
const chosen = (names) => names.filter((name) => only?.includes(name) ?? true);

async function contests(title, names, options) {
  report.printHead(title, report.CONTEST_COLUMNS);
  const results = [];
  for (const name of chosen(names)) {
    results.push(await contest(name, { corpora, ...options }));
    report.printContest(results.at(-1));
  }
  if (results.length > 1) report.printMeans(results);
  report.printNotes(results);
  return results;
}

const SUITES = {
  async workloads() {
    const results = await contests(corpora ? 'Real workloads' : 'Generated workloads', PAIR_NAMES);
    if (plot) writeFileSync(plot, plotScans(results));
  },
  million: () => contests('A million keywords', MILLION_NAMES),
  async presets() {
    report.printHead('Presets: scan speed against the default, and MB', [
      'Workload',
      'balanced',
      'speed',
      'memory-efficient',
    ]);
    for (const name of chosen([...PAIR_NAMES, ...MILLION_NAMES, 'letter-run-large'])) {
      const presets = await presetContest(name, { corpora });
      report.printRow([
        name,
        ...presets.map(({ speed, bytes }) => `${speed.toFixed(2)}, ${report.megabytes(bytes)}`),
      ]);
    }
  },
  async worst() {
    await contests('Worst cases, against the automata', WORST_CASE_NAMES, { automataOnly: true });
    if (!only) await linearity();
  },
  parallel: () => parallel(chosen(PAIR_NAMES), corpora),
  churn: manyMatchers,
  huge: tenTimes,
};

const suites = positionals.length > 0 ? positionals : ['workloads', 'million'];
const unknown = suites.find((suite) => !Object.hasOwn(SUITES, suite));
if (unknown)
  throw new Error(`There is no suite "${unknown}". Choose from ${Object.keys(SUITES).join(', ')}.`);

console.log(`Node ${process.versions.node}, ${cpus().length} x ${cpus()[0].model}`);
report.printLegend();
for (const suite of suites) await SUITES[suite]();

// node bench/calls.js [SUITE...] [--corpora DIR] [--only WORKLOAD]
//
// The calls that people make, beside the last release, Hyperscan and obscenity. All ratios are taken in turns.
import { parseArgs } from 'node:util';
import * as ours from '../dist/index.js';
import { importRelease, LAST_RELEASE } from '../test/support/release.js';
import { hyperscan } from './calls/hyperscan.js';
import { layers, spans, withEntries } from './calls/lists.js';
import { besideObscenity, besideRelease, realCallBesideRelease } from './calls/moderation.js';
import { smallMatchers } from './calls/small-matchers.js';
import { hosts, verdicts } from './calls/verdicts.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { corpora: { type: 'string' }, only: { type: 'string', multiple: true } },
});
const run = {
  ours,
  release: await importRelease('index', LAST_RELEASE),
  corpora: values.corpora,
  isChosen: (name) => values.only?.includes(name) ?? true,
};

const SUITES = {
  real: () => realCallBesideRelease(run),
  verdicts: () => verdicts(run),
  hosts: () => hosts(run),
  moderation: () => besideRelease(run, ['moderation', 'whole words']),
  plain: () => besideRelease(run, ['findMatches', 'count']),
  obscenity: () => besideObscenity(run),
  hyperscan: () => hyperscan(run),
  spans: () => spans(run),
  small: () => smallMatchers(run),
  entries: () => withEntries(run),
  layers: () => layers(run),
};
const unknown = positionals.find((name) => !Object.hasOwn(SUITES, name));
if (unknown)
  throw new Error(`There is no suite "${unknown}". Choose from ${Object.keys(SUITES).join(', ')}.`);
for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES)) await SUITES[name]();

// node bench/patterns.js [SUITE...] --corpora DIR [--only ROW]
//
// Sets of regular expressions, beside a loop of RegExps and Hyperscan. DIR holds the sets as patterns-NAME.txt, with
// one pattern a line, and the texts. The suite `worst` needs no corpora.
import { parseArgs } from 'node:util';
import { agreement } from './patterns/agreement.js';
import { besideHyperscan } from './patterns/hyperscan.js';
import { addingOne, realCallWithPatterns } from './patterns/live.js';
import { besideLoop, commonLiterals, firstPasses, hostileCases, streams } from './patterns/speed.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { corpora: { type: 'string' }, only: { type: 'string', multiple: true } },
});
const run = { corpora: values.corpora, isChosen: (name) => values.only?.includes(name) ?? true };

const SUITES = {
  agreement,
  loop: besideLoop,
  common: commonLiterals,
  hyperscan: besideHyperscan,
  first: firstPasses,
  streams,
  real: realCallWithPatterns,
  live: addingOne,
  worst: hostileCases,
};
const names = positionals.length > 0 ? positionals : Object.keys(SUITES);
const unknown = names.find((name) => !Object.hasOwn(SUITES, name));
if (unknown)
  throw new Error(`There is no suite "${unknown}". Choose from ${Object.keys(SUITES).join(', ')}.`);
if (!run.corpora && names.some((name) => name !== 'worst' && name !== 'live')) {
  throw new Error('Give --corpora DIR. Only the suites `worst` and `live` run without it.');
}
for (const name of names) await SUITES[name](run);

// node --expose-gc bench/edge.js [files] [cold] [swap] [--corpora DIR] [--only WORKLOAD_OR_SIZE]
// `cold` and `swap` read workerd's CPU time and memory from /proc, so they need Linux; `cold` needs redis-server.
import { parseArgs } from 'node:util';
import { coldStarts } from './edge/cold-starts.js';
import { snapshotFiles } from './edge/snapshot-files.js';
import { swaps } from './edge/swaps.js';

const SUITES = { files: snapshotFiles, cold: coldStarts, swap: swaps };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { corpora: { type: 'string' }, only: { type: 'string', multiple: true } },
});
const unknown = positionals.find((name) => !Object.hasOwn(SUITES, name));
if (unknown) throw new Error(`There is no suite ${unknown}; choose from ${Object.keys(SUITES).join(', ')}`);

const chosen = (names) => names.filter((name) => values.only?.includes(String(name)) ?? true);
for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES)) {
  await SUITES[name]({ corpora: values.corpora, chosen });
}

// node bench/lists.js [ROWS]
import { readList, writeList } from '../dist/lists.js';
import { figure, printHead, printRow } from './engine/report.js';
import { seededRandom } from './engine/workloads.js';

const ROWS = Number(process.argv[2] ?? 1_000_000);
const random = seededRandom(13);
const words = Array.from({ length: ROWS }, (_, id) => random().toString(36).slice(2, 10) + id.toString(36));
const rows = words.map((word, id) => `${word},${id},category ${id % 7},${id % 3 ? '' : 'yes'}`);
const lines = Buffer.from(words.join('\n'));
const hosts = Buffer.from(words.map((word) => `0.0.0.0 ${word}.example`).join('\n'));
const table = Buffer.from(`term,id,category,whole_word\n${rows.join('\n')}`);

async function timed(name, run) {
  const start = performance.now();
  const result = await run();
  printRow([name, figure((performance.now() - start) / 1000)]);
  return result;
}

printHead(`${ROWS.toLocaleString('en')} rows`, ['Job', 'Seconds']);
await timed('Read lines', () => readList(lines));
await timed('Read a hosts file', () => readList(hosts));
await timed('Preview 50 rows of a table', () => readList(table, { entries: true, limit: 50 }));
await timed('Read one column of it', () => readList(table, { column: 'term' }));
const { entries } = await timed('Read its entries', () => readList(table, { entries: true }));
await timed('Write them as CSV', () => writeList(entries, { format: 'csv' }));
const json = await timed('Write them as JSON', () => writeList(entries));
await timed('Read that JSON', () => readList(json));

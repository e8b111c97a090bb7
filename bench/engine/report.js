// Results as Markdown tables.
import { geometricMean } from './measure.js';

/** Three significant digits. */
export const figure = (value) => Number(value.toPrecision(3)).toLocaleString('en');
export const times = (ratio) => `${ratio.toFixed(ratio < 10 ? 1 : 0)}x`;
export const megabytes = (bytes) => figure(bytes / 1e6);

export function printRow(cells) {
  console.log(`| ${cells.join(' | ')} |`);
}

export function printHead(title, columns) {
  console.log(`\n## ${title}\n`);
  printRow(columns);
  printRow(columns.map(() => '---'));
}

export const CONTEST_COLUMNS = [
  'Workload',
  'Keywords',
  'Scan, M units/s',
  'Messages, k/s',
  'Build, ms',
  'Memory, MB',
];

const PEER_LETTERS = {
  '@monyone/aho-corasick/fast': 'F',
  'modern-ahocorasick': 'M',
  ahocorasick: 'A',
  fastscan: 'S',
  'RegExp alternation': 'R',
  'RegExp trie': 'T',
};

export function printLegend() {
  const peers = Object.entries(PEER_LETTERS).map(([name, letter]) => `${letter} ${name}`);
  console.log(
    `Each cell is our figure, then how many times better it is than the best peer: ${peers.join(', ')}.`,
  );
}

export function printContest({ workload, facts, scan, messages, build, memory }) {
  const cell = (value, { ratio, peer }) => `${value} (${times(ratio)} ${PEER_LETTERS[peer]})`;
  printRow([
    workload,
    facts.keywords.toLocaleString('en'),
    cell(figure(facts.units / scan.ours / 1000), scan),
    cell(figure(facts.messages / messages.ours), messages),
    cell(figure(build.ours), build),
    cell(megabytes(memory.ours), memory),
  ]);
}

export function printMeans(results) {
  const mean = (measure) => times(geometricMean(results.map((result) => result[measure].ratio)));
  printRow(['Geometric mean', '', ...['scan', 'messages', 'build', 'memory'].map(mean)]);
}

export function printNotes(results) {
  console.log();
  for (const { workload, notes } of results)
    if (notes.length > 0) console.log(`- ${workload}: ${notes.join('; ')}`);
}

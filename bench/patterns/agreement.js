// Every line of the real sets must compile as written, and match as it does in re2js and, where V8 takes it, in V8.
import { RE2JS } from 're2js';
import { readSpec } from '../../dist/runtime/patterns/syntax/spec.js';
import { seededRandom } from '../../test/support/naive.js';
import { printHead, printRow } from '../engine/report.js';
import { COMMON_ROWS, loadRow, matcherOf, ROWS } from './sets.js';

/** Of the corpus, each pattern is compared on a stretch of its own. */
const STRETCH_UNITS = 2000;
const EXAMPLES = 6;

/** A text that the node is likely to match, since the corpora hold few matches. */
function exampleOf(node, random) {
  const { below, pick, list } = random;
  if (node.kind === 'sequence') return node.items.map((item) => exampleOf(item, random)).join('');
  if (node.kind === 'choice') return exampleOf(pick(node.items), random);
  if (node.kind === 'repeat') {
    const count = Math.min(node.least + below(4), node.most);
    return list(count, () => exampleOf(node.body, random)).join('');
  }
  if (node.kind !== 'character') return '';
  // Beyond printable ASCII, RE2 and V8 differ on spaces and line breaks.
  const members = [];
  for (let i = 0; i < node.set.length; i += 2) {
    for (let unit = Math.max(node.set[i], 0x20); unit < Math.min(node.set[i + 1], 0x7f); unit++)
      members.push(unit);
  }
  return String.fromCodePoint(members.length > 0 ? pick(members) : node.set[0]);
}

function textFor(source, corpus, random) {
  const { root } = readSpec({ source, ignoresCase: false, flags: '' });
  const examples = random.list(EXAMPLES, (_, i) => {
    const example = [...exampleOf(root, random)];
    if (i % 3 === 2) example.splice(random.below(example.length), 1);
    return example.join('') + random.pick([' ', '\n', '']);
  });
  const start = random.below(corpus.length - STRETCH_UNITS);
  const stretch = corpus.slice(start, start + STRETCH_UNITS).replace(/[^\n -~]/g, '');
  return examples.slice(0, -1).join('') + stretch + examples.at(-1);
}

function inRe2(source, text) {
  const spans = [];
  for (const matcher = RE2JS.compile(source).matcher(text); matcher.find(); )
    spans.push(matcher.start(), matcher.end());
  return spans;
}

function inV8(source, text) {
  let expression;
  try {
    expression = new RegExp(source.replace(/^\(\?i\)/, ''), source.startsWith('(?i)') ? 'giu' : 'gu');
  } catch {
    return undefined;
  }
  return [...text.matchAll(expression)].flatMap((match) => [match.index, match.index + match[0].length]);
}

export async function agreement({ corpora, isChosen }) {
  printHead('Agreement with re2js and V8', [
    'Patterns / text',
    'Patterns',
    'That V8 takes',
    'Matches compared',
  ]);
  for (const row of [...ROWS, ...COMMON_ROWS].filter(isChosen)) {
    const { sources, text: corpus } = loadRow(row, corpora);
    const matcher = await matcherOf(sources);
    const random = seededRandom(1);
    let [takenByV8, matches] = [0, 0];
    for (const source of sources) {
      const text = textFor(source, corpus, random);
      const ours = matcher
        .findMatches(text)
        .flatMap(({ keyword, start, end }) => (keyword === source ? [start, end] : []));
      const oracles = [inRe2(source, text), inV8(source, text)].filter(Boolean);
      if (oracles.some((spans) => String(spans) !== String(ours))) {
        throw new Error(
          `${source} gives ${ours}, and not ${oracles.join(' or ')}, in ${JSON.stringify(text)}`,
        );
      }
      takenByV8 += oracles.length - 1;
      matches += ours.length / 2;
    }
    printRow([row, sources.length, takenByV8, matches]);
  }
}

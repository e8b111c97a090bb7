// The rules of `wholeWord` (search/boundaries.ts) as assertions, so that they take part in choosing a match.
import type { WholeWord } from '../../../format/entry.js';
import { WORD_EDGE_GAPS } from '../../../format/unicode.generated.js';
import { HANGUL_BLOCKS, UNSPACED_BLOCKS, VARIATION_SELECTORS } from '../../search/boundaries.js';
import { type CharSet, complementOf, setOfPairs, setOfRanges, unionOf, without } from './char-set.js';
import { character, choice, EMPTY, look, type Node, repeat, sequence } from './tree.js';
import { unionOfProperties } from './unicode.js';

/** How many marks are passed over to find what they are written on, and how many `-` and `_` to find a label. */
const MAX_MARKS = 8;
const MAX_JOINERS = 62;

const after = (set: CharSet) => look(true, false, character(set));
const notAfter = (set: CharSet) => look(true, true, character(set));
const before = (set: CharSet) => look(false, false, character(set));
const notBefore = (set: CharSet) => look(false, true, character(set));

function makeEdges(rule: Exclude<WholeWord, false>): [start: Node, end: Node] {
  let edge = 0;
  const word = WORD_EDGE_GAPS.map((gap) => (edge += gap));
  if (rule === true) return [notAfter(word), notBefore(word)];
  if (rule === 'prefix') return [notAfter(word), EMPTY];
  if (rule === 'suffix') return [EMPTY, notBefore(word)];

  const unspaced = setOfRanges(UNSPACED_BLOCKS);
  if (rule === 'mixed') {
    const spaced = without(word, unspaced);
    return [choice([notAfter(spaced), before(unspaced)]), choice([notBefore(spaced), after(unspaced)])];
  }

  const letters = without(word, unspaced, setOfPairs('__'), setOfRanges(VARIATION_SELECTORS));
  const lettersButHangul = without(letters, setOfRanges(HANGUL_BLOCKS));
  if (rule === 'auto') {
    const marks = without(letters, complementOf(unionOfProperties('M')));
    const markRun = repeat(character(marks), 1, MAX_MARKS);
    const baseIsNot = (set: CharSet) => [
      notAfter(set),
      sequence([after(marks), look(true, false, sequence([notAfter(set), markRun]))]),
    ];
    return [
      choice([notBefore(letters), ...baseIsNot(letters)]),
      choice([notBefore(letters), ...baseIsNot(lettersButHangul)]),
    ];
  }

  const joiners = setOfPairs('--__');
  const inLabel = unionOf([word, joiners]);
  const joinerRun = repeat(character(joiners), 0, MAX_JOINERS);
  const letter = character(lettersButHangul);
  const dot = repeat(character(setOfPairs('..')), 0, 1);
  return [
    choice([notBefore(inLabel), look(true, true, sequence([letter, joinerRun]))]),
    choice([notAfter(inLabel), look(false, true, sequence([dot, joinerRun, letter]))]),
  ];
}

const edges = new Map<WholeWord, [start: Node, end: Node]>();

export function asWholeWord(node: Node, rule: WholeWord = false): Node {
  if (rule === false) return node;
  if (!edges.has(rule)) edges.set(rule, makeEdges(rule));
  const [start, end] = edges.get(rule) as [Node, Node];
  return sequence([start, node, end]);
}

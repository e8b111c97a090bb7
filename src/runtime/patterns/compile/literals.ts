// Finds the strings of which a pattern's every match contains one, lowercased as the keyword engine reads text.
import { isHighSurrogate, lowercaseTable } from '../../../format/unicode.js';
import { MAX_LITERAL_UNITS } from '../interface.generated.js';
import { type CharSet, membersOf, remembered } from '../syntax/char-set.js';
import type { Node } from '../syntax/tree.js';
import { ASCII_SHARES, shareOf, type Trigger } from './triggers.js';

const MAX_STRINGS = 16;
const MAX_SET_MEMBERS = 8;
const MAX_SET_STRINGS = 4;
/** Letters of words go together more often than chance would have it. */
const CORRELATION = 0.8;
/** What one more string costs the keyword engine, however rare it is. */
const STRING_COST = 1e-8;
/** By length: a short string makes the keyword engine's filter take another pass over the text. */
const SHORT_COSTS = [1, 1e-3, 1e-3, 1e-4];
/** What every address has is no rarer than one letter. */
const URL_PARTS = /https?(?::\/\/)?|:\/\/|www\.|\.com/g;

/**
 * Lowercase letters that ignoring case makes equal to another lowercase letter, such as `ſ` and `s`. The engine
 * replaces each by the second of its pair, or else `(?i)sss` would be eight strings.
 */
export const ALIASES = new Map(
  [
    'ſs',
    'µμ',
    'ςσ',
    '\u0345ι',
    '\u1fbeι',
    'ϐβ',
    'ϑθ',
    'ϕφ',
    'ϖπ',
    'ϰκ',
    'ϱρ',
    'ϵε',
    'ᲀв',
    'ᲁд',
    'ᲂо',
    'ᲃс',
    'ᲄт',
    'ᲅт',
    'ᲆъ',
  ].map((pair) => [pair.charCodeAt(0), pair.charCodeAt(1)]),
);

const stringsOfSet = remembered((set: CharSet): string[] | undefined => {
  const members = membersOf(set, MAX_SET_MEMBERS);
  if (!members?.length || members.some((member) => member >= 0xd800 && member < 0xe000)) return undefined;
  const lowered = new Set(
    members.map((member) => ALIASES.get(member) ?? lowercaseTable().get(member) ?? member),
  );
  return lowered.size > MAX_SET_STRINGS
    ? undefined
    : Array.from(lowered, (each) => String.fromCodePoint(each));
});

function product(heads: string[] | undefined, tails: string[] | undefined): string[] | undefined {
  if (!heads || !tails || heads.length * tails.length > MAX_STRINGS) return undefined;
  if (tails.length === 1) return heads.map((head) => head + tails[0]);
  return heads.flatMap((head) => tails.map((tail) => head + tail));
}

const stringsOfCompound = remembered((node: Node): string[] | undefined => {
  if (node.max > MAX_LITERAL_UNITS * 2) return undefined;
  if (node.kind === 'group') return stringsOf(node.body);
  if (node.kind === 'sequence') return node.items.map(stringsOf).reduce(product, ['']);
  const strings = new Set<string>();
  if (node.kind === 'choice') {
    for (const item of node.items) {
      const own = stringsOf(item);
      if (own === undefined) return undefined;
      for (const string of own) strings.add(string);
    }
  } else if (node.kind === 'repeat') {
    let turns: string[] | undefined = [''];
    for (let count = 0; count <= node.most; count++, turns = product(turns, stringsOf(node.body))) {
      if (turns === undefined) return undefined;
      if (count >= node.least) for (const string of turns) strings.add(string);
    }
  }
  return strings.size > MAX_STRINGS ? undefined : [...strings];
});

/** Every string that the node can match, if they are few. */
function stringsOf(node: Node): string[] | undefined {
  if (node.kind === 'character') return stringsOfSet(node.set);
  return node.max === 0 ? [''] : stringsOfCompound(node);
}

/** The strings that the required turns of a repeat begin with. */
function beginningsOf(node: Node): string[] | undefined {
  if (node.kind !== 'repeat') return undefined;
  let strings = [''];
  for (let count = 0; count < Math.min(node.least, MAX_LITERAL_UNITS); count++) {
    strings = product(strings, stringsOf(node.body)) ?? strings;
  }
  return strings;
}

function cut(string: string): string {
  if (string.length <= MAX_LITERAL_UNITS) return string;
  return string.slice(
    0,
    MAX_LITERAL_UNITS - Number(isHighSurrogate(string.charCodeAt(MAX_LITERAL_UNITS - 1))),
  );
}

function costOf(strings: string[]): number {
  let cost = 0;
  for (const string of strings) {
    const telling = cut(string).replace(URL_PARTS, '.');
    let share = 1;
    for (let i = 0; i < telling.length; i++) {
      const unit = telling.charCodeAt(i);
      share *= unit < 128 ? ASCII_SHARES[unit] : shareOf(unit);
    }
    cost += share ** CORRELATION + STRING_COST + (SHORT_COSTS[string.length] ?? 0);
  }
  return cost;
}

const isPlain = (node: Node) => node.kind === 'character' && stringsOfSet(node.set)?.length === 1;

export function findLiteral(nodes: readonly Node[], first: number): Trigger<string> | undefined {
  // What begins inside a run of plain characters is seldom better than what begins with the run.
  if (first % MAX_LITERAL_UNITS !== 0 && isPlain(nodes[first - 1])) return undefined;
  let strings = [''];
  let best = { strings, end: first, cost: 1 };
  const consider = (end: number): void => {
    const cost = costOf(strings);
    if (cost < best.cost) best = { strings, end, cost };
  };
  let end = first;
  for (let shortest = 0; end < nodes.length && shortest < MAX_LITERAL_UNITS; end++) {
    const node = nodes[end];
    const own = stringsOf(node);
    if (own?.length !== 1) consider(end);
    const longer = product(strings, own ?? beginningsOf(node));
    if (longer === undefined) break;
    strings = longer;
    shortest += node.min;
    if (own === undefined || end - first > MAX_LITERAL_UNITS * 2) {
      end++;
      break;
    }
  }
  consider(end);
  if (best.end === first) return undefined;
  const items = best.strings.map(cut);
  const lengths = items.map((item) => item.length);
  return {
    items,
    cost: best.cost,
    reach: Math.max(...lengths),
    minReach: Math.min(...lengths),
    nodes: nodes.slice(first, best.end),
    before: [],
  };
}

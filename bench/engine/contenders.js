// Each contender goes from keywords to a function that gives all overlapping matches, ignoring case.
// `spans` turns its own kind of result into [start, length] pairs, outside the timing.
import { AhoCorasick as Monyone } from '@monyone/aho-corasick/fast';
import { createMatcher } from 'acor-wasm';
import Classic from 'ahocorasick';
import FastScanner from 'fastscan';
import Modern from 'modern-ahocorasick';

/** Beyond this, compiling a pattern takes V8 minutes, and it has long since lost to the automata. */
const MAX_PATTERN_UNITS = 200_000;

const escapePattern = (text) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

const alternation = (keywords) =>
  keywords
    .toSorted((a, b) => b.length - a.length)
    .map(escapePattern)
    .join('|');

function triePattern(keywords, depth = 0) {
  const byUnit = new Map();
  let isOptional = false;
  for (const keyword of keywords) {
    if (keyword.length === depth) isOptional = true;
    else if (byUnit.has(keyword[depth])) byUnit.get(keyword[depth]).push(keyword);
    else byUnit.set(keyword[depth], [keyword]);
  }
  const branches = Array.from(byUnit, ([unit, below]) => escapePattern(unit) + triePattern(below, depth + 1));
  if (branches.length === 0 || (branches.length === 1 && !isOptional)) return branches.join('');
  return `(?:${branches.join('|')})${isOptional ? '?' : ''}`;
}

/** A pattern gives the longest match at a start; the shorter ones there are known beforehand. */
function regExpContender(toPattern) {
  return {
    isAutomaton: false,
    accepts: (keywords) => keywords.reduce((sum, { length }) => sum + length, 0) <= MAX_PATTERN_UNITS,
    build(keywords) {
      const pattern = new RegExp(toPattern(keywords), 'g');
      const known = new Set(keywords);
      const prefixesOf = (word) =>
        Array.from({ length: word.length }, (_, i) => word.slice(0, i + 1)).filter((part) => known.has(part));
      const prefixes = new Map(keywords.map((keyword) => [keyword, prefixesOf(keyword)]));
      return (text) => {
        const lower = text.toLowerCase();
        const found = [];
        for (let match = pattern.exec(lower); match !== null; match = pattern.exec(lower)) {
          for (const keyword of prefixes.get(match[0])) found.push({ keyword, start: match.index });
          pattern.lastIndex = match.index + 1;
        }
        return found;
      };
    },
    spans: (found) => found.map(({ keyword, start }) => [start, keyword.length]),
  };
}

function automatonContender(create, search, spans) {
  return {
    isAutomaton: true,
    build(keywords) {
      const automaton = create(keywords);
      return (text) => search(automaton, text.toLowerCase());
    },
    spans,
  };
}

function ourContender(preset) {
  return {
    async build(keywords) {
      const matcher = await createMatcher(keywords, { preset });
      return (text) => matcher.findMatches(text);
    },
    spans: (found) => found.map(({ start, end }) => [start, end - start]),
  };
}

export const PRESETS = Object.fromEntries(
  ['balanced', 'speed', 'memory-efficient'].map((preset) => [preset, ourContender(preset)]),
);

export const PEERS = {
  '@monyone/aho-corasick/fast': automatonContender(
    (keywords) => new Monyone(keywords),
    (automaton, text) => automaton.matchInText(text),
    (found) => found.map(({ begin, end }) => [begin, end - begin]),
  ),
  'modern-ahocorasick': automatonContender(
    (keywords) => new Modern(keywords),
    (automaton, text) => automaton.search(text),
    (found) => found.map(({ start, end }) => [start, end - start]),
  ),
  ahocorasick: automatonContender(
    (keywords) => new Classic(keywords),
    (automaton, text) => automaton.search(text),
    (found) => found.flatMap(([last, words]) => words.map(({ length }) => [last + 1 - length, length])),
  ),
  fastscan: automatonContender(
    (keywords) => new FastScanner(keywords),
    (automaton, text) => automaton.search(text),
    (found) => found.map(([start, { length }]) => [start, length]),
  ),
  'RegExp alternation': regExpContender(alternation),
  'RegExp trie': regExpContender(triePattern),
};

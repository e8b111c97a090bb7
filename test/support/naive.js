// The plainest possible matcher, which the property tests hold the engine to.
import { normalizeKeyword, toLowercase } from '../../dist/format/keyword.js';
import { isWordCharacter } from '../../dist/format/unicode.js';

const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;

const SPACED = `(?!${UNSPACED.source}|[\\uFE00-\\uFE0F])[\\p{L}\\p{Nd}\\p{M}]`;
const ENDS_IN_LETTER = new RegExp(`(?!\\p{M})${SPACED}(?:(?=\\p{M})${SPACED})*$`, 'u');
const ENDS_IN_HANGUL = /\p{Script=Hangul}\p{M}*$/u;
const STARTS_WITH_LETTER = new RegExp(`^${SPACED}`, 'u');
const LABEL_BEFORE = new RegExp(`(?!\\p{Script=Hangul})${SPACED}[-_]*$`, 'u');
const LABEL_AFTER = new RegExp(`^\\.?[-_]*(?!\\p{Script=Hangul})${SPACED}`, 'u');
const IN_LABEL = /[\p{L}\p{Nd}\p{M}_-]/u;

export function occurrences(keywords, text, caseSensitive) {
  const folded = caseSensitive ? text : toLowercase(text);
  const found = [];
  for (const keyword of new Set(keywords.map((each) => normalizeKeyword(each, { caseSensitive })))) {
    for (let start = folded.indexOf(keyword); start >= 0; start = folded.indexOf(keyword, start + 1)) {
      found.push({ keyword, start, end: start + keyword.length });
    }
  }
  return found.sort((a, b) => a.end - b.end || a.start - b.start);
}

function hasBoundary(text, position, side, wholeWord, isWordChar = isWordCharacter) {
  const [left, right] = [
    text.slice(Math.max(0, position - 60), position),
    text.slice(position, position + 60),
  ];
  const before = [...left.slice(-2)].at(-1) ?? '';
  const after = [...right.slice(0, 2)][0] ?? '';
  if (wholeWord === 'auto') {
    return (
      !ENDS_IN_LETTER.test(left) ||
      !STARTS_WITH_LETTER.test(right) ||
      (side === 'suffix' && ENDS_IN_HANGUL.test(left))
    );
  }
  if (wholeWord === 'domain') {
    return side === 'prefix'
      ? !IN_LABEL.test(after) || !LABEL_BEFORE.test(left)
      : !IN_LABEL.test(before) || !LABEL_AFTER.test(right);
  }
  const neighbour = side === 'prefix' ? before : after;
  if (wholeWord === 'mixed' && UNSPACED.test(before + after)) return true;
  return ![true, 'mixed', side].includes(wholeWord) || !neighbour || !isWordChar(neighbour.codePointAt(0));
}

function choose(found, merges) {
  const chosen = [];
  for (const match of found.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = chosen.at(-1);
    if (match.start >= (last?.end ?? 0)) chosen.push({ ...match });
    else if (merges) last.end = Math.max(last.end, match.end);
  }
  return chosen;
}

/** By keyword as a match names it, case-sensitive entries first. An object replaces an earlier one; a string does not. */
function entriesOf(list, caseSensitive) {
  const entries = new Map();
  for (const item of list) {
    const entry = typeof item === 'string' ? { keyword: item } : item;
    const isSpelled = Boolean(entry.caseSensitive) && !caseSensitive;
    const keyword = normalizeKeyword(entry.keyword, { caseSensitive: caseSensitive || isSpelled });
    const key = `${isSpelled} ${keyword}`;
    if (item === entry || !entries.has(key))
      entries.set(key, { ...entry, keyword, caseSensitive: isSpelled });
  }
  return [...entries.values()].sort((a, b) => b.caseSensitive - a.caseSensitive);
}

const isInside = (match, phrases) =>
  phrases.some(({ start, end }) => start <= match.start && end >= match.end);

/** The matches of one list that its entries' rules and the search's boundary leave. */
function ownMatches(list, text, { caseSensitive, wholeWord, isWordChar }, find) {
  const entries = entriesOf(list, caseSensitive);
  const isRuled = (entry) => entry.caseSensitive || entry.except || entry.folds === false;
  const byKeyword = new Map(
    entries.filter((entry) => !isRuled(entry)).map((entry) => [entry.keyword, entry]),
  );
  const found = entries.filter(isRuled).flatMap((entry) => {
    const isHost = (entry.wholeWord ?? wholeWord) === 'domain';
    const excepted = find(entry.except ?? [], text, caseSensitive).filter(
      ({ start }) => !isHost || !/^[\w-]{2}/.test(text.slice(Math.max(0, start - 1), start + 1)),
    );
    return (entry.folds === false ? occurrences : find)(
      [entry.keyword],
      text,
      caseSensitive || entry.caseSensitive,
    )
      .filter((match) => !isInside(match, excepted))
      .map((match) => ({ ...match, entry }));
  });
  for (const match of find([...byKeyword.keys()], text, caseSensitive))
    found.push({ ...match, entry: byKeyword.get(match.keyword) });
  return found.filter(
    ({ start, end, entry }) =>
      hasBoundary(text, start, 'prefix', entry.wholeWord ?? wholeWord, isWordChar) &&
      hasBoundary(text, end, 'suffix', entry.wholeWord ?? wholeWord, isWordChar),
  );
}

function offsetTable(text, offsets) {
  const table = [0];
  let position = 0;
  for (const character of text) {
    const width = { codePoint: 1, utf8: Buffer.byteLength(character) }[offsets] ?? character.length;
    table[position + character.length] = table[position] + width;
    position += character.length;
  }
  return table;
}

/**
 * Takes a search's options, with `allow` as a list, and `caseSensitive`. `find` lists occurrences. With the option
 * `areLayers`, `keywords` is a list of lists.
 */
export function naiveMatches(keywords, text, options = {}, find = occurrences) {
  const phrases = ownMatches(
    options.allow ?? [],
    text,
    { caseSensitive: options.caseSensitive, isWordChar: options.isWordChar },
    find,
  );
  const found = (options.areLayers ? keywords : [keywords])
    .map((list, layer) => ownMatches(list, text, options, find).map((match) => ({ ...match, layer })))
    .reverse()
    .flat()
    .filter((match) => !isInside(match, phrases) && (options.where?.(match.entry) ?? true))
    .sort((a, b) => a.end - b.end || a.start - b.start);
  const table = offsetTable(text, options.offsets);
  const isChosen = options.kind === 'leftmost-longest' || options.overlaps;
  return (isChosen ? choose(found, options.overlaps === 'merge') : found).map(
    ({ keyword, start, end, entry, layer }) => ({
      keyword,
      start: table[start],
      end: table[end],
      ...(entry.data !== undefined && { data: entry.data }),
      ...(options.areLayers && { layer }),
    }),
  );
}

/** A seeded source of random choices. */
export function seededRandom(seed) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  const below = (bound) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * bound);
  };
  const pick = (choices) => choices[below(choices.length)];
  const list = (length, make) => Array.from({ length }, make);
  return { below, pick, list, word: (letters, length) => list(length, () => pick(letters)).join('') };
}

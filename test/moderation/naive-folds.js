// What docs/folds.md says that the folds mean, by trying every span of a short text in every way. It knows a few
// characters of each kind, and shares nothing with the engine or its tables.
import { occurrences } from '../support/naive.js';

const LEET = { 4: 'a', 5: 's', 7: 't', 1: 'il', $: 's', '!': 'i' };
const PLAIN_FORMS = { compatibility: { ａ: 'a', ｓ: 's' }, accents: { á: 'a' }, 'look-alikes': { а: 'a' } };
const WORD = /[\p{L}\p{M}\d]/u;
const CONTRACTION = /(?<=[a-z\d])'(?=[stdmlrv])|(?<=(?<![a-z\d])[cdjlmnost])'/iy;

/**
 * The text's letters, each with the `gap` before it. `$` and `!` are all letters or all separators, and so are the
 * stars. `may` is the letters that it can be, and `hasCase` says whether that is only in the case given.
 */
function lettersOf(text, has, readsSymbols, readsStars) {
  const letters = [];
  let gap = '';
  for (const [start, character] of [...text].entries()) {
    const isSymbol = /[\s.'$!*-]/.test(character);
    const leet = has('leet') && (readsSymbols || !isSymbol || !has('separators')) && LEET[character];
    const isStar = character === '*' && has('censored') && readsStars;
    if (character === '\u0301' && has('accents') && gap === '' && letters.length > 0) letters.at(-1).end++;
    else if ((character === '\u0301' && has('accents')) || (character === '\u200b' && has('invisibles')))
      gap += '\u200b';
    else if (isSymbol && has('separators') && !leet && !isStar) gap += character;
    else {
      const [, forms] =
        Object.entries(PLAIN_FORMS).find(([name, each]) => has(name) && each[character]) ?? [];
      const may = leet || forms?.[character] || character;
      letters.push({ start, end: start + 1, character, gap, isStar, may, hasCase: !leet });
      gap = '';
    }
  }
  return letters;
}

const separatorsIn = (gap) => gap.replaceAll('\u200b', '');
const contractsAt = (text, at) => at >= 0 && Object.assign(CONTRACTION, { lastIndex: at }).test(text);

/** Whether the gap before a letter is the end of a sentence, or the apostrophe of a contraction. */
function isProse(text, { gap, start, character }, previous, mayBeInsideWord) {
  if ([...gap].some((_, i) => contractsAt(text, start - gap.length + i))) return true;
  if (!/[.!].*\s/s.test(gap)) return false;
  const beginsSentence = /\p{Lu}/u.test(character) && !/\p{Lu}/u.test(previous.character);
  return !(mayBeInsideWord && /^[.!] $/.test(separatorsIn(gap)) && !beginsSentence);
}

/** Gives `take` each run of `letters` that is the keyword with no further copy at its ends, and how it was read. */
function eachCore({ keyword, caseSensitive }, text, letters, has, take) {
  const wanted = [...keyword].flatMap((each, i) =>
    each === ' ' && has('separators')
      ? []
      : { letter: each, followsSpace: keyword[i - 1] === ' ' && has('separators') },
  );
  const fits = (letter, i) =>
    caseSensitive && letter.hasCase
      ? letter.may === wanted[i].letter
      : letter.may.toLowerCase().includes(wanted[i].letter.toLowerCase());
  const isInner = (i) => i > 0 && i < wanted.length - 1;
  const takesStar = (i) => isInner(i) && wanted[i].letter !== ' ' && keyword.replace(' ', '').length >= 4;
  const isInEndRun = (i) =>
    [wanted.slice(0, i), wanted.slice(i + 1)].some((side) =>
      side.every(({ letter }) => letter === wanted[i].letter),
    );
  const mayRepeat = (letter, i) => has('repeats') && /\p{L}/u.test(letter.may) && fits(letter, i);

  const step = (first, at, i, state) => {
    if (i === wanted.length - 1) return take(first, at, state);
    const letter = letters[at + 1];
    if (letter === undefined || separatorsIn(letter.gap).length > 4) return;
    const isParted = separatorsIn(letter.gap) !== '';
    if (isInner(i) && !letters[at].isStar && mayRepeat(letter, i) && (state.isSpelledOut || !isParted))
      step(first, at + 1, i, { ...state, hasEndCopy: state.hasEndCopy || isInEndRun(i) });
    const isStar = letter.isStar && !state.hasStar && takesStar(i + 1);
    if (!isStar && !fits(letter, i + 1)) return;
    const { followsSpace } = wanted[i + 1];
    // The t of "isn't it" is no start of a word.
    const isContracted =
      at === first && isParted && !followsSpace && contractsAt(text, letters[first].start - 1);
    const isEndOfProse =
      isContracted || isProse(text, letter, letters[at], !followsSpace && wanted.length >= 3);
    if (state.isSpelledOut ? letter.gap === '' : isEndOfProse) return;
    const crossesSpace = state.crossesSpace || (/\s/.test(letter.gap) && !followsSpace);
    step(first, at + 1, i + 1, { ...state, crossesSpace, hasStar: state.hasStar || isStar });
  };
  for (const [first, letter] of letters.entries()) {
    if (!fits(letter, 0)) continue;
    for (const isSpelledOut of wanted.length >= 3 ? [false, true] : [false])
      step(first, first, 0, { isSpelledOut });
  }
  /** The letters that an end can reach over further copies, the nearest first. */
  return (from, way) => {
    const reached = [from];
    const index = way < 0 ? 0 : wanted.length - 1;
    for (
      let at = from + way;
      letters[at] && letters[Math.max(at, at - way)].gap === '' && mayRepeat(letters[at], index);
      at += way
    )
      reached.push(at);
    return reached;
  };
}

/** `spans` are all that may be reported. Each of `cores` must lie in one that is. The text must have no astral character. */
export function naiveFolds(entry, text, names, wholeWord) {
  const has = (name) => entry.folds !== false && names.includes(name);
  const isInsideWord = (at) => WORD.test(text[at - 1] ?? '') && WORD.test(text[at] ?? '');
  const spans = new Set();
  const cores = [];
  for (const [readsSymbols, readsStars] of [
    [true, true],
    [true, false],
    [false, true],
    [false, false],
  ]) {
    const letters = lettersOf(text, has, readsSymbols, readsStars);
    const found = [];
    const copiesOf = eachCore(entry, text, letters, has, (...core) => found.push(core));
    for (const [first, last, { crossesSpace, hasEndCopy }] of found) {
      for (const from of copiesOf(first, -1)) {
        for (const to of copiesOf(last, 1)) {
          const [start, end] = [letters[from].start, letters[to].end];
          if (has('leet') && /^[\d .-]+$/.test(text.slice(start, end))) continue;
          if (wholeWord && (isInsideWord(start) || isInsideWord(end))) continue;
          // After a mark, a match may start inside a word, unless the rule forbids it.
          if (crossesSpace && isInsideWord(start) && text[start - 1] !== '\u0301') continue;
          spans.add(`${start} ${end}`);
          // A match takes all the copies that are word characters, and need not take others.
          const isWord = (at) => WORD.test(letters[at].character);
          const widest = (core, way) =>
            copiesOf(core, way).findLast((_, i, all) => all.slice(0, i + 1).every(isWord)) ?? core;
          if (!hasEndCopy && from === widest(first, -1) && to === widest(last, 1))
            cores.push([letters[first].start, letters[last].end]);
        }
      }
    }
  }
  return { spans, cores };
}

/** The matches under `foldJoins` alone and `wholeWord: 'auto'`, in ASCII. */
export function naiveJoins(keywords, text) {
  const found = occurrences(keywords, text, false);
  const isBoundary = (at) =>
    at === 0 || !/^(?:[a-z][a-z]|[A-Z][A-Za-z]|\d\d)$/.test(text.slice(at - 1, at + 1));
  const beginsWord = ({ start }) =>
    isBoundary(start) || found.some((other) => other.end === start && beginsWord(other));
  const endsWord = ({ end }) =>
    isBoundary(end) || found.some((other) => other.start === end && endsWord(other));
  return found.filter((match) => beginsWord(match) && endsWord(match));
}

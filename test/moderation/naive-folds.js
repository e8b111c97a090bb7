// Folded matching at its plainest: every keyword is laid against every letter of the whole text, by backtracking. It
// shares with the real thing only what each single character folds to, which folds.test.js checks by example. It
// knows nothing of the limits on long stretches.
import { compareKeywords, normalizeKeyword, toLowercase } from '../../dist/format/keyword.js';
import * as T from '../../dist/runtime/engine/interface.generated.js';
import { foldTable } from '../../dist/runtime/folds/fold-table.js';
import { requireFolds } from '../../dist/runtime/folds/folds.js';

const READING = T.READS_AS_I | T.READS_AS_L;
const NUMBER = /^(?=.*\d)[\d ,./:-]+$/;
const CONTRACTION = /(?<=[a-z\d])['’](?=[stdmlrv])|(?<=(?<![a-z\d])[cdjlmnost])['’]/iy;

const contractsAt = (text, at) => Object.assign(CONTRACTION, { lastIndex: at }).test(text);
const differences = (text, table) =>
  [...text].map((character) => table.spell(character.codePointAt(0), 0).differsIn);

/** One variant for each way to read the text. */
function variantsOf(text, table) {
  const kinds = [...new Set(differences(text, table))];
  const readings = Array.from({ length: T.VARIANTS }, (_, variant) =>
    kinds.map((kind) => (kind >>> variant) & 1).join(),
  );
  return [...readings.keys()].filter((variant) => readings.indexOf(readings[variant]) === variant);
}

/** Each letter has the `gap` before it. The last item has only that. */
function lettersOf(text, table, variant) {
  const letters = [];
  let gap = [];
  let endsWord = false;
  let end = 0;
  for (const character of text) {
    const start = end;
    end += character.length;
    for (const token of table.spell(character.codePointAt(0), variant).tokens) {
      const last = letters.at(-1);
      const unit = String.fromCharCode(token);
      const mayFuse = token & T.COMBINES && last && !gap.some((each) => each.token & T.SEPARATES);
      const voiced = table
        .voicings()
        .find(
          ([base, mark]) => mayFuse && base === last.unit.charCodeAt(0) && mark === (token & 0xffff) - 0x3099,
        );
      const fused = voiced
        ? String.fromCharCode(voiced[2])
        : mayFuse && unit < '\u3099' && (last.unit + unit).normalize();
      if (!(token & T.LETTER)) {
        if (token & T.ATTACHED && last && gap.length === 0) {
          last.end = end;
          endsWord ||= (token & T.SELECTOR) !== 0;
        } else gap.push({ token, start, character });
        continue;
      }
      if (fused?.length === 1)
        Object.assign(last, { end, unit: fused, token: (last.token & ~T.CONTINUED) | (token & T.CONTINUED) });
      else letters.push({ token, unit, start, end, gap, endsWord });
      [gap, endsWord] = [[], false];
    }
  }
  return [...letters, { gap }];
}

const separatorsIn = (gap) =>
  gap
    .filter(({ token }) => token & T.SEPARATES)
    .filter(({ token }, i, all) => !(token & all[i - 1]?.token & T.RUNS_TOGETHER)).length;
const isProse = (gap, text) =>
  gap.some(
    ({ token, start }, i) =>
      token & T.PROSE ||
      (token & T.APOSTROPHE && contractsAt(text, start)) ||
      (token & T.WHITE && gap.slice(0, i).some((earlier) => earlier.token & T.TERMINAL)),
  );
const fits = (wanted, letter) =>
  letter?.unit === wanted.unit && ((letter.token | wanted.token) & READING) !== READING;

/** Pairs of a table and the keyword's letters under it. */
function formsOf(keyword, table) {
  const forms = [];
  for (const variant of variantsOf(keyword, table)) {
    const all = lettersOf(keyword, table, variant);
    const letters = all.slice(0, -1).filter((letter, i) => !(letter.token & all[i - 1]?.token & T.SPACE));
    const wide = all.find(
      ({ gap }, i) =>
        gap.length > (i === 0 || i === all.length - 1 ? 0 : 7) &&
        (gap.some(({ token }) => token & T.VISIBLE) || (i > 0 && i < all.length - 1) || all.length === 1),
    );
    const fallBack = (names) => forms.push(...formsOf(keyword, table.without(names)));
    const skippers = ({ gap }) =>
      gap.flatMap(({ character }) =>
        table.skippersOf(
          character.codePointAt(0),
          gap.some(({ token }) => token & T.VISIBLE),
        ),
      );
    for (const edge of variant === 0 ? new Set([all[0], wide ?? all.at(-1)]) : [])
      if (edge.gap.length > 0) fallBack(skippers(edge));
    if (wide) continue;
    const lastSkippers =
      table.spell([...keyword].at(-1).codePointAt(0), 0).tokens.some((token) => token & T.LETTER) ||
      all.at(-1).gap.length > 0
        ? []
        : [...keyword.slice(all.at(-2).start)].flatMap((character) =>
            table.skippersOf(character.codePointAt(0), false),
          );
    if (variant === 0 && lastSkippers.length > 0) fallBack(lastSkippers);
    const isDigit = ({ token }) => token & T.FROM_DIGIT;
    if (letters.some(isDigit) && letters.every((letter) => isDigit(letter) || ' ,-./:'.includes(letter.unit)))
      fallBack(['leet']);
    else forms.push({ table, variant, letters, keyword });
  }
  const inner = [...keyword.matchAll(/\p{L}/gu)].slice(1, -1);
  if (!table.has('censored') || inner.length < 2 || !forms.some((form) => form.table === table)) return forms;
  const censored = inner.flatMap(({ index, 0: { length } }) => {
    const starred = `${keyword.slice(0, index)}*${keyword.slice(index + length)}`;
    return variantsOf(keyword, table).flatMap((variant) => {
      const all = lettersOf(starred, table, variant);
      const letters = all.slice(0, -1).filter((letter, i) => !(letter.token & all[i - 1]?.token & T.SPACE));
      const isCut =
        [all[0], all.at(-1)].some(({ gap }) => gap.some(({ token }) => token & T.VISIBLE)) ||
        all.slice(1, -1).some(({ gap }) => gap.length > 7);
      return isCut || !letters.some(({ unit }) => unit === '*') ? [] : { table, letters, keyword: starred };
    });
  });
  return [...forms, ...censored];
}

/** The last letters of the ways in which the form lies on the text's letters from `first`. */
function coreEnds({ letters: wanted, keyword }, letters, first, text, isSpelledOut) {
  const runsOn = (i) =>
    wanted[i].token & T.REPEATS &&
    wanted[i].unit === wanted[i - 1].unit &&
    wanted[i].gap.length === 0 &&
    keyword.slice(wanted[i].start, wanted[i].end) === keyword.slice(wanted[i - 1].start, wanted[i - 1].end);
  const isPinned = (i) =>
    wanted.every((_, j) => j === 0 || j > i || runsOn(j)) || wanted.every((_, j) => j <= i || runsOn(j));
  const isCopy = (a, b) => a?.unit === b?.unit && b.token & T.REPEATS;
  const followsContraction =
    letters[first].gap.at(-1)?.token & T.APOSTROPHE &&
    contractsAt(text, letters[first].start - 1) &&
    !isCopy(letters[first - 1], letters[first]) &&
    !isCopy(letters[first], letters[first + 1]);
  const ends = new Set();
  const seen = new Set();
  const step = (i, at) => {
    if (seen.has(`${i} ${at}`) || !fits(wanted[i], letters[at])) return;
    seen.add(`${i} ${at}`);
    if (i === wanted.length - 1) return ends.add(at);
    const { gap, token } = letters[at + 1];
    if (token & T.REPEATS && !isPinned(i) && !isSpelledOut && separatorsIn(gap) === 0) step(i, at + 1);
    const own = wanted[i + 1].gap;
    const prose =
      isProse(gap, text) || (at === first && followsContraction && separatorsIn(gap) > 0 && own.length === 0);
    const isAllowed = isSpelledOut
      ? gap.length > 0 || token & T.CONTINUES
      : !prose || own.some((each) => each.token & T.NOT_WHITE);
    if (isAllowed && separatorsIn(gap) <= Math.max(4, own.length)) step(i + 1, at + 1);
  };
  step(0, first);
  return ends;
}

/** From an end of the core, over its letter's further copies. Undefined where that leaves part of a character. */
function widen(letters, core, way, wanted, text, table) {
  const isInWord = letters[core].token & T.WORD;
  const joins = (at) => {
    const { gap, endsWord } = letters[Math.max(at, at + way)];
    const copy = letters[at + way];
    return (
      fits(wanted, copy) &&
      copy.token & T.REPEATS &&
      gap.length === 0 &&
      !endsWord &&
      (!isInWord || copy.token & T.WORD)
    );
  };
  const touchesWord = ({ start, end }) => {
    const beyond =
      way > 0 ? [...text.slice(end, end + 2)][0] : [...text.slice(Math.max(0, start - 2), start)].at(-1);
    return beyond && table.isWordChar(beyond.codePointAt(0));
  };
  const part = way > 0 ? T.CONTINUED : T.CONTINUES;
  let at = core;
  while (joins(at)) at += way;
  while (at !== core && (letters[at].token & part || (!isInWord && touchesWord(letters[at])))) at -= way;
  return letters[at].token & part ? undefined : letters[at][way > 0 ? 'end' : 'start'];
}

export function naiveFolds(folds, caseSensitive) {
  const whole = foldTable(requireFolds(folds), caseSensitive);
  /** Every occurrence: by end, longest first, then the keyword that the text spells, then in order. */
  function occurrences(keywords, text) {
    const readings = new Map();
    const readingsUnder = (table) => {
      if (!readings.has(table.name))
        readings.set(
          table.name,
          variantsOf(text, table).map((variant) => [variant, lettersOf(text, table, variant)]),
        );
      return readings.get(table.name);
    };
    const found = new Map();
    for (const keyword of keywords.map((each) => normalizeKeyword(each, { caseSensitive }))) {
      for (const form of formsOf(keyword, whole)) {
        const { table, letters: wanted } = form;
        for (const [variant, letters] of readingsUnder(table)) {
          for (let first = 0; first < letters.length; first++) {
            if (!fits(wanted[0], letters[first])) continue;
            for (const last of [false, true].flatMap((isSpelledOut) =>
              isSpelledOut && wanted.length < 3
                ? []
                : [...coreEnds(form, letters, first, text, isSpelledOut)],
            )) {
              const start = widen(letters, first, -1, wanted[0], text, table);
              const end = widen(letters, last, 1, wanted.at(-1), text, table);
              const written = text.slice(start, end);
              if (start === undefined || end === undefined || (table.has('leet') && NUMBER.test(written)))
                continue;
              if (variant === 0 || differences(written, table).some((kind) => (kind >>> variant) & 1))
                found.set(`${start} ${end} ${keyword}`, { keyword, start, end });
            }
          }
        }
      }
    }
    const written = caseSensitive ? text : toLowercase(text);
    const isSpelled = ({ keyword, start, end }) => Number(written.slice(start, end) === keyword);
    return [...found.values()].sort(
      (a, b) =>
        a.end - b.end ||
        a.start - b.start ||
        isSpelled(b) - isSpelled(a) ||
        compareKeywords(a.keyword, b.keyword),
    );
  }
  return { occurrences, isWordChar: whole.isWordChar };
}

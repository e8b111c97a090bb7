// Folded matching at its plainest: every keyword is tried at every letter of the whole text. It shares with the
// real thing only what each single character folds to, which folds.test.js checks by example.

import { compareKeywords, normalizeKeyword, toLowercase } from '../../dist/format/keyword.js';
import { BARRIER, FoldTable, requireFolds } from '../../dist/runtime/folds/fold-table.js';
import { ATTACHED, READS_AS_I, READS_AS_L, REPEATS, SEPARATOR } from '../../dist/runtime/folds/letters.js';

const READING = READS_AS_I | READS_AS_L;
const NUMBER = /^(?=.*\d)[\d ,./:-]+$/;
const FUSING = /[\u3099\u309a\u1161-\u1175\u11a8-\u11c2]/;

function lettersOf(text, table) {
  const letters = [];
  let gap = 0;
  let end = 0;
  for (const character of text) {
    const start = end;
    end += character.length;
    for (const value of table.spell(character.codePointAt(0))) {
      const last = letters.at(-1);
      const unit = String.fromCharCode(value);
      const isNear = last && end - last.start <= 1024;
      const fused =
        table.composer && last && gap === 0 && FUSING.test(unit) && (last.unit + unit).normalize();
      if (value < 0) {
        gap += Number(value === SEPARATOR);
        if (!last || last.value === BARRIER) continue;
        if (gap > 4 || !isNear) letters.push({ value: BARRIER, unit: '\udbff', start, end, copies: 1 });
        else if (value === ATTACHED && gap === 0) last.end = end;
      } else if (value & REPEATS && value === last?.value && gap === 0 && isNear) {
        Object.assign(last, { end, copies: last.copies + 1 });
      } else if (fused?.length === 1) {
        Object.assign(last, { end, unit: fused });
      } else {
        letters.push({ value, unit, start, end, copies: 1 });
        gap = 0;
      }
    }
  }
  return letters;
}

function staysAsWritten(keyword, letters, table) {
  const values = [...keyword].flatMap((character) => table.spell(character.codePointAt(0)));
  const visible = values.filter((value) => value >= 0 || value === SEPARATOR);
  return (
    letters.length === 0 ||
    [visible[0], visible.at(-1)].includes(SEPARATOR) ||
    letters.some(({ value }) => value === BARRIER) ||
    (table.hasLeet && NUMBER.test(keyword))
  );
}

const isDouble = (a, b) => a?.unit === b.unit && b.value & REPEATS && !((a.value ^ b.value) & READING);

/** The keyword's own letters, then each other way to cut its doubles. */
function formsOf(letters, table) {
  const single = letters.flatMap((letter) => Array(letter.copies).fill({ ...letter, copies: 1 }));
  const joints = single.flatMap((letter, i) => (isDouble(single[i - 1], letter) ? i : []));
  const cuttings =
    joints.length > 3
      ? [[], joints]
      : joints.reduce((all, i) => all.flatMap((cuts) => [cuts, [...cuts, i]]), [[]]);
  const forms = cuttings.map((cuts) => {
    const form = [];
    for (const [i, letter] of single.entries()) {
      if (joints.includes(i) && !cuts.includes(i)) form.at(-1).copies++;
      else form.push({ ...letter });
    }
    for (let i = 1; i < form.length && isDouble(form[i - 1], form[i]); i++) form[i].isExact = true;
    for (let i = form.length - 1; i > 0 && isDouble(form[i - 1], form[i]); i--) form[i - 1].isExact = true;
    return form;
  });
  return table.splitsRuns ? [letters, ...forms] : [letters];
}

const fits = (wanted, letter) =>
  letter?.unit === wanted.unit &&
  ((letter.value | wanted.value) & READING) !== READING &&
  (wanted.isExact ? letter.copies === wanted.copies : letter.copies >= wanted.copies);

export function naiveFolds(folds, caseSensitive) {
  const table = new FoldTable(requireFolds(folds), caseSensitive);
  /** Every occurrence: by end, longest first, then the keyword that the text spells, then in order. */
  function occurrences(keywords, text) {
    const letters = lettersOf(text, table);
    const written = caseSensitive ? text : toLowercase(text);
    const found = new Map();
    for (const keyword of keywords.map((each) => normalizeKeyword(each, { caseSensitive }))) {
      const add = (start, end) => found.set(`${start} ${end} ${keyword}`, { keyword, start, end });
      const own = lettersOf(keyword, table);
      if (staysAsWritten(keyword, own, table)) {
        for (let at = written.indexOf(keyword); at >= 0; at = written.indexOf(keyword, at + 1)) {
          add(at, at + keyword.length);
        }
        continue;
      }
      for (const form of formsOf(own, table)) {
        for (const [first, { start }] of letters.entries()) {
          if (!form.every((wanted, i) => fits(wanted, letters[first + i]))) continue;
          const { end } = letters[first + form.length - 1];
          const cutsCharacter = letters[first - 1]?.end > start || letters[first + form.length]?.start < end;
          if (!cutsCharacter && !(table.hasLeet && NUMBER.test(text.slice(start, end)))) add(start, end);
        }
      }
    }
    const isSpelled = ({ keyword, start, end }) => Number(written.slice(start, end) === keyword);
    return [...found.values()].sort(
      (a, b) =>
        a.end - b.end ||
        a.start - b.start ||
        isSpelled(b) - isSpelled(a) ||
        compareKeywords(a.keyword, b.keyword),
    );
  }
  return { occurrences, isWordChar: table.isWordChar };
}

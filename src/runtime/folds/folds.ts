// The folds. Each is a plain object that alone refers to its tables, so that a bundler drops the unused ones.
import type { FOLD_NAMES, GROUP_NAMES } from '../../format/fold-names.js';
import { trimWhiteSpace } from '../../format/keyword.js';
import { isWhiteSpace, lowercaseTable } from '../../format/unicode.js';
import {
  ATTACHED,
  ATTACHES_MARKS,
  COMBINES,
  COMPOSES,
  DIGIT_FILLER,
  FINDS_JOINS,
  FROM_DIGIT,
  FROM_LEET,
  MERGES_COPIES,
  MERGES_SPACES,
  READS_AS_CAPITAL,
  READS_AS_I,
  READS_AS_L,
  READS_AS_SMALL,
  READS_DIGITS,
  READS_LOOK_ALIKES,
  READS_STARS,
  REPEATS,
  SELECTOR,
  SEPARATES,
  STAR,
  STRAY_MARK,
  VISIBLE,
} from '../engine/interface.generated.js';
import { decodeAll } from '../plan/view.js';
import { composer, isCombining, isTypedJamo } from './compose.js';
import { escapesDecoding } from './escapes.js';
import { inflectionsOf } from './inflections.js';
import { type FoldStep, letter, mappingStep, passedOver, type Token } from './steps.js';
import {
  ACCENTED_LETTERS,
  ACCENTS,
  ALPHABET_LETTERS,
  CASE_FOLDINGS,
  COMPATIBILITY_FORMS,
  HIRAGANA_FORMS,
  INVISIBLE_MARKS,
  INVISIBLES,
  LOOK_ALIKES,
  PLAIN_PUNCTUATION,
  POINTED_LETTERS,
  SCRIPT_MARKS,
  SEMI_VOICED_KANA,
  SEPARATORS,
  SIMPLIFIED_FORMS,
  VOICED_KANA,
  VOWEL_MARKS,
} from './tables.generated.js';
import { decodeMap, isInSet } from './tables.js';

/** One kind of spelling that `withFolds` can see through. */
export interface Fold {
  readonly name: (typeof FOLD_NAMES)[number];
  /** @internal */
  load(): FoldStep;
}

/**
 * Full-width, half-width, mathematical and circled letters, and ligatures: `ｂａｄ`, `𝐛𝐚𝐝`, `ⓑⓐⓓ`. Also Hangul that is
 * typed letter by letter, and the Persian and Arabic forms of one letter.
 */
export const foldCompatibility: Fold = {
  name: 'compatibility',
  load() {
    const forms = decodeMap(COMPATIBILITY_FORMS);
    const formOf = (codePoint: number): number[] => forms.get(codePoint) ?? [codePoint];
    return {
      properties: COMPOSES,
      appliesToPatterns: true,
      isOptional: true,
      spell: ({ codePoint }) =>
        formOf(codePoint).map((each) => letter(each, isCombining(each) ? COMBINES : 0)),
      guess({ codePoint }) {
        const [first, second] = formOf(codePoint);
        return isTypedJamo(first) && !second ? [{ ...letter(first, COMBINES), isFinal: true }] : undefined;
      },
      composer: (fold) => composer([decodeMap(VOICED_KANA), decodeMap(SEMI_VOICED_KANA)], fold),
    };
  },
};

/** Accents on Latin, Greek and Cyrillic letters, composed or not: `bád`, `ba\u0301d`. Also one script's marks on another's letters. */
export const foldAccents: Fold = {
  name: 'accents',
  load() {
    const bases = decodeMap(ACCENTED_LETTERS);
    // A base may have an accent of its own, as ǿ's has.
    const spell = (token: Token): Token[] | undefined =>
      isInSet(ACCENTS, token.codePoint)
        ? passedOver(token, ATTACHED)
        : bases.get(token.codePoint)?.flatMap((base) => spell(letter(base)) ?? letter(base));
    return {
      properties: ATTACHES_MARKS,
      spell,
      guess: (token) =>
        isInSet(SCRIPT_MARKS, token.codePoint) ? passedOver(token, ATTACHED | STRAY_MARK) : undefined,
    };
  },
};

/** Zero-width characters, soft hyphens, direction marks and control codes: `b\u200bad`. */
export const foldInvisibles: Fold = {
  name: 'invisibles',
  load: () => ({
    properties: ATTACHES_MARKS,
    hidesWordCharacters: true,
    appliesToPatterns: true,
    spell(token) {
      if (isInSet(INVISIBLE_MARKS, token.codePoint)) return passedOver(token, ATTACHED | SELECTOR);
      return isInSet(INVISIBLES, token.codePoint) ? passedOver(token, 0) : undefined;
    },
  }),
};

/** Letters that pass for Latin ones: Cyrillic `а`, Greek `ο`, small capitals. */
export const foldLookAlikes: Fold = {
  name: 'look-alikes',
  load() {
    const latin = decodeMap(LOOK_ALIKES);
    // By small letter: what its capital passes for.
    const ofCapital = new Map<number, number>();
    for (const [capital, small] of lowercaseTable()) {
      const spelling = latin.get(capital);
      if (spelling) ofCapital.set(small, spelling[0]);
    }
    return {
      properties: READS_LOOK_ALIKES,
      isOptional: true,
      // A capital is read by its own shape: Ν is N. The variant without this fold reads it as ν, which is v, so that
      // ignoring case still finds all that it did. Where only the capital passes for Latin (В), it decides.
      spell({ codePoint, traits, isReread }) {
        const capital = ofCapital.get(codePoint);
        if (capital && traits & READS_AS_CAPITAL && !isReread) return [letter(capital, READS_AS_SMALL)];
        const spelling = latin.get(codePoint)?.[0] ?? (capital && capital | 0x20);
        return spelling ? [letter(spelling)] : undefined;
      },
    };
  },
};

/** Digits and symbols for letters: `b4d`, `$pam`, `he11o`. */
export const foldLeet: Fold = {
  name: 'leet',
  load() {
    const readings = (written: string, meant: string, traits: number): [number, Token[]][] =>
      Array.from(written, (each, i) => [
        each.charCodeAt(0),
        [{ ...letter(meant.charCodeAt(i), traits), isFinal: true }],
      ]);
    const usual = new Map([
      ...readings('0123456789', 'oizeasgtbg', FROM_LEET | FROM_DIGIT),
      ...readings('@$|€¢+', 'asiect', FROM_LEET),
      ...readings('!', 'i', FROM_LEET | READS_AS_I),
      ...readings('i', 'i', READS_AS_I),
      ...readings('l', 'i', READS_AS_L),
    ]);
    // In a keyword these mean themselves: "#ad" is not "had".
    const guessed = new Map(readings('(#', 'ch', FROM_LEET));
    return {
      properties: READS_DIGITS,
      isOptional: true,
      spell: ({ codePoint }) => usual.get(codePoint),
      guess: ({ codePoint }) => guessed.get(codePoint),
    };
  },
};

/** Spaces, punctuation and symbols inside a word: `b.a.d`, `b a d`. In Chinese and the like, digits too: `骗1子`. */
export const foldSeparators: Fold = {
  name: 'separators',
  load: () => ({
    readsDefangedDots: true,
    spell: (token) =>
      isInSet(SEPARATORS, token.codePoint) ? passedOver(token, VISIBLE | SEPARATES) : undefined,
    guess: (token) =>
      token.traits & FROM_DIGIT || (token.codePoint >= 0x30 && token.codePoint <= 0x39)
        ? passedOver(token, VISIBLE | SEPARATES | DIGIT_FILLER)
        : undefined,
  }),
};

/** A letter written more often than the keyword has it: `baaad`. */
export const foldRepeats: Fold = {
  name: 'repeats',
  load: () => ({
    properties: MERGES_COPIES,
    takesFinalLetters: true,
    spell: (token) =>
      isInSet(ALPHABET_LETTERS, token.codePoint) ? [{ ...token, traits: token.traits | REPEATS }] : undefined,
  }),
};

/** Unicode's full case folding, which goes beyond lowercasing: `ς` and `σ`, `ß` and `ss`. */
export const foldCase: Fold = {
  name: 'case',
  load: () => ({ ...mappingStep(decodeMap(CASE_FOLDINGS)), isOptional: true, ignoresCase: true }),
};

/** Any run of white space and one space; the kinds of apostrophe, of quotation mark and of dash. */
export const foldTypography: Fold = {
  name: 'typography',
  load() {
    const punctuation = mappingStep(decodeMap(PLAIN_PUNCTUATION));
    return {
      properties: MERGES_SPACES,
      spell: (token) => (isWhiteSpace(token.codePoint) ? [letter(0x20, REPEATS)] : punctuation.spell(token)),
    };
  },
};

/** Arabic and Hebrew with and without vowel marks, and tatweel: `كِتَاب`, `كتـــاب`. */
export const foldVowelMarks: Fold = {
  name: 'vowel-marks',
  load() {
    const bases = mappingStep(decodeMap(POINTED_LETTERS));
    return {
      properties: ATTACHES_MARKS,
      spell: (token) =>
        isInSet(VOWEL_MARKS, token.codePoint) ? passedOver(token, ATTACHED) : bases.spell(token),
    };
  },
};

/** Hiragana and katakana: `りんご`, `リンゴ`. Small and voiced kana stay apart. */
export const foldKana: Fold = { name: 'kana', load: () => mappingStep(decodeMap(HIRAGANA_FORMS)) };

/** Traditional and simplified Chinese, by character: `廣告`, `广告`. */
export const foldHan: Fold = { name: 'han', load: () => mappingStep(decodeMap(SIMPLIFIED_FORMS)) };

/** Markdown's `*`, `_`, `~` and backticks: `**Project** **Falcon**`. */
export const foldEmphasis: Fold = {
  name: 'emphasis',
  load: () => ({
    spell: (token) =>
      '*_~`'.includes(String.fromCodePoint(token.codePoint)) ? passedOver(token, VISIBLE) : undefined,
  }),
};

/** One inner letter of a keyword of four or more written as a star: `d*rn`. */
export const foldCensored: Fold = {
  name: 'censored',
  // The engine tries each letter for a star, so here it only has to stay a letter.
  load: () => ({
    properties: READS_STARS,
    isOptional: true,
    spell: (token) => (token.codePoint === STAR ? [{ ...token, isFinal: true }] : undefined),
  }),
};

/** Percent-encoding, HTML references, backslash escapes, ANSI colour codes and tag characters: `Dana%20Scully`. */
export const foldEscapes: Fold = {
  name: 'escapes',
  load() {
    const escapes = escapesDecoding();
    const spellingsOf = (keyword: string): string[] =>
      escapes.nextEdit(keyword, 0) ? [trimWhiteSpace(decodeAll(escapes, keyword))].filter(Boolean) : [];
    return { escapes, spellingsOf, appliesToPatterns: true };
  },
};

/** A word boundary beside digits, before a capital, and between keywords that make one word: `scam1`, `BigScamHere`, `scamscam`. */
export const foldJoins: Fold = { name: 'joins', load: () => ({ properties: FINDS_JOINS }) };

/** The regular endings of an English keyword: `scams`, `lotteries`, `scammed`, `gambling`. */
export const foldInflections: Fold = { name: 'inflections', load: () => ({ spellingsOf: inflectionsOf }) };

/** The ways in which people write one word without meaning to hide it. For tagging and redaction. */
export const spellingFolds: readonly Fold[] = [
  foldCompatibility,
  foldAccents,
  foldInvisibles,
  foldCase,
  foldTypography,
  foldVowelMarks,
  foldKana,
  foldHan,
  foldEmphasis,
  foldEscapes,
];

/** Ordinary spellings and deliberate disguises. Use it with `wholeWord: 'auto'`. */
export const moderationFolds: readonly Fold[] = [
  foldCompatibility,
  foldAccents,
  foldInvisibles,
  foldLookAlikes,
  foldLeet,
  foldSeparators,
  foldRepeats,
  foldCase,
  foldTypography,
  foldVowelMarks,
  foldKana,
  foldHan,
  foldEmphasis,
  foldCensored,
  foldEscapes,
  foldJoins,
];

/** The seven against disguises. Scripts rely on what `--fold all` means, so no fold may join them. */
export const ALL_FOLDS: readonly Fold[] = [
  foldCompatibility,
  foldAccents,
  foldInvisibles,
  foldLookAlikes,
  foldLeet,
  foldSeparators,
  foldRepeats,
];

const FOLD_GROUPS: Record<(typeof GROUP_NAMES)[number], readonly Fold[]> = {
  spelling: spellingFolds,
  moderation: moderationFolds,
  all: ALL_FOLDS,
};

/** The folds that a fold's or a group's name stands for. */
export function foldsNamed(name: string): readonly Fold[] {
  return (
    FOLD_GROUPS[name as keyof typeof FOLD_GROUPS] ??
    [...moderationFolds, foldInflections].filter((fold) => fold.name === name)
  );
}

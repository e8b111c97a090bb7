// The folds. Each is a plain object that alone refers to its tables, so that a bundler drops the unused ones.
import { isWhiteSpace, lowercaseTable } from '../../format/unicode.js';
import {
  ATTACHED,
  COMBINES,
  FROM_DIGIT,
  READS_AS_I,
  READS_AS_L,
  REPEATS,
  SELECTOR,
  SEPARATES,
  SPACE,
  VISIBLE,
} from '../engine/interface.generated.js';
import { FOLD_ORDER, type GROUP_NAMES } from './names.js';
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
  SEMI_VOICED_KANA,
  SEPARATORS,
  SIMPLIFIED_FORMS,
  VOICED_KANA,
  VOWEL_MARKS,
} from './tables.generated.js';
import { decodeMap, isInSet } from './tables.js';

/** One kind of spelling that `withFolds` can see through. */
export interface Fold {
  readonly name: (typeof FOLD_ORDER)[number];
  /** @internal */
  load(): FoldStep;
}

export const CENSOR = '*';

/** The voicing marks of kana, and the vowels and finals of Hangul. */
const COMBINING = /[\u3099\u309a\u1161-\u1175\u11a8-\u11c2]/;

/** Full-width, half-width, mathematical and circled letters, and ligatures: `ｂａｄ`, `𝐛𝐚𝐝`, `ⓑⓐⓓ`. */
export const foldCompatibility: Fold = {
  name: 'compatibility',
  load() {
    const forms = decodeMap(COMPATIBILITY_FORMS);
    return {
      spell: ({ codePoint }) =>
        (forms.get(codePoint) ?? [codePoint]).map((each) =>
          letter(each, COMBINING.test(String.fromCodePoint(each)) ? COMBINES : 0),
        ),
      voicings: [decodeMap(VOICED_KANA), decodeMap(SEMI_VOICED_KANA)],
    };
  },
};

/** Accents on Latin, Greek and Cyrillic letters, composed or not: `bád`, `ba\u0301d`. */
export const foldAccents: Fold = {
  name: 'accents',
  load() {
    const bases = decodeMap(ACCENTED_LETTERS);
    // A base may have an accent of its own, as ǿ's has.
    const spell = (token: Token): Token[] | undefined =>
      isInSet(ACCENTS, token.codePoint)
        ? passedOver(token, ATTACHED)
        : bases.get(token.codePoint)?.flatMap((base) => spell(letter(base)) ?? letter(base));
    return { spell };
  },
};

/** Zero-width characters, soft hyphens, direction marks and control codes: `b\u200bad`. */
export const foldInvisibles: Fold = {
  name: 'invisibles',
  load: () => ({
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
    // Both cases of a letter must fold alike. Where only the capital passes for Latin (В), it decides.
    const eitherCase = new Map(latin);
    for (const [capital, small] of lowercaseTable()) {
      const spelling = latin.get(capital);
      if (spelling && !eitherCase.has(small)) eitherCase.set(small, spelling);
    }
    const [exact, loose] = [mappingStep(latin), mappingStep(eitherCase)];
    return { spell: (token, caseSensitive) => (caseSensitive ? exact : loose).spell(token, caseSensitive) };
  },
};

/** Digits and symbols for letters: `b4d`, `$pam`, `he11o`. */
export const foldLeet: Fold = {
  name: 'leet',
  load() {
    const readings = new Map<number, Token[]>();
    const add = (written: string, meant: string, traits: number): void => {
      for (let i = 0; i < written.length; i++)
        readings.set(written.charCodeAt(i), [{ ...letter(meant.charCodeAt(i), traits), isFinal: true }]);
    };
    add('0123456789', 'oizeasgtbg', FROM_DIGIT);
    add('@$|€¢+', 'asiect', 0);
    add('i!', 'ii', READS_AS_I);
    add('l', 'i', READS_AS_L);
    return { spell: ({ codePoint }) => readings.get(codePoint) };
  },
};

/** Spaces, punctuation and symbols inside a word: `b.a.d`, `b a d`. */
export const foldSeparators: Fold = {
  name: 'separators',
  load: () => ({
    spell: (token) =>
      isInSet(SEPARATORS, token.codePoint) ? passedOver(token, VISIBLE | SEPARATES) : undefined,
  }),
};

/** A letter written more often than the keyword has it: `baaad`. */
export const foldRepeats: Fold = {
  name: 'repeats',
  load: () => ({
    spell: (token) =>
      isInSet(ALPHABET_LETTERS, token.codePoint) ? [{ ...token, traits: token.traits | REPEATS }] : undefined,
  }),
};

/** Unicode's full case folding, which goes beyond lowercasing: `ς` and `σ`, `ß` and `ss`. */
export const foldCase: Fold = { name: 'case', load: () => mappingStep(decodeMap(CASE_FOLDINGS)) };

/** Any run of white space and one space; the kinds of apostrophe, of quotation mark and of dash. */
export const foldTypography: Fold = {
  name: 'typography',
  load() {
    const punctuation = mappingStep(decodeMap(PLAIN_PUNCTUATION));
    return {
      spell: (token, caseSensitive) =>
        isWhiteSpace(token.codePoint)
          ? [letter(0x20, SPACE | REPEATS)]
          : punctuation.spell(token, caseSensitive),
    };
  },
};

/** Arabic and Hebrew with and without vowel marks, and tatweel: `كِتَاب`, `كتـــاب`. */
export const foldVowelMarks: Fold = {
  name: 'vowel-marks',
  load() {
    const bases = mappingStep(decodeMap(POINTED_LETTERS));
    return {
      spell: (token, caseSensitive) =>
        isInSet(VOWEL_MARKS, token.codePoint)
          ? passedOver(token, ATTACHED)
          : bases.spell(token, caseSensitive),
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
  // The keywords get a form for each place of the star, so here it only has to stay a letter.
  load: () => ({
    spell: (token) => (token.codePoint === CENSOR.charCodeAt(0) ? [{ ...token, isFinal: true }] : undefined),
  }),
};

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
];

/** Every fold: ordinary spellings and deliberate disguises. Use it with `wholeWord: 'auto'`. */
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
    FOLD_GROUPS[name as keyof typeof FOLD_GROUPS] ?? moderationFolds.filter((fold) => fold.name === name)
  );
}

/** Checks a caller's folds. Returns each once, in the order in which they apply. */
export function requireFolds(folds: Iterable<Fold>): Fold[] {
  const given = typeof folds?.[Symbol.iterator] === 'function' ? [...folds] : [undefined];
  if (!given.every((fold) => typeof fold?.load === 'function')) {
    throw new TypeError('folds must be a list of folds, such as [foldAccents, foldLeet]');
  }
  return FOLD_ORDER.flatMap((name) => given.find((fold) => fold?.name === name) ?? []);
}

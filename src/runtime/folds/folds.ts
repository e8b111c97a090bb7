// The folds. Each is a plain object that alone refers to its tables, so that a bundler drops the unused ones.
import { lowercaseTable } from '../../format/unicode.js';
import { combines, createComposer } from './composer.js';
import {
  ATTACHED,
  COMBINES,
  type FoldStep,
  INVISIBLE,
  READS_AS_I,
  READS_AS_L,
  REPEATS,
  SEPARATOR,
  SYMBOL,
} from './letters.js';
import {
  ACCENTED_LETTERS,
  ACCENTS,
  ALPHABET_LETTERS,
  COMPATIBILITY_FORMS,
  INVISIBLE_MARKS,
  INVISIBLES,
  LOOK_ALIKES,
  SEPARATORS,
} from './tables.generated.js';
import { decodeMap, isInSet } from './tables.js';

/** One kind of disguise that `withFolds` can see through. */
export interface Fold {
  readonly name:
    | 'compatibility'
    | 'accents'
    | 'invisibles'
    | 'look-alikes'
    | 'leet'
    | 'separators'
    | 'repeats';
  /** @internal */
  load(caseSensitive: boolean): FoldStep;
}

/** Full-width, half-width, mathematical and circled letters, and ligatures: `ｂａｄ`, `𝐛𝐚𝐝`, `ⓑⓐⓓ`. */
export const foldCompatibility: Fold = {
  name: 'compatibility',
  load() {
    const forms = decodeMap(COMPATIBILITY_FORMS);
    return {
      spell: (point) =>
        (forms.get(point) ?? [point]).map((each) => (combines(each) ? each | COMBINES : each)),
      composer: createComposer(),
    };
  },
};

/** Accents on Latin, Greek and Cyrillic letters, composed or not: `bád`, `ba\u0301d`. */
export const foldAccents: Fold = {
  name: 'accents',
  load() {
    const bases = decodeMap(ACCENTED_LETTERS);
    // A base may have an accent of its own, as ǿ's has.
    const spell = (point: number): number[] | undefined =>
      isInSet(ACCENTS, point) ? [ATTACHED] : bases.get(point)?.flatMap((base) => spell(base) ?? base);
    return { spell };
  },
};

/** Zero-width characters, soft hyphens, direction marks and control codes: `b\u200bad`. */
export const foldInvisibles: Fold = {
  name: 'invisibles',
  load: () => ({
    spell(point) {
      if (isInSet(INVISIBLE_MARKS, point)) return [ATTACHED];
      return isInSet(INVISIBLES, point) ? [INVISIBLE] : undefined;
    },
  }),
};

/** Letters that pass for Latin ones: Cyrillic `а`, Greek `ο`, small capitals. */
export const foldLookAlikes: Fold = {
  name: 'look-alikes',
  load(caseSensitive) {
    const latin = decodeMap(LOOK_ALIKES);
    // Both cases of a letter must fold alike. Where only the capital passes for Latin (В), it decides.
    for (const [capital, small] of caseSensitive ? [] : lowercaseTable()) {
      const spelling = latin.get(capital);
      if (spelling && !latin.has(small)) latin.set(small, spelling);
    }
    return { spell: (point) => latin.get(point) };
  },
};

/** Digits and symbols for letters: `b4d`, `$pam`, `he11o`. */
export const foldLeet: Fold = {
  name: 'leet',
  load() {
    const letters = new Map<number, number[]>();
    const add = (written: string, meant: string, flags: number): void => {
      for (let i = 0; i < written.length; i++)
        letters.set(written.charCodeAt(i), [meant.charCodeAt(i) | flags]);
    };
    add('0123456789', 'oizeasgtbg', 0);
    add('@$|€¢', 'asiec', SYMBOL);
    add('!', 'i', SYMBOL | READS_AS_I);
    add('+', 't', SYMBOL);
    add('i', 'i', READS_AS_I);
    add('l', 'i', READS_AS_L);
    return { spell: (point) => letters.get(point) };
  },
};

/** Spaces, punctuation and symbols inside a word: `b.a.d`, `b a d`. */
export const foldSeparators: Fold = {
  name: 'separators',
  load: () => ({ spell: (point) => (isInSet(SEPARATORS, point) ? [SEPARATOR] : undefined) }),
};

/** A letter written more often than the keyword has it: `baaad`. */
export const foldRepeats: Fold = {
  name: 'repeats',
  load: () => ({
    spell: (point, letter) => (isInSet(ALPHABET_LETTERS, point) ? [letter | REPEATS] : undefined),
  }),
};

export const ALL_FOLDS: readonly Fold[] = [
  foldCompatibility,
  foldAccents,
  foldInvisibles,
  foldLookAlikes,
  foldLeet,
  foldSeparators,
  foldRepeats,
];

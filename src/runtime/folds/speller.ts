// What a choice of folds makes of each character. It is worked out when the character is first met.
//
// Every letter is lowercased, and remembers its case. So one speller serves lists and entries that ask for their
// case and those that do not, and the verifier tells them apart.
import { isWhiteSpace, isWordCharacter, lowercaseTable } from '../../format/unicode.js';
import type { Spelling, TableSource } from '../engine/folding.js';
import {
  ATTACHED,
  BARRIER,
  COMBINES,
  CONTINUED,
  CONTINUES,
  FROM_LEET,
  LETTER,
  MAY_ONLY_VANISH,
  MAY_STRAY,
  MERGES_SPACES,
  NOTABLE,
  PUNCTUATION,
  READS_AS_CAPITAL,
  READS_AS_SMALL,
  RUNS_TOGETHER,
  SEPARATES,
  SIMPLE,
  STRAY_MARK,
  UNIT_MASK,
  VARIES,
  VISIBLE,
  WORD,
} from '../engine/interface.generated.js';
import { addSymbol, COMBINING_SYMBOL, gapTraitsOf, isPunctuation, isSymbol, kindOf } from './characters.js';
import type { Fold } from './folds.js';
import { type Compose, type FoldStep, letter, type Token } from './steps.js';
import { GUESS, Variants } from './variants.js';

const KEPT_SPELLERS = 32;
const KEPT_CHARACTERS = 1 << 14;
const CASES = READS_AS_CAPITAL | READS_AS_SMALL;

const loadedSteps = new Map<Fold, FoldStep>();
/** The most recently used last. */
const spellers = new Map<string, Speller>();
let spellerCount = 0;

/** `folds` are in the order in which they apply. Searchers with the same folds share a speller. */
export function spellerOf(folds: readonly Fold[]): Speller {
  const key = folds.map((fold) => fold.name).join();
  const speller = spellers.get(key) ?? new Speller(folds);
  spellers.delete(key);
  spellers.set(key, speller);
  for (const [oldest] of spellers) if (spellers.size > KEPT_SPELLERS) spellers.delete(oldest);
  return speller;
}

/** A token, and the step that passed it over, if one did. */
type Traced = Token & { skipper?: FoldStep };

interface Character extends Omit<Spelling, 'tokens' | 'differs'> {
  /** By reading: the tokens as the engine reads them, and as the steps gave them. */
  packed: number[][];
  traced: Traced[][];
}

/** A step's result keeps the case of the letter that it came from, unless it has its own. A digit for a letter has none. */
function lowercased(token: Token, inherited: number): Token {
  const small = lowercaseTable().get(token.codePoint);
  if (small !== undefined)
    return { ...token, codePoint: small, traits: (token.traits & ~CASES) | READS_AS_CAPITAL };
  if (token.traits & (CASES | FROM_LEET)) return token;
  const own = /\p{Ll}/u.test(String.fromCodePoint(token.codePoint)) ? READS_AS_SMALL : 0;
  return { ...token, traits: token.traits | (inherited & CASES || own) };
}

/** Equal for readings that match alike. */
function lettersOf(tokens: readonly Token[]): string {
  const separates = tokens.some(({ traits }) => traits & SEPARATES);
  return `${separates} ${tokens.flatMap(({ codePoint, traits }) => (traits & LETTER ? [codePoint, traits] : []))}`;
}

export class Speller implements TableSource {
  readonly id = ++spellerCount;
  readonly steps: readonly FoldStep[];
  readonly properties: number;
  readonly compose: Compose;
  readonly #folds: readonly Fold[];
  readonly #variants = new Variants();
  readonly unmixed = this.#variants.none;
  readonly #characters = new Map<number, Character>();
  /** By unit: its entry in the engine's table, if that is known. Compiling asks for it for every letter. */
  readonly #entries = new Int32Array(0x10000);

  constructor(folds: readonly Fold[]) {
    this.#folds = folds;
    this.steps = folds.map((fold) => {
      if (!loadedSteps.has(fold)) loadedSteps.set(fold, fold.load());
      return loadedSteps.get(fold) as FoldStep;
    });
    this.properties = this.steps.reduce((all, step) => all | (step.properties ?? 0), 0);
    const fold = (codePoint: number): number => this.#fold([letter(codePoint)], [])[0].codePoint;
    this.compose = this.steps.find((step) => step.composer)?.composer?.(fold) ?? (() => 0);
  }

  without(isLeftOut: (step: FoldStep) => unknown): Speller {
    return spellerOf(this.#folds.filter((_, i) => !isLeftOut(this.steps[i])));
  }

  readonly isWordChar = (codePoint: number): boolean => {
    const entry = this.entryOf(codePoint);
    if (entry !== 0) return (entry & WORD) !== 0;
    const hides = (step: FoldStep): unknown => step.hidesWordCharacters && step.spell?.(letter(codePoint));
    return isWordCharacter(codePoint) && !this.steps.some(hides);
  };

  /** The character's one token in variant 0, with SIMPLE set, or 0 if it has more or has not been met. */
  entryOf(codePoint: number): number {
    return codePoint > 0xffff ? 0 : this.#entries[codePoint];
  }

  tokensOf(codePoint: number, variant: number): readonly number[] {
    const { packed, ambiguity } = this.#character(codePoint);
    return packed[this.#variants.readingOf(ambiguity, variant)];
  }

  spell(codePoint: number, variant: number): Spelling {
    const character = this.#character(codePoint);
    const reading = this.#variants.readingOf(character.ambiguity, variant);
    const { symbols, ambiguity, kind, entry } = character;
    return { symbols, ambiguity, kind, entry, tokens: character.packed[reading], differs: reading !== 0 };
  }

  /** One variant for each way to read the keyword, with variant 0 first. */
  variantsOf(keyword: string): readonly number[] {
    let mix = this.unmixed;
    for (let at = 0; at < keyword.length; at++) {
      const codePoint = keyword.codePointAt(at) as number;
      if ((this.entryOf(codePoint) & (SIMPLE | VARIES)) === SIMPLE) continue;
      const { ambiguity } = this.#character(codePoint);
      if (ambiguity !== 0) mix = mix.with(ambiguity);
    }
    return mix.keywordVariants;
  }

  /** The steps that pass over some of the character: those for what is visible, or those for the rest. */
  skippersOf(codePoint: number, variant: number, areVisible: boolean): FoldStep[] {
    const { traced, ambiguity } = this.#character(codePoint);
    return traced[this.#variants.readingOf(ambiguity, variant)].flatMap(({ skipper, traits }) =>
      skipper && ((traits & VISIBLE) !== 0) === areVisible ? skipper : [],
    );
  }

  #character(codePoint: number): Character {
    let character = this.#characters.get(codePoint);
    if (character === undefined) {
      character = this.#workOut(codePoint);
      if (this.#characters.size === KEPT_CHARACTERS) this.#characters.clear();
      this.#characters.set(codePoint, character);
      if (character.entry !== 0) this.#entries[codePoint] = character.entry;
    }
    return character;
  }

  #workOut(codePoint: number): Character {
    const isSurrogate = codePoint >= 0xd800 && codePoint <= 0xdfff;
    // Each switch that turns out to matter doubles the sets that are tried.
    const switches: string[] = [];
    const subsets: string[][] = [[]];
    const meet = (name: string): void => {
      if (switches.includes(name)) return;
      switches.push(name);
      subsets.push(...subsets.map((subset) => [...subset, name]));
    };
    const traced: Traced[][] = [];
    for (const subset of subsets) {
      const tokens = this.#fold([letter(isSurrogate ? BARRIER : codePoint)], subset, meet);
      // What is left a letter is folded as usual, so variants differ only in what they pass over.
      traced.push(
        subset.length === 0
          ? tokens
          : this.#fold(
              tokens.map((token) => ({ ...token, isReread: true })),
              [],
            ),
      );
    }
    const letters = traced.map(lettersOf);
    const ambiguity = this.#variants.numberOf({
      switches,
      readings: letters.map((each) => letters.indexOf(each)),
    });
    if (ambiguity === 0) traced.length = 1;
    const packed = traced.map((tokens) => this.#pack(tokens, codePoint));
    const units = packed.flat().flatMap((token) => (token & LETTER ? token & UNIT_MASK : []));
    // A keyword that takes no folds is anchored by the character itself, or by the second half of its pair.
    const ownUnits = [codePoint, lowercaseTable().get(codePoint) ?? codePoint].map((each) =>
      each > 0xffff ? 0xdc00 | (each & 0x3ff) : each,
    );
    const symbolUnits = [...ownUnits, ...units].filter(isSymbol);
    if (packed[0].some((token) => token & COMBINES)) symbolUnits.push(COMBINING_SYMBOL);
    const symbols = [0, 0];
    for (const unit of symbolUnits) addSymbol(symbols, unit);

    const others = packed.filter((_, i) => letters[i] !== letters[0]).flat();
    const kind =
      (this.isWordChar(codePoint) ? kindOf(codePoint) : 0) |
      (others.some((token) => !(token & LETTER) && token & STRAY_MARK) ? MAY_STRAY : 0) |
      (others.some((token) => token & (LETTER | ATTACHED)) ? 0 : MAY_ONLY_VANISH);
    const [[first, second]] = packed;
    const isSimple = codePoint <= 0xffff && !isSurrogate && second === undefined && !(first & COMBINES);
    const rarity = symbolUnits.every(isPunctuation) ? symbolUnits.length && PUNCTUATION : NOTABLE;
    const entry = first | SIMPLE | (ambiguity === 0 ? rarity : VARIES | NOTABLE);
    return { packed, traced, ambiguity, symbols, kind, entry: isSimple ? entry : 0 };
  }

  /** Lowercasing comes first, so that folds keep every match that ignoring case gives, and after each step. */
  #fold(given: Token[], switches: readonly string[], meet?: (name: string) => void): Traced[] {
    let tokens: Traced[] = given.map((token) => (token.traits & LETTER ? lowercased(token, 0) : token));
    for (const [i, step] of this.steps.entries()) {
      const { name } = this.#folds[i];
      if (switches.includes(name)) continue;
      const isAlone = tokens.length === 1;
      tokens = tokens.flatMap((token): Traced | Traced[] => {
        if (!(token.traits & LETTER)) return token;
        const guessed = isAlone ? step.guess?.(token) : undefined;
        const isOpen = !token.isFinal || step.takesFinalLetters;
        const spelled =
          guessed && switches.includes(GUESS) ? guessed : isOpen ? step.spell?.(token) : undefined;
        if (guessed) meet?.(GUESS);
        const isChanged =
          spelled && (spelled.length > 1 || spelled[0].codePoint !== token.codePoint || spelled[0].isFinal);
        if (step.isOptional && (guessed || isChanged)) meet?.(name);
        return (
          spelled?.map((each) =>
            each.traits & LETTER
              ? { ...lowercased(each, token.traits), isReread: token.isReread }
              : { ...each, skipper: step },
          ) ?? token
        );
      });
    }
    return tokens;
  }

  /** As the engine reads them, with an astral letter as two surrogates. */
  #pack(tokens: readonly Token[], codePoint: number): number[] {
    const word = this.isWordChar(codePoint) ? WORD : 0;
    const runsTogether = this.properties & MERGES_SPACES && isWhiteSpace(codePoint) ? RUNS_TOGETHER : 0;
    const packed = tokens.flatMap(({ codePoint: each, traits }) => {
      if (!(traits & LETTER)) return traits | word | runsTogether | gapTraitsOf(codePoint);
      const units = each > 0xffff ? [0xd7c0 + (each >> 10), 0xdc00 | (each & 0x3ff)] : [each];
      return units.map((unit) => unit | traits | word);
    });
    return packed.map((token, at) => {
      const [before, after] = [packed.slice(0, at), packed.slice(at + 1)];
      const isLetter = (other: number): number => other & LETTER;
      if (token & LETTER)
        return token | (before.some(isLetter) ? CONTINUES : 0) | (after.some(isLetter) ? CONTINUED : 0);
      // A character is one separator, however many it is spelled with.
      return before.some((other) => !isLetter(other) && other & SEPARATES) ? token & ~SEPARATES : token;
    });
  }
}

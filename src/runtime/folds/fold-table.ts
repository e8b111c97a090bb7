// What a choice of folds makes of each character. It is worked out when the character is first met.
import { isWhiteSpace, isWordCharacter, lowercaseTable } from '../../format/unicode.js';
import type { Speller, Spelling } from '../engine/folding.js';
import {
  APOSTROPHE,
  BARRIER,
  COMPOSES,
  CONTINUED,
  CONTINUES,
  HAS_ATTACHED,
  JOINS,
  LETTER,
  NOT_WHITE,
  PROSE,
  READS_DIGITS,
  RUNS_TOGETHER,
  SEPARATES,
  TERMINAL,
  VARIANTS,
  VISIBLE,
  WHITE,
  WORD,
} from '../engine/interface.generated.js';
import { joinsWords } from '../search/boundaries.js';
import type { Fold } from './folds.js';
import { type FoldStep, letter, type Token } from './steps.js';

type FoldName = Fold['name'];

/** The folds that can read a character otherwise than the rest would. Bit `n` of a variant leaves out the nth. */
const VARIANT_FOLDS: readonly FoldName[] = ['compatibility', 'case', 'look-alikes', 'leet', 'censored'];
const KEPT_TABLES = 16;

/** What a character is in prose depends on the character alone, so more folds never make prose of a disguise. */
const PROSE_TRAITS: readonly [characters: string, traits: number][] = [
  ['.!?…؟।', TERMINAL],
  ['。！？｡', PROSE],
  ["'’", APOSTROPHE],
];

const loadedSteps = new Map<Fold, FoldStep>();
/** The most recently used last. */
const tables = new Map<string, FoldTable>();

function nameOf(folds: readonly Fold[], caseSensitive: boolean): string {
  return `${caseSensitive} ${folds.map((fold) => fold.name)}`;
}

/** `folds` are in the order in which they apply. Searchers with the same folds share a table. */
export function foldTable(folds: readonly Fold[], caseSensitive: boolean): FoldTable {
  const key = nameOf(folds, caseSensitive);
  const table = tables.get(key) ?? new FoldTable(folds, caseSensitive);
  tables.delete(key);
  tables.set(key, table);
  for (const [oldest] of tables) if (tables.size > KEPT_TABLES) tables.delete(oldest);
  return table;
}

interface Folded {
  tokens: Token[];
  /** The folds that changed something. */
  actors: FoldName[];
}

export class FoldTable implements Speller {
  /** Equal for tables that fold alike. */
  readonly name: string;
  readonly folds: readonly Fold[];
  readonly caseSensitive: boolean;
  readonly flags: number;
  readonly #steps = new Map<FoldName, FoldStep>();
  #voicings: [number, number, number][] | undefined;
  /** By unit: its one token, if that is known and the same in every variant. */
  #simple: Int32Array | undefined;
  /** The other characters below U+10000, a few thousand at most, and the astral ones that were met lately. */
  readonly #spellings = new Map<number, Spelling>();

  constructor(folds: readonly Fold[], caseSensitive: boolean) {
    this.name = nameOf(folds, caseSensitive);
    this.folds = folds;
    this.caseSensitive = caseSensitive;
    for (const fold of folds) {
      if (!loadedSteps.has(fold)) loadedSteps.set(fold, fold.load());
      this.#steps.set(fold.name, loadedSteps.get(fold) as FoldStep);
    }
    this.flags =
      (this.has('accents') || this.has('invisibles') || this.has('vowel-marks') ? HAS_ATTACHED : 0) |
      (this.has('compatibility') ? COMPOSES : 0) |
      (this.has('leet') ? READS_DIGITS : 0);
  }

  has(name: FoldName): boolean {
    return this.#steps.has(name);
  }

  without(names: readonly FoldName[]): FoldTable {
    return foldTable(
      this.folds.filter((fold) => !names.includes(fold.name)),
      this.caseSensitive,
    );
  }

  /** Some invisible characters are letters or marks. One of them beside a word must not hide its edge. */
  readonly isWordChar = (codePoint: number): boolean =>
    isWordCharacter(codePoint) &&
    (codePoint < 0x80 || !this.#steps.get('invisibles')?.spell(letter(codePoint), false));

  voicings(): [base: number, mark: number, voiced: number][] {
    const folded = (codePoint: number): number => this.#fold([letter(codePoint)], 0).tokens[0].codePoint;
    this.#voicings ??= (this.#steps.get('compatibility')?.voicings ?? []).flatMap((forms, mark) =>
      Array.from(forms, ([base, [voiced]]): [number, number, number] => [folded(base), mark, folded(voiced)]),
    );
    return this.#voicings;
  }

  /** The folds that pass over some of the character: those for what is visible, or those for the rest. */
  skippersOf(codePoint: number, areVisible: boolean): FoldName[] {
    const { tokens, actors } = this.#fold([letter(codePoint)], 0);
    const skips = tokens.some(
      ({ traits }) => !(traits & LETTER) && ((traits & VISIBLE) !== 0) === areVisible,
    );
    const skippers: FoldName[] = areVisible
      ? ['emphasis', 'separators']
      : ['invisibles', 'vowel-marks', 'accents'];
    return skips ? actors.filter((name) => skippers.includes(name)) : [];
  }

  spell(codePoint: number, variant: number): Spelling {
    this.#simple ??= new Int32Array(0x10000);
    const simple = this.#simple[codePoint];
    if (simple) return { tokens: [simple], differsIn: 0 };
    const key = codePoint * VARIANTS + variant;
    const spelling = this.#spellings.get(key) ?? this.#workOut(codePoint, variant);
    if (
      codePoint < 0x10000 &&
      spelling.tokens.length === 1 &&
      spelling.differsIn === 0 &&
      spelling.tokens[0] !== 0
    ) {
      this.#simple[codePoint] = spelling.tokens[0];
    } else {
      if (this.#spellings.size === 1 << 13) this.#spellings.clear();
      this.#spellings.set(key, spelling);
    }
    return spelling;
  }

  #workOut(codePoint: number, variant: number): Spelling {
    if (codePoint >= 0xd800 && codePoint <= 0xdfff) return { tokens: [LETTER | BARRIER], differsIn: 0 };
    // By set of folds left out. Only those that act on the character, in some variant, are tried.
    const readings: Token[][] = [];
    let relevant = 0;
    for (let leftOut = 0; leftOut < VARIANTS; leftOut++) {
      if (leftOut & ~relevant || readings[leftOut]) continue;
      const { tokens, actors } = this.#fold([letter(codePoint)], leftOut);
      readings[leftOut] = leftOut === 0 ? tokens : this.#fold(tokens, 0).tokens;
      const known = relevant;
      for (const [bit, name] of VARIANT_FOLDS.entries()) if (actors.includes(name)) relevant |= 1 << bit;
      if (relevant !== known) leftOut = 0;
    }
    let differsIn = 0;
    for (let each = 0; relevant !== 0 && each < VARIANTS; each++) {
      if (lettersOf(readings[each & relevant]) !== lettersOf(readings[0])) differsIn |= 1 << each;
    }
    const tokens = readings[(differsIn >>> variant) & 1 ? variant & relevant : 0];
    return { tokens: this.#pack(tokens, codePoint), differsIn };
  }

  /** Lowercasing comes first, so that folds keep every match that ignoring case gives, and after each step. */
  #fold(given: Token[], leftOut: number): Folded {
    const isLeftOut = (name: FoldName): boolean =>
      VARIANT_FOLDS.some((each, bit) => each === name && (leftOut >> bit) & 1);
    const caseSensitive = this.caseSensitive && (!this.has('case') || isLeftOut('case'));
    const lower = (token: Token): Token => {
      const codePoint = caseSensitive ? undefined : lowercaseTable().get(token.codePoint);
      return codePoint === undefined ? token : { ...token, codePoint };
    };
    const actors: FoldName[] = caseSensitive === this.caseSensitive ? [] : ['case'];
    let tokens = given.map(lower);
    for (const [name, step] of this.#steps) {
      if (isLeftOut(name)) continue;
      tokens = tokens.flatMap((token) => {
        const isOpen = token.traits & LETTER && (!token.isFinal || name === 'repeats');
        const spelled = isOpen ? step.spell(token, caseSensitive) : undefined;
        if (spelled === undefined) return token;
        if (
          spelled.length > 1 ||
          spelled[0].codePoint !== token.codePoint ||
          spelled[0].isFinal ||
          !(spelled[0].traits & LETTER)
        ) {
          actors.push(name);
        }
        return spelled.map(lower);
      });
    }
    return { tokens, actors };
  }

  /** As the engine reads them, with an astral letter as two surrogates. */
  #pack(tokens: readonly Token[], codePoint: number): number[] {
    const character = String.fromCodePoint(codePoint);
    const word = this.isWordChar(codePoint) ? WORD | (joinsWords(codePoint) ? JOINS : 0) : 0;
    const white = WHITE | (this.has('typography') ? RUNS_TOGETHER : 0);
    const prose = PROSE_TRAITS.find(([characters]) => characters.includes(character))?.[1] ?? 0;
    const packed = tokens.flatMap(({ codePoint: each, traits }) => {
      if (!(traits & LETTER)) return traits | word | (isWhiteSpace(codePoint) ? white : NOT_WHITE | prose);
      const units = each > 0xffff ? [0xd7c0 + (each >> 10), 0xdc00 | (each & 0x3ff)] : [each];
      return units.map((unit) => unit | traits | word);
    });
    const hasBefore = (at: number, trait: number): boolean =>
      packed.slice(0, at).some((token) => token & trait);
    return packed.map((token, at) => {
      if (token & LETTER) {
        const isContinued = packed.slice(at + 1).some((later) => later & LETTER);
        return token | (hasBefore(at, LETTER) ? CONTINUES : 0) | (isContinued ? CONTINUED : 0);
      }
      // A character is one separator, however many it is spelled with.
      return packed.slice(0, at).some((earlier) => !(earlier & LETTER) && earlier & SEPARATES)
        ? token & ~SEPARATES
        : token;
    });
  }
}

function lettersOf(tokens: readonly Token[]): string {
  return tokens.flatMap(({ codePoint, traits }) => (traits & LETTER ? [codePoint, traits] : [])).join();
}

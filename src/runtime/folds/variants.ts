// The ways to read a text that has ambiguous characters. A variant is a set of switches: the name of an optional fold
// leaves that fold out, and GUESS turns the folds' guesses on. Variant 0 has none.
import type { Mix } from '../engine/folding.js';

export const GUESS = '?';
/** Texts choose which mixes there are, so only so many are kept. */
const MAX_MIXES = 1 << 10;

/** How a character's reading depends on the switches. */
export interface Ambiguity {
  switches: readonly string[];
  /** For each subset of `switches`, in the order of `subsetsOf`: the first subset that gives the same letters. */
  readings: readonly number[];
}

function subsetsOf(switches: Iterable<string>): string[][] {
  const subsets: string[][] = [[]];
  for (const added of switches) subsets.push(...subsets.map((subset) => [...subset, added]));
  return subsets;
}

/** Numbers the values that it is given, from 0, by their JSON. */
class Numbering<Value> {
  readonly values: Value[] = [];
  readonly #numbers = new Map<string, number>();

  numberOf(value: Value): number {
    const key = JSON.stringify(value);
    if (!this.#numbers.has(key)) this.#numbers.set(key, this.values.push(value) - 1);
    return this.#numbers.get(key) as number;
  }
}

/** The ambiguities that one text or keyword has. */
export class AmbiguityMix implements Mix {
  /** One variant for each way to read them but that of variant 0. */
  readonly variants: readonly number[];
  /** Likewise with no guess, and with variant 0 first. */
  readonly keywordVariants: readonly number[];
  /** By ambiguity: the mix that has it too. */
  readonly larger: AmbiguityMix[] = [];
  readonly #owner: Variants;
  readonly #ambiguities: readonly number[];

  constructor(owner: Variants, ambiguities: readonly number[]) {
    this.#owner = owner;
    this.#ambiguities = ambiguities;
    this.variants = owner.distinct(ambiguities, true).slice(1);
    this.keywordVariants = owner.distinct(ambiguities, false);
  }

  with(ambiguity: number): AmbiguityMix {
    this.larger[ambiguity] ??= this.#owner.mixOf(
      [...new Set([...this.#ambiguities, ambiguity])].sort((a, b) => a - b),
    );
    return this.larger[ambiguity];
  }
}

export class Variants {
  readonly #variants = new Numbering<string[]>();
  readonly #ambiguities = new Numbering<Ambiguity>();
  readonly #mixes = new Map<string, AmbiguityMix>();
  readonly none: AmbiguityMix;

  constructor() {
    this.#variants.numberOf([]);
    this.#ambiguities.numberOf({ switches: [], readings: [0] });
    this.none = new AmbiguityMix(this, []);
  }

  /** 0 for a character that has one reading. */
  numberOf(ambiguity: Ambiguity): number {
    return ambiguity.readings.some((reading) => reading !== 0) ? this.#ambiguities.numberOf(ambiguity) : 0;
  }

  /** Which of its readings a character has in a variant. */
  readingOf(ambiguity: number, variant: number): number {
    return ambiguity === 0 ? 0 : this.#readingUnder(ambiguity, this.#variants.values[variant]);
  }

  mixOf(ambiguities: readonly number[]): AmbiguityMix {
    if (this.#mixes.size === MAX_MIXES) {
      this.#mixes.clear();
      this.none.larger.length = 0;
    }
    const key = ambiguities.join();
    if (!this.#mixes.has(key)) this.#mixes.set(key, new AmbiguityMix(this, ambiguities));
    return this.#mixes.get(key) as AmbiguityMix;
  }

  /** One variant for each way to read all of `ambiguities`, with variant 0 first. */
  distinct(ambiguities: readonly number[], mayGuess: boolean): number[] {
    const switches = new Set(ambiguities.flatMap((each) => this.#ambiguities.values[each].switches).sort());
    if (!mayGuess) switches.delete(GUESS);
    const variants = new Map<string, number>();
    for (const subset of subsetsOf(switches)) {
      const readings = ambiguities.map((each) => this.#readingUnder(each, subset)).join();
      if (!variants.has(readings)) variants.set(readings, this.#variants.numberOf(subset));
    }
    return [...variants.values()];
  }

  #readingUnder(ambiguity: number, chosen: readonly string[]): number {
    const { switches, readings } = this.#ambiguities.values[ambiguity];
    return readings[switches.reduce((index, each, i) => (chosen.includes(each) ? index + 2 ** i : index), 0)];
  }
}

// The editor that replaces a searcher's matches.
import type { Entry } from '../format/entry.js';
import {
  type Fold,
  foldAccents,
  foldCompatibility,
  foldEmphasis,
  foldEscapes,
  foldInvisibles,
  foldTypography,
  foldVowelMarks,
} from '../runtime/folds/folds.js';
import { withFoldsSync } from '../runtime/folds/with-folds.js';
import type { Searcher } from '../runtime/searcher.js';
import type { FilterOptions, Replacement, RewriteOptions, RewriteStreamOptions } from '../runtime/types.js';
import { type OptionNames, requireKnownOptions, requireOneOf } from '../support/options.js';
import type { Editor, Output, Reader } from './editor.js';
import { foldIdentifiers } from './identifiers.js';
import type { Key } from './key.js';
import { MatchReader, Pass } from './match-reader.js';

export interface RedactOptions<Data = unknown> extends FilterOptions<Data> {
  /** Default `'merge'`, which leaves no part of any match. */
  overlaps?: RewriteStreamOptions['overlaps'];
  /**
   * The spellings to see through, besides the searcher's own folds. Default: escapes, invisibles, compatibility,
   * accents, vowel marks, typography, emphasis, and names joined as in `dana-scully`. `[]` adds none.
   */
  folds?: readonly Fold[];
}

export const DEFAULT_REPLACEMENT = '[redacted]';
export const REDACT_OPTIONS: OptionNames<RedactOptions> = {
  wholeWord: true,
  isWordChar: true,
  allow: true,
  where: true,
  policy: true,
  overlaps: true,
  folds: true,
};

/** How programs and honest writers vary a name. Case is left to the list, and disguises to `moderationFolds`. */
const ORDINARY_SPELLINGS = [
  foldEscapes,
  foldInvisibles,
  foldCompatibility,
  foldVowelMarks,
  foldAccents,
  foldTypography,
  foldEmphasis,
  foldIdentifiers,
];

const nameOf = (key: Key) => `${key.name}: `;
const pathOf = (key: Key) => `$${key.path}: `;
const readsPath = (entry: Entry) => entry.pattern !== undefined && entry.keyword.startsWith('^\\$\\.');
const standsAlone = (entry: Entry) => entry.unless === undefined;
const dependsOnKey = (entry: Entry) => (entry.pattern ?? entry.near ?? entry.unless) !== undefined;

/** A logger makes an editor for each line, so the usual one is at hand. It follows a dictionary's versions. */
const inOrdinarySpellings = new WeakMap<Searcher, Searcher>();

function foldedOf<Data>(source: Searcher<Data>, folds: readonly Fold[]): Searcher<Data> {
  if (folds !== ORDINARY_SPELLINGS) return folds.length > 0 ? withFoldsSync(source, folds) : source;
  let folded = inOrdinarySpellings.get(source);
  if (!folded) {
    folded = withFoldsSync(source, folds);
    inOrdinarySpellings.set(source, folded);
  }
  return folded as Searcher<Data>;
}

/** It does not search until it is used, so a dictionary may still be loading. */
export class MatchEditor<Data> implements Editor {
  readonly #source: Searcher<Data>;
  readonly #folds: readonly Fold[];
  #folded: Searcher<Data> | undefined;
  readonly #replacement: Replacement<Data>;
  readonly #options: FilterOptions<Data>;
  readonly #merges: boolean;
  /** More options for each pass, which `mayEdit` does not use. */
  readonly #watch: object | undefined;

  constructor(
    searcher: Searcher<Data>,
    replacement: Replacement<Data>,
    options: RedactOptions<Data> = {},
    watch?: object,
  ) {
    if (typeof searcher?.rewriter !== 'function') {
      throw new TypeError('the first argument must be a matcher or a dictionary');
    }
    if (typeof replacement !== 'string' && typeof replacement !== 'function') {
      throw new TypeError('replacement must be a string or a function');
    }
    requireKnownOptions(options, REDACT_OPTIONS);
    const { wholeWord, isWordChar, allow, where, policy, overlaps, folds = ORDINARY_SPELLINGS } = options;
    if (!Array.isArray(folds)) throw new TypeError('folds must be an array of folds');
    this.#source = searcher;
    this.#folds = folds;
    this.#replacement = replacement;
    this.#options = { wholeWord, isWordChar, allow, where, policy };
    this.#merges = requireOneOf('overlaps', overlaps, ['merge', 'leftmost-longest']) === 'merge';
    this.#watch = watch;
  }

  /** False only if no part of the text, taken alone and under any key, needs an edit. */
  mayEditInside(text: string): boolean {
    return this.#searcher().mayMatchInside(text);
  }

  mayEdit(text: string, key?: Key): boolean {
    const searcher = this.#searcher();
    if (key === undefined) return searcher.contains(text, this.#options);
    return (
      searcher.mayMatchInside(text) &&
      (searcher.contains(text, this.#options) ||
        searcher.contains(nameOf(key) + text, this.#options) ||
        searcher.contains(pathOf(key) + text, this.#options))
    );
  }

  /**
   * A value with a key is searched three times. Patterns and context read `key: value`. It is also read alone, so that
   * `^` finds its start and no keyword runs in from the key. Only a pattern that asks reads `$.outer.key: value`, since
   * an outer key is no context for all that lies under it.
   */
  open(output: Output, key?: Key): Reader {
    const passes =
      key === undefined
        ? [this.#pass('')]
        : [
            this.#pass('', standsAlone),
            this.#pass(nameOf(key), dependsOnKey),
            this.#pass(pathOf(key), readsPath),
          ];
    return new MatchReader(passes, this.#merges, this.#replacement as Replacement, output);
  }

  #pass(prefix: string, takes?: (entry: Entry) => boolean): Pass {
    const { wholeWord, isWordChar, allow, where, policy } = this.#options;
    const options: RewriteOptions<Data> = {
      wholeWord,
      isWordChar,
      allow,
      where: takes ? (entry) => takes(entry) && (!where || where(entry)) : where,
      policy,
      overlaps: this.#merges ? 'merge' : 'leftmost-longest',
      maxInputBytes: Infinity,
      maxMatches: Infinity,
      maxCandidates: Infinity,
      maxOutputBytes: Infinity,
    };
    return new Pass(this.#searcher(), prefix, Object.assign(options, this.#watch));
  }

  #searcher(): Searcher<Data> {
    this.#folded ??= foldedOf(this.#source, this.#folds);
    return this.#folded;
  }
}

import type { Steps } from '../../support/pacer.js';
import type { FoldChoice } from '../folds/fold-choice.js';
import type { Lexicon } from '../folds/lexicon.js';
import { aliasesOf } from '../hosts/aliases.js';
import { isKeywords } from '../parts/keyword-part.js';
import { type Part, weigh } from '../parts/part.js';
import type { CompiledPolicy, Version } from '../parts/version.js';

/** What V8 takes for a lexicon's objects, about. */
const LEXICON_BYTES = 700;

/** A version, ready to be searched under one choice of folds, with or without its policy. */
export interface Layer {
  readonly version: Version;
  readonly policy: CompiledPolicy | undefined;
  readonly folds: FoldChoice | undefined;
  /** Each part of keywords or phrases, as the folds compile it. */
  readonly lexicons: ReadonlyMap<Part, readonly Lexicon[]> | undefined;
  /** What the folds add. The table of characters is not counted: a program has one for each choice of folds. */
  readonly memoryBytes: number;
}

/** Folds only the parts that none of the `earlier` layers has folded alike. */
export function* prepareLayer(
  version: Version,
  policy: CompiledPolicy | undefined,
  folds: FoldChoice | undefined,
  earlier: readonly (Layer | undefined)[],
): Steps<Layer> {
  const { keywords, patterns } = version.contents;
  for (const part of [keywords.base, keywords.patch]) {
    if (part && (part.hasHosts || policy?.policy.wholeWord === 'domain')) yield* aliasesOf(part);
  }
  if (!folds) return { version, policy, folds, lexicons: undefined, memoryBytes: 0 };
  const parts = [keywords.base, keywords.patch, patterns?.base, patterns?.patch].flatMap((part) =>
    part ? [part, part.exceptions, ...part.context] : [],
  );
  const alike = earlier.filter((layer) => layer?.folds?.table.name === folds.table.name);
  const lexicons = new Map<Part, readonly Lexicon[]>();
  for (const part of [...parts, policy?.allowed, policy?.rulePhrases]) {
    if (!part || !isKeywords(part)) continue;
    const known = alike.map((layer) => layer?.lexicons?.get(part)).find(Boolean);
    lexicons.set(part, known ?? (yield* folds.compile(part.spellings(), part.settings)));
  }
  const all = [...lexicons.values()].flat();
  return { version, policy, folds, lexicons, memoryBytes: weigh(all) + (all.length + 1) * LEXICON_BYTES };
}

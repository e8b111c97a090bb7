// From one version to the next. A few changes become a patch beside the old base, and many a new base.
import { type Details, isKeywordKey, POLICY_KEY } from '../../format/details.js';
import type { Steps } from '../../support/pacer.js';
import { MAX_PATCH_KEYWORD_UNITS } from '../engine/interface.generated.js';
import { layOutPatch, PATCH_SETTINGS } from '../engine/patch.js';
import { compilePatterns, KeywordsBuilder } from './compile.js';
import type { KeywordPart } from './keyword-part.js';
import type { Part } from './part.js';
import { type Changes, type Contents, compilePolicy, isPatternRecord, Patched, Version } from './version.js';

/** A change is patched while it touches at most this share of the base, and this many records. */
const PATCH_SHARE = 1 / 16;
const MAX_PATCHED = 4096;

type Keywords = Pick<Contents, 'keywords' | 'automaton'>;

export function mostPatched(base: Part): number {
  return Math.min(base.size * PATCH_SHARE, MAX_PATCHED);
}

function present(changes: Changes): [key: string, details: Details][] {
  return [...changes].filter((change): change is [string, Details] => change[1] !== undefined);
}

/** How the base differs from what `changes` make of `patched`. */
function sinceBase(patched: Patched<Part>, changes: Iterable<[string, Details | undefined]>): Changes {
  const all = new Map(patched.changes);
  for (const [key, details] of changes) {
    if (details === patched.findInBase(key)) all.delete(key);
    else all.set(key, details);
  }
  return all;
}

function keywordChanges(changes: Changes): [string, Details | undefined][] {
  return [...changes].filter(([key]) => isKeywordKey(key));
}

function fitsPatch(base: KeywordPart, changes: Changes): boolean {
  return (
    changes.size <= mostPatched(base) &&
    present(changes).every(([key]) => key.length <= MAX_PATCH_KEYWORD_UNITS)
  );
}

/** Whether `changeVersion` would keep the keywords' base. */
export function keepsBase({ contents: { keywords } }: Version, changes: Changes): boolean {
  return fitsPatch(keywords.base, sinceBase(keywords, keywordChanges(changes)));
}

/** Gives a builder the keywords of `base` that `idBatches` name, as `changes` leave them. */
export function* addChanged(
  builder: KeywordsBuilder,
  base: KeywordPart,
  idBatches: Iterable<Int32Array>,
  changes: Changes,
): Steps {
  const replaced = new Set(Array.from(changes.keys(), (keyword) => base.image.lookUp(keyword)));
  for (const ids of idBatches)
    yield* builder.addKept(base, changes.size > 0 ? ids.filter((id) => !replaced.has(id)) : ids);
  if (changes.size > 0) yield* builder.addRecords(present(changes));
}

export function unpatched(base: KeywordPart): Keywords {
  return { keywords: new Patched(base), automaton: base.image.automaton };
}

export function* rebuildKeywords(base: KeywordPart, changes: Changes): Steps<Keywords> {
  const builder = new KeywordsBuilder(base.image.caseSensitive);
  yield* addChanged(builder, base, base.image.ids(), changes);
  return unpatched(yield* builder.finish(base.settings));
}

function* changeKeywords(previous: Keywords, given: [string, Details | undefined][]): Steps<Keywords> {
  if (given.length === 0) return previous;
  const { base } = previous.keywords;
  const changes = sinceBase(previous.keywords, given);
  if (changes.size === 0) return unpatched(base);
  if (!fitsPatch(base, changes)) return yield* rebuildKeywords(base, changes);

  const records = present(changes);
  let patch: KeywordPart | undefined;
  if (records.length > 0) {
    const builder = new KeywordsBuilder(base.image.caseSensitive);
    yield* builder.addRecords(records);
    patch = yield* builder.finish(PATCH_SETTINGS);
  }
  const keywords = new Patched(base, changes, patch);
  base.admitted += records.filter(([key]) => previous.keywords.find(key) === undefined).length;
  return {
    keywords,
    automaton: base.image.withPatch(layOutPatch(base.idCount, patch?.image, keywords.removedIds)),
  };
}

function* changePatterns(
  previous: Contents['patterns'],
  given: [string, Details | undefined][],
  caseSensitive: boolean,
): Steps<Contents['patterns']> {
  if (given.length === 0) return previous;
  const changes = previous && sinceBase(previous, given);
  if (previous && changes && changes.size <= mostPatched(previous.base)) {
    const records = present(changes);
    const patch = records.length > 0 ? yield* compilePatterns(records, caseSensitive) : undefined;
    return new Patched(previous.base, changes, patch);
  }
  const records = present(new Map([...(previous?.records() ?? []), ...given]));
  return records.length > 0 ? new Patched(yield* compilePatterns(records, caseSensitive)) : undefined;
}

/** `previous` stays valid. Keys must be normalised. `rebuilt`, if given, are the keywords with the changes made. */
export function* changeVersion(
  previous: Version,
  changes: Changes,
  name: string | undefined,
  rebuilt?: Keywords,
): Steps<Version> {
  const { contents, caseSensitive } = previous;
  const { keywords, automaton } = rebuilt ?? (yield* changeKeywords(contents, keywordChanges(changes)));
  const patterns = yield* changePatterns(
    contents.patterns,
    [...changes].filter(isPatternRecord),
    caseSensitive,
  );
  const policy = changes.has(POLICY_KEY)
    ? yield* compilePolicy(changes.get(POLICY_KEY), caseSensitive)
    : contents.policy;
  return new Version({ keywords, automaton, patterns, policy, preset: contents.preset }, name);
}

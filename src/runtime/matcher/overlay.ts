// Serves changes on top of a base while they are few, and builds a new base when they are not.
import { type Details, NO_DETAILS } from '../../format/details.js';
import type { Steps } from '../../support/pacer.js';
import { MAX_PATCH_KEYWORD_UNITS } from '../engine/interface.generated.js';
import { compilePatch } from '../engine/patch.js';
import { BaseBuilder, compilePhrases } from './compile.js';
import { exceptionsIn } from './describer.js';
import { type Base, type Changes, VersionIndex } from './version-index.js';

/** A change is patched while it touches at most this share of the keywords, and this many. */
const PATCH_SHARE = 1 / 16;
const MAX_PATCHED_KEYWORDS = 4096;

export function mostPatched({ image }: Base): number {
  return Math.min(image.keywordCount * PATCH_SHARE, MAX_PATCHED_KEYWORDS);
}

export function canPatch(base: Base, changes: Changes): boolean {
  if (changes.size > mostPatched(base)) return false;
  for (const keyword of changes.keys()) {
    if (keyword.length > MAX_PATCH_KEYWORD_UNITS && base.image.lookUp(keyword) === 0) return false;
  }
  return true;
}

/** The version after `previous` that differs from their base by `changes`. Each of those must be a real change. */
export function* patchIndex(previous: VersionIndex, changes: Changes): Steps<VersionIndex> {
  const { base } = previous;
  if (changes.size === 0) return new VersionIndex(base);
  const added = new Map<number, string>();
  const addedKeywords: string[] = [];
  const removedIds = new Set<number>();
  const details = new Map<number, Details>();
  const phrases = new Set<string>();
  for (const [keyword, changed] of changes) {
    const id = base.image.lookUp(keyword);
    if (changed === undefined) removedIds.add(id);
    else if (id === 0) addedKeywords.push(keyword);
    else details.set(id, changed);
    for (const phrase of exceptionsIn(() => keyword, changed ?? NO_DETAILS)) {
      if (base.exceptions?.find(phrase) === undefined) phrases.add(phrase);
    }
  }
  const needsPatch = addedKeywords.length + removedIds.size > 0;
  const patch = needsPatch ? yield* compilePatch(base.image, addedKeywords, removedIds) : undefined;
  for (const [i, id] of patch?.ids.entries() ?? []) {
    added.set(id, addedKeywords[i]);
    details.set(id, changes.get(addedKeywords[i]) as Details);
  }
  const exceptions = yield* compilePhrases(phrases, base);
  base.admitted += addedKeywords.filter((keyword) => !previous.overlay.changes.has(keyword)).length;
  return new VersionIndex(base, { changes, patch: patch?.guest, added, removedIds, details, exceptions });
}

/** Gives a builder the keywords of `base` that `idBatches` name, as `changes` leave them. */
export function* addChanged(
  builder: BaseBuilder,
  base: Base,
  idBatches: Iterable<Int32Array>,
  changes: Changes | undefined,
): Steps {
  const replaced = changes && new Set(Array.from(changes.keys(), (keyword) => base.image.lookUp(keyword)));
  for (const ids of idBatches)
    yield* builder.addKept(base, replaced ? ids.filter((id) => !replaced.has(id)) : ids);
  if (changes) yield* builder.addRecords(changes);
}

export function* rebuildIndex(base: Base, changes: Changes): Steps<VersionIndex> {
  const builder = new BaseBuilder(base.image.caseSensitive);
  yield* addChanged(builder, base, base.image.ids(), changes);
  return new VersionIndex(yield* builder.finish(base.settings));
}

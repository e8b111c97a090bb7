// Opens as few readings and passes as a text needs. For most messages that is none.
import { ALL_TRAITS, type Cursor, FINDS_SOME, NEEDS_ASIDES, NOT_PLAIN } from '../engine/cursor.js';
import { ANY_EDGES, WINDOW_UNITS } from '../engine/interface.generated.js';
import { ENTRIES } from '../plan/placed-part.js';
import type { Plan } from '../plan/plan.js';
import { decodeAll, type Pass, type View } from '../plan/view.js';
import { ID_MASK } from './boundaries.js';
import { mergeCursors } from './merged-cursor.js';
import type { Settings } from './options.js';
import { type Reading, wordEdgesOf } from './reading.js';
import { ViewCursor } from './view-cursor.js';

function findsSome(
  { scan }: Pass,
  text: string,
  wordEdges: number,
  counts?: (id: number) => boolean,
): boolean {
  const cursor = scan.open(wordEdges);
  const { found } = cursor;
  let isFound = false;
  for (let at = 0; at < text.length && !isFound; ) {
    at = cursor.read(text, at, true);
    for (let i = 0; i < found.count; i++) isFound ||= counts?.(found.id(i)) ?? true;
  }
  cursor.close();
  return isFound;
}

function isNeeded(view: View, message: string, traits: number): boolean {
  if (view.throughout === 'always') return true;
  return view.mayHaveEdits(message, 0, traits) && view.decoding.nextEdit(message, 0) !== undefined;
}

/**
 * `whole` is the whole text, if that is at hand. `given` stand in for the plan's passes. Undefined if there is
 * nothing to find.
 */
export function openReadings(
  reading: Reading,
  plan: Plan,
  settings: Settings,
  views: readonly View[],
  whole: string | undefined,
  given: readonly Pass[] | undefined,
): Cursor | undefined {
  const wordEdges = wordEdgesOf(plan, settings);
  const message = whole !== undefined && whole.length <= WINDOW_UNITS ? whole : undefined;
  let passes = given ?? plan.passes;
  let traits = ALL_TRAITS | FINDS_SOME;
  const { scan } = passes[0];
  if (message !== undefined && scan.glance !== undefined) {
    // The first pass goes last, since it keeps what it found only until the engine is next used.
    let next = 1;
    while (next < passes.length && !passes[next].isAside && !findsSome(passes[next], message, wordEdges))
      next++;
    if (next === passes.length || passes[next].isAside) {
      traits = scan.glance(message, wordEdges);
      passes = plan.firstPassAndAsides;
    }
  }
  let cursors: Cursor[] | undefined;
  for (let i = 0; i < views.length; i++) {
    if (message !== undefined && !isNeeded(views[i], message, traits)) continue;
    cursors ??= [reading];
    cursors.push(new ViewCursor(views[i], plan, settings, reading));
  }
  if (cursors === undefined && !(traits & FINDS_SOME)) return undefined;
  reading.history.isAscii = !(traits & NOT_PLAIN);
  reading.start(
    plan,
    passes,
    settings,
    settings.maxCandidates,
    cursors ? wordEdges | NEEDS_ASIDES : wordEdges,
  );
  return cursors ? mergeCursors(plan, cursors) : reading;
}

/** False only if no part of the text, searched alone, could match. */
export function mayMatchInside(plan: Plan, text: string): boolean {
  if (plan.layers.some(({ version }) => version.contents.patterns)) return true;
  const isEntry = (id: number): boolean => plan.partOf(id & ID_MASK).role === ENTRIES;
  const hasSome = (passes: readonly Pass[], read: string): boolean =>
    passes.some(
      (pass) => !pass.isAside && findsSome(pass, read, ANY_EDGES, pass.firstId === 0 ? isEntry : undefined),
    );
  const traits =
    plan.passes.length === 1 && text.length < WINDOW_UNITS / 2
      ? plan.passes[0].scan.glance?.(text, ANY_EDGES)
      : undefined;
  if (traits === undefined ? hasSome(plan.passes, text) : traits & FINDS_SOME) return true;
  return plan
    .views(plan.hasHosts)
    .some(
      (view) =>
        isNeeded(view, text, traits ?? ALL_TRAITS) && hasSome(view.passes, decodeAll(view.decoding, text)),
    );
}

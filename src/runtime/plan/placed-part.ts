import { WHOLE_WORD_RULES, type WholeWord } from '../../format/entry.js';
import { BOUNDARY_SHIFT, OWN_BOUNDARY } from '../engine/interface.generated.js';
import type { Part } from '../parts/part.js';
import type { Layer } from './layer.js';

// What a part's occurrences are for.
/** They are the search's matches. */
export const ENTRIES = 0;
/** They are the matches of the search's `allow`, and excuse every entry. */
export const ALLOWED_ENTRIES = 1;
/** They excuse every entry of their layer. */
export const ALLOWED_PHRASES = 2;
/** Each excuses the entries, or the policy's rules, that name it. */
export const EXCEPTIONS = 3;
/** They are what `near` and `unless` look for. */
export const CONTEXT = 4;

/** A part in a plan. In a search, its entries have their own ids plus `firstId`. */
export interface PlacedPart {
  readonly part: Part;
  readonly role: number;
  /** Its place among the plan's parts. */
  readonly index: number;
  readonly firstId: number;
  readonly removedIds: ReadonlySet<number> | undefined;
  readonly layer: Layer;
  /** Its layer's place among all of the plan's, and the `layer` that its matches carry. */
  readonly layerOrder: number;
  readonly layerIndex: number | undefined;
  /** The search's `wholeWord` and `isWordChar` apply to it. Where they do not, or are not given, `boundary` does. */
  readonly takesOptions: boolean;
  readonly boundary: WholeWord;
  /** The parts that its entries depend on. */
  excusers: readonly PlacedPart[];
  exceptions: PlacedPart | undefined;
  context: readonly PlacedPart[];
  rulePhrases: PlacedPart | undefined;
}

/** The rules of the entry that has this id in a search. */
export function rulesOf({ part, firstId }: PlacedPart, id: number): number {
  return part.hasRules ? part.rulesOf(id - firstId) : 0;
}

/** The boundary that an entry with these rules needs, in a search that was given `wholeWord`. */
export function boundaryOf(placed: PlacedPart, rules: number, wholeWord: WholeWord | undefined): WholeWord {
  if (rules & OWN_BOUNDARY) return WHOLE_WORD_RULES[rules >> BOUNDARY_SHIFT];
  return placed.takesOptions ? (wholeWord ?? placed.boundary) : placed.boundary;
}

// All that a search needs to know of its lists, worked out once: which parts there are, what each is for, how they
// are scanned, and which entry an id means.
import type { Entry, WholeWord } from '../../format/entry.js';
import { AcorError } from '../../support/errors.js';
import type { Automaton } from '../engine/automaton.js';
import type { IdCache } from '../parts/id-cache.js';
import { isKeywords } from '../parts/keyword-part.js';
import { edgesOf, type Part } from '../parts/part.js';
import { ID_MASK } from '../search/boundaries.js';
import type { Layer } from './layer.js';
import { foldViews, hostView, planPasses } from './passes.js';
import {
  ALLOWED_ENTRIES,
  ALLOWED_PHRASES,
  CONTEXT,
  ENTRIES,
  EXCEPTIONS,
  type PlacedPart,
} from './placed-part.js';
import type { Pass, View } from './view.js';

/** The method by which a searcher gives what it searches with at this moment. */
export const PLAN: unique symbol = Symbol.for('acor-wasm.plan');

export interface Searchable {
  [PLAN](usesPolicy: boolean): Plan;
}

const NO_PARTS: readonly PlacedPart[] = [];

export class Plan {
  readonly layers: readonly Layer[];
  /** For a combination: the `layer` of each layer's matches. */
  readonly layerIndexes: readonly number[] | undefined;
  /** By id. The entries come first, so that their ids do not depend on `allow` or the policy. */
  readonly parts: PlacedPart[] = [];
  /** Those that are not aside come first. */
  readonly passes: readonly Pass[];
  /** What is left of them for a text in which the other entries' passes find nothing. */
  readonly firstPassAndAsides: readonly Pass[];
  /** Set when the matches are just this automaton's occurrences, unless a search's options ask for more. */
  readonly bareAutomaton: Automaton | undefined;
  /** A match may have `data`, `layer` or `isPattern`, or name a spelling. */
  readonly hasExtras: boolean;
  /** Some part is not entries. */
  readonly hasPhrases: boolean;
  /** Some entry has more than data. */
  readonly hasRules: boolean;
  /** The boundary that all layers' policies have, if they agree, and the edges at which all of them need one. */
  readonly boundary: WholeWord;
  readonly wordEdges: number;
  /** In UTF-16 units. Folds and patterns can make a match of any length. */
  readonly longestKeyword: number;
  /** Some entry or policy has `wholeWord: 'domain'`. */
  readonly hasHosts: boolean;
  readonly #foldViews: readonly View[];
  #viewsWithHosts: readonly View[] | undefined;
  #idCount = 0;
  /** An id below this names a keyword in this cache. Held here, since each match asks. */
  readonly #plainIds: number;
  readonly #keywords: IdCache<string>;
  /** By the plan of a search's `allow`. */
  #allowing: WeakMap<Plan, Plan> | undefined;

  constructor(
    layers: readonly Layer[],
    layerIndexes?: readonly number[],
    allowedLayers: readonly Layer[] = [],
  ) {
    this.layers = layers;
    this.layerIndexes = layerIndexes;
    const entries = layers.map((layer, i) => this.#placeEntries(layer, ENTRIES, i));
    const allowed = allowedLayers.map((layer) => this.#placeEntries(layer, ALLOWED_ENTRIES, -1));
    for (const own of entries) this.#placePhrases(own, allowed.flat());
    for (const own of allowed) this.#placePhrases(own, NO_PARTS);
    if (this.#idCount > ID_MASK)
      throw new AcorError('INPUT_LIMIT', 'lists this large cannot be searched together');

    const { parts } = this;
    const { keywords, automaton } = layers[0].version.contents;
    const boundaries = entries.map(([{ boundary }]) => boundary);
    this.passes = planPasses(parts, (id) => this.partOf(id));
    this.firstPassAndAsides = this.passes.filter(({ isAside }, i) => i === 0 || isAside);
    this.#foldViews = foldViews(parts, this.passes, (id) => this.partOf(id));
    this.hasHosts = parts.some(
      ({ part, boundary }) => boundary === 'domain' || (isKeywords(part) && part.hasHosts),
    );
    this.hasExtras = !!layerIndexes || entries[0].some(({ part }) => part.hasDetails);
    this.hasPhrases = parts.some(({ role }) => role !== ENTRIES);
    this.hasRules = entries.flat().some(({ part }) => part.hasRules);
    this.boundary = boundaries.every((rule) => rule === boundaries[0]) && boundaries[0];
    this.wordEdges = boundaries.map(edgesOf).reduce((all, edges) => all & edges);
    this.longestKeyword = Math.max(
      ...parts.map(({ part }) => (isKeywords(part) ? part.image.longestKeyword : 0)),
    );
    const isBare = this.passes.length === 1 && !this.hasRules && !this.boundary && !layers[0].folds;
    this.bareAutomaton = isBare ? automaton : undefined;
    this.#plainIds = this.hasExtras ? 0 : keywords.base.idCount;
    this.#keywords = keywords.base.keywords;
  }

  /** This plan, with the matches of another as allowed phrases. */
  allowing(allowed: Plan): Plan {
    this.#allowing ??= new WeakMap();
    let plan = this.#allowing.get(allowed);
    if (!plan) {
      plan = new Plan(this.layers, this.layerIndexes, allowed.layers);
      this.#allowing.set(allowed, plan);
    }
    return plan;
  }

  /** The further readings of a text that a search needs. */
  views(withHosts: boolean): readonly View[] {
    if (!withHosts) return this.#foldViews;
    this.#viewsWithHosts ??= [...this.#foldViews, hostView(this.parts, this.passes, (id) => this.partOf(id))];
    return this.#viewsWithHosts;
  }

  partOf(id: number): PlacedPart {
    const { parts } = this;
    let next = 1;
    while (next < parts.length && parts[next].firstId <= id) next++;
    return parts[next - 1];
  }

  hasId(id: number): boolean {
    const { part, role, firstId, removedIds } = this.partOf(id);
    return role === ENTRIES && part.hasId(id - firstId) && !removedIds?.has(id - firstId);
  }

  /** Frozen. */
  entry(id: number): Entry {
    const { part, firstId } = this.partOf(id);
    return part.entry(id - firstId);
  }

  /** As a match names it. */
  keyword(id: number): string {
    return id < this.#plainIds ? this.#keywords.get(id) : this.entry(id).keyword;
  }

  #place(
    part: Part,
    role: number,
    like: Pick<PlacedPart, 'layer' | 'layerOrder'>,
    removedIds?: ReadonlySet<number>,
  ): PlacedPart {
    const { layer, layerOrder } = like;
    const needsBoundary = role !== ALLOWED_PHRASES && role !== EXCEPTIONS;
    const placed: PlacedPart = {
      part,
      role,
      index: this.parts.length,
      firstId: this.#idCount,
      removedIds,
      layer,
      layerOrder,
      layerIndex: this.layerIndexes?.[layerOrder],
      takesOptions: needsBoundary && layerOrder >= 0,
      boundary: (needsBoundary && layer.policy?.policy.wholeWord) || false,
      excusers: NO_PARTS,
      exceptions: undefined,
      context: NO_PARTS,
      rulePhrases: undefined,
    };
    this.#idCount += part.idCount;
    this.parts.push(placed);
    return placed;
  }

  /** A patch comes right after its base, where the engine puts its ids. */
  #placeEntries(layer: Layer, role: number, layerOrder: number): PlacedPart[] {
    const { keywords, patterns } = layer.version.contents;
    return [patterns && keywords.base.size === 0 ? [] : keywords, patterns ?? []]
      .flat()
      .flatMap(({ base, patch, removedIds }) => [
        this.#place(base, role, { layer, layerOrder }, removedIds),
        ...(patch ? [this.#place(patch, role, { layer, layerOrder })] : []),
      ]);
  }

  /** `entries` are the parts of one layer. */
  #placePhrases(entries: PlacedPart[], allowed: readonly PlacedPart[]): void {
    const place = (part: Part | undefined, role: number): PlacedPart | undefined =>
      part && this.#place(part, role, entries[0]);
    const { policy } = entries[0].layer;
    const excusers = allowed.concat(place(policy?.allowed, ALLOWED_PHRASES) ?? []);
    const rulePhrases = place(policy?.rulePhrases, EXCEPTIONS);
    for (const placed of entries) {
      placed.excusers = excusers;
      placed.rulePhrases = rulePhrases;
      placed.exceptions = place(placed.part.exceptions, EXCEPTIONS);
      placed.context = placed.part.context.map((part) => place(part, CONTEXT) as PlacedPart);
    }
  }
}

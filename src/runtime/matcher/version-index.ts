// One version of a list: a base, which is a full build, and the changes that this version makes to it.
import { type Details, decodeDetails, hasRules, NO_DETAILS } from '../../format/details.js';
import type { Entry } from '../../format/entry.js';
import type { Automaton } from '../engine/automaton.js';
import type { Cursor } from '../engine/cursor.js';
import type { Image } from '../engine/image.js';
import type { PresetSettings } from '../engine/presets.js';
import type { Guest } from '../engine/wasm/guest.js';
import { damagedImage } from '../engine/wasm/scanner.js';
import type { SearchIndex } from '../search/search-index.js';
import type { DetailsTable } from './details-table.js';
import { IdCache } from './id-cache.js';

/** By stored keyword: its details, or undefined where it is removed. */
export type Changes = ReadonlyMap<string, Details | undefined>;

// What V8 takes for each, about.
const STRING_BYTES = 20;
const ENTRY_BYTES = 64;
const CHANGE_BYTES = 160;
const VERSION_BYTES = 1600;

function freeze<Value>(value: Value): Value {
  if (typeof value === 'object' && value !== null) for (const part of Object.values(value)) freeze(part);
  return Object.freeze(value);
}

export class Base {
  readonly image: Image;
  readonly settings: PresetSettings;
  readonly details: DetailsTable | undefined;
  readonly exceptions: VersionIndex | undefined;
  readonly keywords: IdCache<string>;
  /** Each keyword's first entry. */
  readonly entries: IdCache<Entry>;
  /** Keywords that patches have entered in the prefilter, which never forgets one. */
  admitted = 0;

  constructor(image: Image, settings: PresetSettings, details?: DetailsTable, exceptions?: VersionIndex) {
    this.image = image;
    this.settings = settings;
    this.details = details;
    this.exceptions = exceptions;
    const slots = Math.min(settings.cachedKeywords, 2 ** (32 - Math.clz32(image.cellCount)));
    this.keywords = new IdCache(
      slots,
      (id) => image.spell(id),
      (keyword) => STRING_BYTES + keyword.length * 2,
    );
    this.entries = new IdCache(
      slots,
      (id) => freeze(decodeDetails(image.spell(id), this.detailsOf(id))[0]),
      ({ keyword }) => ENTRY_BYTES + (keyword.length + (details?.meanLength ?? 0)) * 2,
    );
  }

  get memoryBytes(): number {
    const parts = [this.image, this.keywords, this.entries, this.details, this.exceptions];
    return parts.reduce((sum, part) => sum + (part?.memoryBytes ?? 0), 0);
  }

  detailsOf(id: number): Details {
    return this.details?.get(id) ?? NO_DETAILS;
  }
}

/** How a version differs from its base. */
export interface Overlay {
  changes: Changes;
  /** Undefined when only details differ. */
  patch: Guest | undefined;
  added: ReadonlyMap<number, string>;
  removedIds: ReadonlySet<number>;
  /** Of the added keywords, and of those whose details differ. */
  details: ReadonlyMap<number, Details>;
  /** The phrases that the base's exceptions lack. */
  exceptions: VersionIndex | undefined;
}

const NO_OVERLAY: Overlay = {
  changes: new Map(),
  patch: undefined,
  added: new Map(),
  removedIds: new Set(),
  details: new Map(),
  exceptions: undefined,
};

export class VersionIndex implements SearchIndex {
  readonly base: Base;
  readonly overlay: Overlay;
  readonly automaton: Automaton;
  readonly bareAutomaton: Automaton | undefined;
  readonly size: number;
  readonly longestMatch: number;
  readonly hasExtras: boolean;
  readonly hasRules: boolean;
  readonly exceptions: readonly VersionIndex[];
  readonly isWordChar = undefined;
  /** The overlay's entries, and each keyword's entries after its first, as they are met. */
  #ownEntries: Map<number, Entry> | undefined;
  #nextEntries: Map<number, number> | undefined;
  /** Above every keyword's id. Entries after a keyword's first take theirs from here. */
  #freeId: number;
  /** A match names an id below this by the base's cached keyword. Held here, since each match asks. */
  readonly #plainIds: number;
  readonly #keywords: IdCache<string>;

  constructor(base: Base, overlay = NO_OVERLAY) {
    const { image } = base;
    const changedDetails = [...overlay.details.values()];
    this.base = base;
    this.overlay = overlay;
    this.automaton = overlay.patch ? image.withPatch(overlay.patch) : image.automaton;
    this.size = image.keywordCount + overlay.added.size - overlay.removedIds.size;
    this.longestMatch = image.longestKeyword;
    this.#freeId = image.cellCount;
    for (const [id, { length }] of overlay.added) {
      this.longestMatch = Math.max(this.longestMatch, length);
      this.#freeId = Math.max(this.#freeId, id + 1);
    }
    this.hasExtras = base.details !== undefined || changedDetails.some((details) => details !== NO_DETAILS);
    this.#plainIds = this.hasExtras ? 0 : image.cellCount;
    this.#keywords = base.keywords;
    this.hasRules = base.details?.hasRules || changedDetails.some(hasRules);
    this.bareAutomaton = this.hasRules ? undefined : this.automaton;
    this.exceptions = [base.exceptions, overlay.exceptions].filter((phrases) => phrases !== undefined);
  }

  get memoryBytes(): number {
    const { changes, patch, exceptions } = this.overlay;
    let bytes =
      VERSION_BYTES + this.base.memoryBytes + (patch?.heldBytes ?? 0) + (exceptions?.memoryBytes ?? 0);
    for (const [keyword, details] of changes)
      bytes += CHANGE_BYTES + (keyword.length + (details?.length ?? 0)) * 2;
    return bytes + (this.#ownEntries?.size ?? 0) * ENTRY_BYTES;
  }

  open(): Cursor {
    return this.automaton.open();
  }

  hasId(id: number): boolean {
    const { added, removedIds } = this.overlay;
    return this.base.image.hasId(id)
      ? !removedIds.has(id)
      : added.has(id) || this.#ownEntries?.has(id) === true;
  }

  keyword(id: number): string {
    if (id < this.#plainIds) return this.#keywords.get(id);
    return this.hasExtras ? this.entry(id).keyword : this.#storedKeyword(id);
  }

  entry(id: number): Entry {
    const { base, overlay } = this;
    if (id < base.image.cellCount && (overlay === NO_OVERLAY || !overlay.details.has(id))) {
      return base.entries.get(id);
    }
    return this.#ownEntries?.get(id) ?? this.#keep(id, this.#entriesOf(id)[0]);
  }

  nextEntry(id: number): number {
    // The entry that follows the list's case policy comes last.
    if (!this.entry(id).caseSensitive) return 0;
    this.#nextEntries ??= new Map();
    if (!this.#nextEntries.has(id)) {
      let last = id;
      for (const entry of this.#entriesOf(id).slice(1)) {
        this.#nextEntries.set(last, this.#freeId);
        last = this.#freeId++;
        this.#keep(last, entry);
      }
      this.#nextEntries.set(last, 0);
    }
    return this.#nextEntries.get(id) as number;
  }

  isSpelledAs(id: number, written: string): boolean {
    const { keyword, caseSensitive } = this.entry(id);
    return !caseSensitive || keyword === written;
  }

  exceptionsOf(): readonly SearchIndex[] {
    return this.exceptions;
  }

  layerOf(): undefined {
    return undefined;
  }

  *keywords(): IterableIterator<string> {
    for (const [, keyword] of this.#storedKeywords()) yield keyword;
  }

  *records(): Generator<[keyword: string, details: Details]> {
    for (const [id, keyword] of this.#storedKeywords()) yield [keyword, this.detailsOf(id)];
  }

  /** `id` is a keyword's. */
  detailsOf(id: number): Details {
    return this.overlay.details.get(id) ?? this.base.detailsOf(id);
  }

  /** Undefined when this version lacks the keyword. */
  find(storedKeyword: string): Details | undefined {
    const { changes } = this.overlay;
    if (changes.has(storedKeyword)) return changes.get(storedKeyword);
    const id = this.base.image.lookUp(storedKeyword);
    return id === 0 ? undefined : this.base.detailsOf(id);
  }

  *#storedKeywords(): Generator<[id: number, keyword: string]> {
    const { added, removedIds } = this.overlay;
    for (const record of this.base.image.keywords()) if (!removedIds.has(record[0])) yield record;
    yield* added;
  }

  #storedKeyword(id: number): string {
    if (id < this.base.image.cellCount) return this.base.keywords.get(id);
    const keyword = this.overlay.added.get(id);
    if (keyword === undefined) throw damagedImage();
    return keyword;
  }

  #entriesOf(id: number): Entry[] {
    return decodeDetails(this.#storedKeyword(id), this.detailsOf(id));
  }

  #keep(id: number, entry: Entry): Entry {
    this.#ownEntries ??= new Map();
    this.#ownEntries.set(id, freeze(entry));
    return entry;
  }
}

// Keywords as a part: an image, and the details of those that have any. A keyword's id is its cell in the image, and
// is also that of its first entry. Its other entries, if it has several, take the ids after the last cell.
import { type Details, decodeDetails, NO_DETAILS } from '../../format/details.js';
import type { Entry } from '../../format/entry.js';
import { freezeDeeply } from '../../format/fields.js';
import type { Image } from '../engine/image.js';
import { EXACT_CASE } from '../engine/interface.generated.js';
import type { PresetSettings } from '../engine/presets.js';
import { damagedImage } from '../engine/wasm/scanner.js';
import type { Describer, FurtherEntry } from './describer.js';
import type { DetailsTable } from './details-table.js';
import { IdCache } from './id-cache.js';
import { type Part, weigh } from './part.js';

// What V8 takes for each, about.
const STRING_BYTES = 20;
const ENTRY_BYTES = 64;
const FURTHER_ENTRY_BYTES = 240;

/** The other spellings of a part's hosts. */
export interface HostAliases {
  part: KeywordPart | undefined;
  /** By an alias's id: the ids of its hosts. */
  ids: ReadonlyMap<number, readonly number[]>;
  /** One of them is plain ASCII, as `evil.com` is for `evil.com.`, so nothing in a text marks its place. */
  hasPlain: boolean;
}

export class KeywordPart implements Part {
  readonly image: Image;
  readonly settings: PresetSettings;
  readonly idCount: number;
  readonly size: number;
  readonly hasDetails: boolean;
  readonly hasRules: boolean;
  readonly exceptions: Part | undefined;
  readonly context: readonly Part[];
  readonly keywords: IdCache<string>;
  /** Keywords that patches have entered in the image's prefilter, which never forgets one. */
  admitted = 0;
  /** Some entry has `wholeWord: 'domain'`. */
  readonly hasHosts: boolean;
  hostAliases: HostAliases | undefined;
  readonly #table: DetailsTable | undefined;
  readonly #firstEntries: IdCache<Entry>;
  readonly #further: readonly FurtherEntry[];
  /** By keyword id, and by spelling. */
  readonly #furtherIds: ReadonlyMap<number | string, readonly number[]> | undefined;

  constructor(described: Describer, settings: PresetSettings, exceptions: Part | undefined, context: Part[]) {
    const { image, table, further } = described;
    this.image = image;
    this.settings = settings;
    this.idCount = image.cellCount + further.length;
    this.size = image.keywordCount;
    this.hasDetails = table !== undefined;
    this.hasRules = table?.hasRules ?? false;
    this.hasHosts = described.reader.hasHosts;
    this.exceptions = exceptions;
    this.context = context;
    this.#table = table;
    this.#further = further;
    this.#furtherIds = described.furtherIds;
    const slots = Math.min(settings.cachedKeywords, 2 ** (32 - Math.clz32(image.cellCount)));
    this.keywords = new IdCache(
      slots,
      (id) => image.spell(id),
      (keyword) => STRING_BYTES + keyword.length * 2,
    );
    this.#firstEntries = new IdCache(
      slots,
      (id) => freezeDeeply(decodeDetails(image.spell(id), this.detailsOf(id))[0]),
      ({ keyword }) => ENTRY_BYTES + (keyword.length + (table?.meanLength ?? 0)) * 2,
    );
  }

  get memoryBytes(): number {
    const held = [
      this.image,
      this.keywords,
      this.#firstEntries,
      this.#table,
      this.exceptions,
      this.hostAliases?.part,
      ...this.context,
    ];
    return weigh(held) + this.#further.length * FURTHER_ENTRY_BYTES;
  }

  hasId(id: number): boolean {
    return id < this.image.cellCount ? this.image.hasId(id) : id < this.idCount;
  }

  rulesOf(id: number): number {
    const further = id - this.image.cellCount;
    return further < 0 ? (this.#table?.rulesOf(id) ?? 0) : this.#furtherAt(further).rules;
  }

  entry(id: number): Entry {
    const further = id - this.image.cellCount;
    return further < 0 ? this.#firstEntries.get(id) : this.#furtherAt(further).entry;
  }

  /** The case-sensitive entry of this keyword that `written` spells, or 0. */
  spelledAs(id: number, written: string): number {
    return this.entry(id).keyword === written ? id : (this.#furtherIds?.get(written)?.[0] ?? 0);
  }

  /** For a keyword with a case-sensitive entry: its entry that follows the list's case policy, or 0. */
  entryInAnyCase(id: number): number {
    const last = this.#furtherIds?.get(id)?.at(-1) ?? id;
    return this.rulesOf(last) & EXACT_CASE ? 0 : last;
  }

  idsOf(key: string): number[] {
    const id = this.image.lookUp(key);
    return id === 0 ? [] : [id, ...(this.#furtherIds?.get(id) ?? [])];
  }

  key(id: number): string {
    return this.keywords.get(id);
  }

  detailsOf(id: number): Details {
    return this.#table?.get(id) ?? NO_DETAILS;
  }

  keys(): Iterable<[id: number, key: string]> {
    return this.image.keywords();
  }

  /** Only a forged image gives an id beyond them. */
  #furtherAt(index: number): FurtherEntry {
    if (index >= this.#further.length) throw damagedImage();
    return this.#further[index];
  }

  /** Each entry, as folds compile it. */
  *spellings(): Generator<[id: number, keyword: string, rules: number]> {
    for (const [id, keyword] of this.keys()) {
      const rules = this.rulesOf(id);
      yield [id, rules & EXACT_CASE ? decodeDetails(keyword, this.detailsOf(id))[0].keyword : keyword, rules];
    }
    for (const [i, { entry, rules }] of this.#further.entries())
      yield [this.image.cellCount + i, entry.keyword, rules];
  }
}

/** Not `instanceof`, since the part may come from another copy of this package. */
export function isKeywords(part: Part): part is KeywordPart {
  return 'image' in part;
}

// Gives the keywords of a built image their details, and reads their rules.
import {
  type Details,
  DetailsLines,
  decodeDetails,
  hasRules,
  isKeywordKey,
  NO_DETAILS,
} from '../../format/details.js';
import type { Entry } from '../../format/entry.js';
import { freezeDeeply } from '../../format/fields.js';
import { damagedFile } from '../../format/snapshot-file.js';
import { fromUtf8 } from '../../format/stored-json.js';
import { SLICE_WORK, type Steps } from '../../support/pacer.js';
import type { BucketChunks } from '../engine/builder.js';
import type { Image } from '../engine/image.js';
import { DetailsTable } from './details-table.js';
import { RuleReader } from './part.js';

/** Pacer work for a keyword whose details are placed, and for each unit of rules that is parsed. */
const DETAILS_WORK = 40;
const RULES_WORK = 4;
const KEPT_RULES = 1024;

/** An entry of a keyword, after its first. */
export interface FurtherEntry {
  entry: Entry;
  rules: number;
}

export class Describer {
  readonly image: Image;
  readonly reader = new RuleReader();
  table: DetailsTable | undefined;
  readonly further: FurtherEntry[] = [];
  /** By keyword id, and by spelling. */
  furtherIds: Map<number | string, number[]> | undefined;
  /** By the text of details up to their data. Most entries of a list have the same few rules. */
  readonly #knownRules = new Map<string, number>();
  #work = 0;

  constructor(image: Image) {
    this.image = image;
  }

  *addAll(records: Iterable<[id: number, details: Details]>): Steps {
    for (const [id, details] of records) {
      if (details !== NO_DETAILS) this.#add(id, details, 0, details.length);
      if (++this.#work > SLICE_WORK / 4) yield this.#takeWork();
    }
  }

  /** Takes the details text of a snapshot file, and puts the records that are not keywords in `others`. */
  *addText(text: Uint8Array, others: Map<string, Details>): Steps {
    for (const line = new DetailsLines(text); line.next(); ) {
      const key = line.keyword();
      const id = this.image.lookUp(key);
      if (id !== 0) this.#add(id, line.text, line.detailsStart, line.detailsEnd);
      else if (isKeywordKey(key)) throw damagedFile('has details for a keyword that it lacks');
      else others.set(key, line.text.slice(line.detailsStart, line.detailsEnd));
      if (this.#work > SLICE_WORK / 4) yield this.#takeWork();
    }
  }

  /**
   * Takes a bucket whose keywords have `ids`, and gives the work done. Its lines are in the order of its keywords and
   * spell them alike, so for as long as each keyword has a line, none needs a lookup, which would miss the cache at
   * every step. It is no generator, in which V8 would run these loops slower.
   */
  addBucket({ chunks, details }: BucketChunks, ids: Int32Array): number {
    const listed = fromUtf8(chunks[0] ?? new Uint8Array(0), 'a chunk');
    // Where the keyword number `next` starts in `listed`.
    let at = '["'.length;
    let next = 0;
    for (const line = new DetailsLines(details as Uint8Array); line.next(); ) {
      const { text, keywordStart, keywordEnd } = line;
      let i = keywordStart;
      // The closing quote is compared too.
      while (i <= keywordEnd && at < listed.length && text.charCodeAt(i) === listed.charCodeAt(at++)) i++;
      const isNext = i > keywordEnd;
      at = isNext ? at + ',"'.length : listed.length;
      const id = isNext ? ids[next++] : this.image.lookUp(line.keyword());
      if (id !== 0) this.#add(id, text, line.detailsStart, line.detailsEnd);
    }
    return this.#takeWork();
  }

  #takeWork(): number {
    const work = this.#work;
    this.#work = 0;
    return work;
  }

  #add(id: number, text: string, start: number, end: number): void {
    this.table ??= new DetailsTable(this.image.cellCount);
    this.table.add(id, text, start, end, hasRules(text, start) ? this.#read(id, text.slice(start, end)) : 0);
    this.#work += DETAILS_WORK;
  }

  /** Gives the rules of the keyword's first entry. */
  #read(id: number, details: Details): number {
    // Only a keyword with a spelling can have several entries. Data is an entry's last field.
    const rulesText = details.startsWith('{"spelling":') ? undefined : details.split(',"data":', 1)[0];
    const known = this.#knownRules.get(rulesText as string);
    if (known !== undefined) return known;

    const [first, ...further] = decodeDetails(this.image.spell(id), details);
    const rules = this.reader.read(first);
    this.#work += details.length * RULES_WORK;
    if (this.#knownRules.size === KEPT_RULES) this.#knownRules.clear();
    if (rulesText) this.#knownRules.set(rulesText, rules);
    if (further.length > 0) this.#addFurther(id, further);
    return rules;
  }

  #addFurther(keywordId: number, entries: Entry[]): void {
    this.furtherIds ??= new Map();
    const ids = entries.map((entry) => {
      const id = this.image.cellCount + this.further.length;
      this.further.push({ entry: freezeDeeply(entry), rules: this.reader.read(entry) });
      if (entry.caseSensitive) this.furtherIds?.set(entry.keyword, [id]);
      return id;
    });
    this.furtherIds.set(keywordId, ids);
  }
}

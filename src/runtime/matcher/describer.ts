// Gives the keywords of a built image their details, and gathers the phrases of their exceptions.
import { type Details, DetailsLines, decodeDetails, hasRules, NO_DETAILS } from '../../format/details.js';
import { damagedFile } from '../../format/snapshot-file.js';
import { fromUtf8 } from '../../format/stored-json.js';
import type { Steps } from '../../support/pacer.js';
import type { BucketChunks } from '../engine/builder.js';
import type { Image } from '../engine/image.js';
import { DetailsTable } from './details-table.js';

/** Pacer work for a keyword whose details are placed. */
const DETAILS_WORK = 40;
const BATCH = 1024;

export function exceptionsIn(keyword: () => string, details: Details): string[] {
  if (!hasRules(details) || !details.includes('"except":')) return [];
  return decodeDetails(keyword(), details).flatMap((entry) => entry.except ?? []);
}

export class Describer {
  readonly image: Image;
  readonly phrases = new Set<string>();
  table: DetailsTable | undefined;
  #count = 0;

  constructor(image: Image) {
    this.image = image;
  }

  *addAll(records: Iterable<[id: number, details: Details]>): Steps {
    for (const [id, details] of records) {
      if (details !== NO_DETAILS) this.#add(id, details, 0, details.length);
      if (++this.#count % BATCH === 0) yield BATCH * DETAILS_WORK;
    }
  }

  /** Takes the details text of a snapshot file, whose every keyword the image must have. */
  *addText(text: Uint8Array): Steps {
    for (const line = new DetailsLines(text); line.next(); ) {
      const id = this.image.lookUp(line.keyword());
      if (id === 0) throw damagedFile('has details for a keyword that it lacks');
      this.#add(id, line.text, line.detailsStart, line.detailsEnd);
      if (++this.#count % BATCH === 0) yield BATCH * DETAILS_WORK;
    }
  }

  /**
   * Takes a bucket whose keywords have `ids`. Its lines are in the order of its keywords and spell them alike, so for
   * as long as each keyword has a line, none needs a lookup, which would miss the cache at every step.
   */
  *addBucket({ chunks, details }: BucketChunks, ids: Int32Array): Steps {
    yield this.#addLines(chunks, details as Uint8Array, ids) * DETAILS_WORK;
  }

  /** Gives the number of lines. It is no generator, in which V8 would run these loops slower. */
  #addLines(chunks: Uint8Array[], details: Uint8Array, ids: Int32Array): number {
    const listed = fromUtf8(chunks[0] ?? new Uint8Array(0), 'a chunk');
    // Where the keyword number `next` starts in `listed`.
    let at = '["'.length;
    let next = 0;
    let count = 0;
    for (const line = new DetailsLines(details); line.next(); count++) {
      const { text, keywordStart, keywordEnd } = line;
      let i = keywordStart;
      // The closing quote is compared too.
      while (i <= keywordEnd && at < listed.length && text.charCodeAt(i) === listed.charCodeAt(at++)) i++;
      const isNext = i > keywordEnd;
      at = isNext ? at + ',"'.length : listed.length;
      const id = isNext ? ids[next++] : this.image.lookUp(line.keyword());
      if (id !== 0) this.#add(id, text, line.detailsStart, line.detailsEnd);
    }
    return count;
  }

  #add(id: number, text: string, start: number, end: number): void {
    this.table ??= new DetailsTable(this.image.cellCount);
    this.table.add(id, text, start, end);
    if (!hasRules(text, start)) return;
    this.table.hasRules = true;
    for (const phrase of exceptionsIn(() => this.image.spell(id), text.slice(start, end)))
      this.phrases.add(phrase);
  }
}

// Chooses a lexicon's anchors: a digit or a symbol of each form, of which a text must have one to match.
// assembly/folds/anchors.ts uses them.
import { LETTER, MAX_ANCHORS, UNIT_MASK, VARIANTS } from '../engine/interface.generated.js';
import type { FoldTable } from './fold-table.js';

/** By how seldom a text has them. Letters and spaces are in every text, and never anchor. */
const KINDS = [/[^\p{L}\p{M}\p{Z}\s\d!"'(),.:?\-\udc00-\udfff]/u, /\d/, /[!"'(),.:?-]/];
const ASCII_END = 0x80;

export class Anchors {
  /** Undefined once a form has had none, or there are too many. */
  #units: number[] | undefined = [];

  add(skeleton: readonly number[]): void {
    const units = this.#units;
    if (!units) return;
    for (const kind of KINDS) {
      const choices = skeleton.filter((unit) => kind.test(String.fromCharCode(unit)));
      if (choices.some((unit) => units.includes(unit))) return;
      if (choices.length === 0 || units.length === MAX_ANCHORS) continue;
      units.push(choices[0]);
      return;
    }
    this.#units = undefined;
  }

  /** The fields `anchorCount`, `anchors` and `asciiAnchors` of a lexicon's header, as words. */
  toWords(table: FoldTable): number[] {
    const units = this.#units ?? [];
    if (units.length === 0) return [0];
    const listed = Uint16Array.from({ length: MAX_ANCHORS }, (_, i) => units[i % units.length]);
    const ascii = new Uint8Array(16);
    for (let unit = 0; unit < ASCII_END; unit++) {
      const variants = table.spell(unit, 0).differsIn === 0 ? 1 : VARIANTS;
      for (let variant = 0; variant < variants; variant++) {
        const isAnchor = table
          .spell(unit, variant)
          .tokens.some((token) => token & LETTER && units.includes(token & UNIT_MASK));
        if (isAnchor) ascii[unit & 15] |= 1 << (unit >> 4);
      }
    }
    return [units.length, 0, ...new Int32Array(listed.buffer), ...new Int32Array(ascii.buffer)];
  }
}

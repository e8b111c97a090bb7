// The rows of letters under which a keyword is compiled, and the check that the engine's find is a match.
import { unitsToString } from '../../support/units.js';
import { BARRIER } from './fold-table.js';
import { COPIES_SHIFT, type FoldedText, ONE_COPY, READINGS } from './folded-text.js';
import { REPEATS, SEPARATOR } from './letters.js';

/** Among a keyword's traits: the text must have just this many copies, and not more. */
const EXACT = 4;
/** Only so much of a match is checked, so that each costs a bounded time. So long a match is no accident. */
const CHECKED_LENGTH = 64;
/** A keyword with up to this many double letters gets a form for each way to split them. */
const MAX_JOINTS = 3;

export interface Form {
  units: number[];
  traits: number[];
}

/** Whether folding would make another keyword of the one in `text`, as it would make "c" of "c++". */
export function mustStayAsWritten(text: FoldedText): boolean {
  const { table, source, units, count } = text;
  if (count === 1 || text.gap > 0) return true;
  for (let i = 1; i < count; i++) if (units[i] === BARRIER) return true;
  for (const character of text.startOf(1) > 0 ? unitsToString(source, 0, text.startOf(1)) : '') {
    if (table.spell(character.codePointAt(0) as number).includes(SEPARATOR)) return true;
  }
  // Leet would turn the number 13 into "ie" and "le".
  return table.hasLeet && isNumber(source, 0, text.sourceLength);
}

/** Digits, with the spaces and punctuation that numbers are written with. */
export function isNumber(source: Uint16Array, start: number, end: number): boolean {
  let hasDigit = false;
  for (let at = start; at < end && at < start + CHECKED_LENGTH; at++) {
    const unit = source[at];
    if (unit !== 0x20 && (unit < 0x2c || unit > 0x3a)) return false;
    hasDigit ||= unit >= 0x30 && unit <= 0x39;
  }
  return hasDigit;
}

/**
 * Copies join only while they touch, or "bad dog" would share a d. So "ass" is two letters but "a.s.s" is three,
 * and the keyword in `text` needs a form for each. Returns the forms other than its own.
 */
export function otherForms(text: FoldedText): Form[] {
  const { units, count, table } = text;
  let mayDiffer = false;
  for (let i = 1; i < count; i++)
    mayDiffer ||= text.traitsOf(i) >> COPIES_SHIFT > 1 || units[i] === units[i - 1];
  if (!mayDiffer) return [];

  // A joint lies between two copies of a letter. The keyword's own form is cut at some of them.
  const copies: { unit: number; trait: number; joint: number }[] = [];
  const ownCuts: boolean[] = [];
  for (let i = 1; i < count; i++) {
    const trait = ONE_COPY | (text.traitsOf(i) & READINGS);
    const repeats = (table.spell(units[i])[0] & REPEATS) !== 0;
    for (let copy = 0; copy < text.traitsOf(i) >> COPIES_SHIFT; copy++) {
      const previous = copies.at(-1);
      const isJoint = repeats && previous?.unit === units[i] && previous.trait === trait;
      copies.push({ unit: units[i], trait, joint: isJoint ? ownCuts.push(copy === 0) - 1 : -1 });
    }
  }
  const choices =
    ownCuts.length > MAX_JOINTS
      ? [false, true].map((isCut) => ownCuts.map(() => isCut))
      : Array.from({ length: 1 << ownCuts.length }, (_, bits) =>
          ownCuts.map((_, i) => (bits & (1 << i)) !== 0),
        );
  return choices
    .filter((cuts) => cuts.some((isCut, i) => isCut !== ownCuts[i]))
    .map((cuts) => {
      const form: Form = { units: [], traits: [] };
      for (const { unit, trait, joint } of copies) {
        if (joint >= 0 && !cuts[joint]) form.traits[form.traits.length - 1] += ONE_COPY;
        else {
          form.units.push(unit);
          form.traits.push(trait);
        }
      }
      pinEdges(form);
      return form;
    });
}

/** A split run at a keyword's edge must not reach further than it needs to: "ass sat" holds no "ass s". */
function pinEdges({ units, traits }: Form): void {
  const isJoint = (i: number): boolean =>
    units[i] === units[i - 1] && !((traits[i] ^ traits[i - 1]) & READINGS);
  for (let i = 1; i < units.length && isJoint(i); i++) traits[i] |= EXACT;
  for (let i = units.length - 1; i > 0 && isJoint(i); i--) traits[i - 1] |= EXACT;
}

/** Whether the text's `length` letters from `first` have the traits that a form's, from `at`, ask for. */
export function meetsTraits(
  text: FoldedText,
  first: number,
  wanted: Uint16Array,
  at: number,
  length: number,
): boolean {
  for (let i = Math.min(length, CHECKED_LENGTH) - 1; i >= 0; i--) {
    const has = text.traitsOf(first + i);
    const wants = wanted[at + i];
    const surplus = (has >> COPIES_SHIFT) - (wants >> COPIES_SHIFT);
    if (surplus < 0 || (surplus > 0 && wants & EXACT) || ((has | wants) & READINGS) === READINGS)
      return false;
  }
  return true;
}

// What patterns take from the platform's Unicode: properties, and which letters differ only in case.
import { unitsToString } from '../../../support/units.js';
import { type CharSet, contains, remembered, unionOf } from './char-set.js';

const PROPERTY_NAME = /^[A-Za-z_]{1,40}(?:=[A-Za-z_]{1,40})?$/;
/** Stretches of code points that read back as written: a high surrogate never meets a low one. */
const STRETCHES = [0, 0xdc00, 0x10000, ...Array.from({ length: 16 }, (_, plane) => (plane + 2) << 16)];
const properties = new Map<string, CharSet>();

function stretchText(first: number, end: number): string {
  const units = new Uint16Array((end - first) * 2);
  let length = 0;
  for (let codePoint = first; codePoint < end; codePoint++) {
    if (codePoint > 0xffff) units[length++] = 0xd7c0 + (codePoint >> 10);
    units[length++] = codePoint > 0xffff ? 0xdc00 + (codePoint & 0x3ff) : codePoint;
  }
  return unitsToString(units, 0, length);
}

function readProperty(runs: RegExp): CharSet {
  const ranges: number[] = [];
  for (let i = 1; i < STRETCHES.length; i++) {
    const first = STRETCHES[i - 1];
    const end = STRETCHES[i];
    const width = first > 0xffff ? 2 : 1;
    // Planes 4 to 13 are unassigned and 15 and 16 private, so each is alike but for its last two code points.
    const from = first >= 0x40000 && first !== 0xe0000 ? end - 3 : first;
    for (const { 0: run, index } of stretchText(from, end).matchAll(runs)) {
      ranges.push(index === 0 ? first : from + index / width, from + (index + run.length) / width);
    }
  }
  return unionOf([ranges]);
}

/** The set of `\p{name}`, where a script's name may stand alone. Undefined if the platform knows no such property. */
export function propertySet(name: string): CharSet | undefined {
  if (properties.has(name) || !PROPERTY_NAME.test(name)) return properties.get(name);
  for (const spelling of [name, `Script=${name}`]) {
    let runs: RegExp;
    try {
      runs = new RegExp(`\\p{${spelling}}+`, 'gu');
    } catch {
      continue;
    }
    properties.set(name, readProperty(runs));
    break;
  }
  return properties.get(name);
}

export function unionOfProperties(...names: string[]): CharSet {
  return unionOf(names.map((name) => propertySet(name) as CharSet));
}

/** The letters that ignoring case makes equal to one in ASCII, in groups. */
const ASCII_CASES = Array.from({ length: 26 }, (_, i) => [0x41 + i, 0x61 + i]);
ASCII_CASES['k'.charCodeAt(0) - 0x61].push(0x212a);
ASCII_CASES['s'.charCodeAt(0) - 0x61].push(0x17f);

let allCases: number[][] | undefined;
let casesByLetter: Map<number, number[]>;

/** Letters are equal if their simple case foldings are. Those share an uppercase, and the platform confirms each. */
function readCases(): number[][] {
  const byUppercase = new Map<string, number[]>();
  const cased = propertySet('Changes_When_Casemapped') as CharSet;
  for (let i = 0; i < cased.length; i += 2) {
    for (let codePoint = cased[i]; codePoint < cased[i + 1]; codePoint++) {
      const key = String.fromCodePoint(codePoint).toLowerCase().toUpperCase();
      byUppercase.set(key, [...(byUppercase.get(key) ?? []), codePoint]);
    }
  }
  const areEqual = /^(.)\1$/isu;
  const groups = Array.from(byUppercase.values(), (group) =>
    group.filter((codePoint) => areEqual.test(String.fromCodePoint(group[0], codePoint))),
  ).filter((group) => group.length > 1);
  casesByLetter = new Map(groups.flatMap((group) => group.map((codePoint) => [codePoint, group] as const)));
  return groups;
}

function caseGroupsFor(set: CharSet): number[][] {
  if (set.length === 0 || set[set.length - 1] <= 0x80) return ASCII_CASES;
  allCases ??= readCases();
  if (set.length > 2 || set[1] > set[0] + 1) return allCases;
  const group = casesByLetter.get(set[0]);
  return group ? [group] : [];
}

/** The set, and every letter that differs from one of its own only in case. */
export const withAllCases = remembered((set: CharSet): CharSet => {
  const added: number[] = [];
  for (const group of caseGroupsFor(set)) {
    if (!group.some((codePoint) => contains(set, codePoint))) continue;
    for (const codePoint of group) if (!contains(set, codePoint)) added.push(codePoint, codePoint + 1);
  }
  return added.length === 0 ? set : unionOf([set, added]);
});

// The decoding behind `foldEscapes`: what URLs, HTML, string literals and terminals write in place of a character.
import type { Decoding, Edit } from '../plan/view.js';
import { NAMED_REFERENCES } from './references.generated.js';

// An escape may itself have been escaped, as in `%2520`, `&amp;#39;` and `\\n`, a few times over.
const SLASHES = '\\\\{1,16}';
const PERCENT = '%(?:25){0,3}';
const AMPERSAND = '&(?:amp;){0,3}';
const HEX = '[\\da-fA-F]';
const BYTE = `(?:${PERCENT}|\\\\{1,8}x)`;
const TRAILING_BYTE = `${BYTE}[89abAB]${HEX}`;
const UNIT = `(?:${SLASHES}|%)u`;
const ESCAPE_KEY = `(?:\\x1b|%1[bB]|${SLASHES}(?:u001[bB]|x1[bB]|033|e))`;

const FIRST_TAG = 0xe0000;
const CONTROLS: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

let references: Map<string, string> | undefined;

function named(name: string): string | undefined {
  references ??= new Map(
    Array.from(NAMED_REFERENCES.matchAll(/(.)(\w+;)/gs), ([, text, key]) => [key, text]),
  );
  return references.get(name);
}

/** Half of a surrogate pair is no character. */
function character(codePoint: number): string | undefined {
  return codePoint > 0x10ffff || codePoint >>> 11 === 0xd800 >>> 11
    ? undefined
    : String.fromCodePoint(codePoint);
}

function lastHex(written: string): number {
  return Number.parseInt(/([\da-f]+)\W?$/i.exec(written)?.[1] ?? '', 16);
}

function fromUtf8(written: string): string | undefined {
  try {
    return decodeURIComponent(written.replace(new RegExp(`${BYTE}(?=${HEX}{2})`, 'g'), '%'));
  } catch {
    return undefined;
  }
}

/** The first that matches counts. */
const KINDS: readonly [source: string, decode: (written: string) => string | undefined][] = [
  [`${ESCAPE_KEY}(?:\\[[\\d;:?]{0,64}[A-Za-z]|\\(B)`, () => ''],
  [
    `${BYTE}(?:[cdCD]${HEX}|[eE]${HEX}${TRAILING_BYTE}|[fF][0-4](?:${TRAILING_BYTE}){2})${TRAILING_BYTE}`,
    fromUtf8,
  ],
  // A byte that is no part of UTF-8 is read as Latin-1.
  [`${BYTE}${HEX}{2}`, (written) => character(lastHex(written.slice(-2)))],
  [
    `${UNIT}[dD][89abAB]${HEX}{2}${UNIT}[dD][c-fC-F]${HEX}{2}`,
    (written) =>
      String.fromCharCode(
        ...written
          .split('u')
          .slice(1)
          .map((unit) => Number.parseInt(unit, 16)),
      ),
  ],
  [
    `${UNIT}${HEX}{4}|${SLASHES}(?:u\\{${HEX}{1,6}\\}|U${HEX}{8})|${AMPERSAND}#[xX]${HEX}{1,8};?`,
    (written) => character(lastHex(written)),
  ],
  [`${AMPERSAND}#\\d{1,10};?`, (written) => character(Number.parseInt(written.split('#')[1], 10))],
  [`${AMPERSAND}[A-Za-z]\\w{1,31};`, (written) => named(/\w+;$/.exec(written)?.[0] ?? '')],
  [`${SLASHES}[bfnrtv!-/:-@[-\`{-~]`, (written) => CONTROLS[written.slice(-1)] ?? written.slice(-1)],
  ['\\udb40[\\udc20-\\udc7e]', (written) => character((written.codePointAt(0) as number) - FIRST_TAG)],
  // A form's value often comes without its URL, so this holds outside a query too.
  ['(?<=[^\\s+])\\+(?=[^\\s+])', () => ' '],
];

export interface Escapes extends Decoding {
  editAt(text: string, start: number): Edit | undefined;
  mayStart(character: string): boolean;
}

export function escapesDecoding(): Escapes {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's codes begin with one
  const starts = /[%&\\+\x1b\udb40]/g;
  const escapes = new RegExp(KINDS.map(([source]) => `(${source})`).join('|'), 'y');
  const editAt = (text: string, start: number): Edit | undefined => {
    escapes.lastIndex = start;
    const match = escapes.exec(text);
    const decoded = match && KINDS[match.indexOf(match[0], 1) - 1][1](match[0]);
    return typeof decoded === 'string' ? { start, end: escapes.lastIndex, text: decoded } : undefined;
  };
  return {
    unfinished: new RegExp(
      [
        `${ESCAPE_KEY}(?:\\[[\\d;:?]*|\\()?`,
        `(?:${BYTE}${HEX}{2}){0,3}(?:${PERCENT}|${SLASHES}x?)${HEX}{0,2}`,
        `(?:${UNIT}${HEX}{4})?(?:${UNIT}\\{?${HEX}{0,6}|${SLASHES}(?:U${HEX}*|03?)?|%)`,
        `${AMPERSAND}#?\\w*`,
        '\\+',
      ]
        .map((source) => `${source}$`)
        .join('|'),
    ),
    editAt,
    mayStart: (character) => character.search(starts) === 0,
    nextEdit(text, from) {
      for (starts.lastIndex = from; starts.test(text); ) {
        const edit = editAt(text, starts.lastIndex - 1);
        if (edit) return edit;
      }
      return undefined;
    },
  };
}

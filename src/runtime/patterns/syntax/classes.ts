// Reads what stands for characters: escapes, and classes in brackets.
import { isAsciiLetterOrDigit, isHighSurrogate, isLowSurrogate } from '../../../format/unicode.js';
import { NO_CHARACTER } from '../interface.generated.js';
import { MAX_PATTERN_SIZE, MAX_PROPERTIES } from '../limits.js';
import { PatternError } from '../pattern-error.js';
import { type CharSet, complementOf, remembered, setOfPairs, unionOf } from './char-set.js';
import { propertySet, unionOfProperties, withAllCases } from './unicode.js';

const DIGITS = setOfPairs('09');
const WORD = setOfPairs('09AZ__az');
const SPACES = setOfPairs(
  '\t\r  \u00a0\u00a0\u1680\u1680\u2000\u200a\u2028\u2029\u202f\u202f\u205f\u205f\u3000\u3000\ufeff\ufeff',
);
const POSIX_CLASSES = new Map(
  Object.entries({
    alnum: '09AZaz',
    alpha: 'AZaz',
    ascii: '\0\x7f',
    blank: '\t\t  ',
    cntrl: '\0\x1f\x7f\x7f',
    digit: '09',
    graph: '!~',
    lower: 'az',
    print: ' ~',
    punct: '!/:@[`{~',
    space: '\t\r  ',
    upper: 'AZ',
    word: '09AZ__az',
    xdigit: '09AFaf',
  }),
);
const CONTROLS: Record<string, number> = { a: 7, t: 9, n: 10, v: 11, f: 12, r: 13 };

const SPACE_OR_COMMENT = /(?:\s|#[^\n]*)+/y;
const PROPERTY = /\{(\^?)([^}]{0,100})\}|()([A-Z])/y;
const BRACED_HEX = /\{([\da-fA-F]+)\}/y;
const TWO_HEX = /([\da-fA-F]{2})/y;
const FOUR_HEX = /([\da-fA-F]{4})/y;
const LOW_HALF = /\\u([\da-fA-F]{4})/y;
const OCTAL = /[0-7]{0,2}/y;
const LETTER = /[A-Za-z]/y;
const POSIX_CLASS = /\[:(\^?)([a-z]{1,20}):\]/y;
/** JavaScript would end the class at once and refuse the second bracket, so this can only be RE2's literal `]`. */
const LEADING_BRACKET = /\](?:\\.|[^\\[\]])*\]/sy;

const opposite = remembered(complementOf);
let unicodeWord: CharSet | undefined;

/** A place in a pattern's source, with the flags that hold there. */
export class ClassReader {
  readonly source: string;
  at = 0;
  /** The letters of the flags that are on. */
  flags: string;
  /** What its classes add to the pattern's size. */
  classSize = 0;
  #properties: Set<string> | undefined;

  constructor(source: string, flags: string) {
    this.source = source;
    this.flags = flags;
  }

  refuse(position: number, reason: string): never {
    throw new PatternError(position, reason);
  }

  eat(text: string): boolean {
    const isThere = this.source.startsWith(text, this.at);
    if (isThere) this.at += text.length;
    return isThere;
  }

  /** `token` is sticky. */
  take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = this.at;
    const found = token.exec(this.source);
    if (found) this.at = token.lastIndex;
    return found;
  }

  takeCodePoint(): number {
    const codePoint = this.source.codePointAt(this.at) as number;
    this.at += codePoint > 0xffff ? 2 : 1;
    return codePoint;
  }

  skipIgnored(): void {
    if (this.flags.includes('x')) this.take(SPACE_OR_COMMENT);
  }

  cased(set: CharSet): CharSet {
    return this.flags.includes('i') ? withAllCases(set) : set;
  }

  wordSet(): CharSet {
    if (!this.flags.includes('u')) return this.cased(WORD);
    unicodeWord ??= unionOfProperties('Alphabetic', 'M', 'Nd', 'Pc', 'Join_Control');
    return unicodeWord;
  }

  /** Reads from a backslash. A set has its other cases already, and a single code point does not. */
  readEscape(): CharSet | number {
    const start = this.at++;
    if (this.at === this.source.length) this.refuse(start, 'the pattern ends with a backslash');
    const codePoint = this.takeCodePoint();
    if (!isAsciiLetterOrDigit(codePoint)) return codePoint;
    const letter = String.fromCharCode(codePoint);
    switch (letter) {
      case 'd':
      case 'D':
      case 's':
      case 'S':
      case 'w':
      case 'W': {
        const set = this.#shorthand(letter.toLowerCase());
        return letter < 'a' ? opposite(set) : set;
      }
      case 'p':
      case 'P':
        return this.#readProperty(start, letter === 'P');
      case 'x':
      case 'u':
        return this.#readHex(start, letter === 'x' ? TWO_HEX : FOUR_HEX);
      case 'c':
        return (this.take(LETTER) ?? this.refuse(start, '\\c needs a letter after it'))[0].charCodeAt(0) % 32;
      case '0':
        return Number.parseInt(`0${this.take(OCTAL)?.[0]}`, 8);
      default:
        if (letter <= '9' || letter === 'k') {
          this.refuse(
            start,
            'back-references are not supported, since they cannot be matched in linear time',
          );
        }
        return CONTROLS[letter] ?? this.refuse(start, `\\${letter} is not a known escape`);
    }
  }

  /** Reads from an opening bracket. */
  readClass(): CharSet {
    const { source } = this;
    const start = this.at++;
    const isNegated = this.eat('^');
    const ranges: number[] = [];
    const sets = new Set<CharSet>();
    const add = (member: CharSet | number) =>
      typeof member === 'number' ? ranges.push(member, member + 1) : sets.add(member);
    LEADING_BRACKET.lastIndex = this.at;
    for (let isFirst = LEADING_BRACKET.test(source); ; isFirst = false) {
      this.skipIgnored();
      if (!isFirst && this.eat(']')) break;
      const position = this.at;
      const first = this.#readMember(start);
      const isRange =
        typeof first === 'number' && source[this.at] === '-' && !']-'.includes(source[this.at + 1]);
      if (!isRange) {
        add(first);
        continue;
      }
      this.at++;
      const last = this.#readMember(start);
      if (typeof last !== 'number') [first, 0x2d, last].forEach(add);
      else if (last < first) this.refuse(position, 'the range is out of order');
      else ranges.push(first, last + 1);
    }
    const set = unionOf([this.cased(unionOf([ranges])), ...sets]);
    this.classSize += set.length >> 4;
    if (this.classSize > MAX_PATTERN_SIZE)
      this.refuse(start, 'the pattern is too large: its classes hold too many ranges');
    return isNegated ? complementOf(set) : set;
  }

  #readMember(classStart: number): CharSet | number {
    const start = this.at;
    if (start >= this.source.length) this.refuse(classStart, 'the class is not closed');
    if (this.eat('&&') || this.eat('--')) {
      this.refuse(start, 'the class operators && and -- are not supported; escape them to match them');
    }
    if (this.eat('\\b')) return 8;
    if (this.source[start] === '\\') return this.readEscape();
    const posix = this.source[start] === '[' && this.take(POSIX_CLASS);
    if (!posix) return this.takeCodePoint();
    const pairs = POSIX_CLASSES.get(posix[2]) ?? this.refuse(start, `[:${posix[2]}:] is not a known class`);
    const set = this.cased(setOfPairs(pairs));
    return posix[1] ? complementOf(set) : set;
  }

  #shorthand(letter: string): CharSet {
    if (letter === 'd') return this.flags.includes('u') ? (propertySet('Nd') as CharSet) : DIGITS;
    return letter === 's' ? SPACES : this.wordSet();
  }

  #readProperty(start: number, isNegated: boolean): CharSet {
    const found = this.take(PROPERTY) ?? this.refuse(start, '\\p needs the name of a property, as in \\p{L}');
    const name = found[2] ?? found[4];
    this.#properties ??= new Set();
    if (this.#properties.add(name).size > MAX_PROPERTIES) {
      this.refuse(start, `a pattern may name at most ${MAX_PROPERTIES} Unicode properties`);
    }
    const set = propertySet(name) ?? this.refuse(start, `"${name}" is not a known Unicode property`);
    return this.cased(isNegated !== Boolean(found[1]) ? opposite(set) : set);
  }

  #readHex(start: number, digits: RegExp): number {
    const braced = this.take(BRACED_HEX);
    const found =
      braced ?? this.take(digits) ?? this.refuse(start, 'the escape lacks its hexadecimal digits');
    const value = Number.parseInt(found[1], 16);
    if (value >= NO_CHARACTER) this.refuse(start, 'the code point is above 10FFFF');
    if (braced || !isHighSurrogate(value)) return value;
    const end = this.at;
    const low = Number.parseInt(this.take(LOW_HALF)?.[1] ?? '0', 16);
    if (isLowSurrogate(low)) return String.fromCharCode(value, low).codePointAt(0) as number;
    this.at = end;
    return value;
  }
}

// JavaScript's syntax under the `u` flag, with the spellings of RE2 and Rust where JavaScript has no meaning for them.
import { isWordCharacter } from '../../../format/unicode.js';
import { NO_CHARACTER } from '../interface.generated.js';
import { MAX_NESTING, MAX_PATTERN_SIZE } from '../limits.js';
import {
  ANY,
  type CharSet,
  complementOf,
  remembered,
  setOfPairs,
  TEXT_EDGE,
  unionOf,
  without,
} from './char-set.js';
import { ClassReader } from './classes.js';
import { character, choice, EMPTY, edgeOf, group, look, type Node, repeat, sequence, test } from './tree.js';

const LINE_BREAKS = setOfPairs('\n\n\r\r\u2028\u2029');
const LINE_EDGE = unionOf([LINE_BREAKS, TEXT_EDGE]);
const DOT = character(complementOf(LINE_BREAKS));
const DOT_ALL = character(ANY);

const COUNTS = /\{(\d+)(?:(,)(\d*))?\}/y;
const LOOK = /\?(<?)([=!])/y;
const NAME = /\?P?<([\p{ID_Continue}$]+)>/uy;
const FLAGS = /\?([imsuxU]*)(?:-([imsuxU]+))?([:)])/y;
const QUOTED = /\\Q(.*?)(?:\\E|$)/sy;

/** The nodes of characters met lately, by code point and whether case is ignored. Sharing them saves most work on sets. */
const literals = new Map<number, Node>();
const MAX_KEPT_LITERALS = 8192;

const LETTER = /\p{L}/u;
const NOT_ASCII_WORD = complementOf(setOfPairs('09AZ__az'));

/** A class such as `[а-я]`: it has letters, but nothing that an ASCII `\b` takes for one. `\W` and its like are not. */
const isOfWideLetters = remembered((set: CharSet): boolean => {
  const last = set.at(-1) ?? 0;
  if (last <= 0x80 || last === NO_CHARACTER || without(set, NOT_ASCII_WORD).length > 0) return false;
  return set.some((edge, i) => LETTER.test(String.fromCodePoint(edge - (i & 1))));
});

export class Parser extends ClassReader {
  #depth = 0;
  #hasAsciiBoundary = false;
  #hasWideLetter = false;
  readonly #aroundGroup: (node: Node) => Node;

  /** `aroundGroup` wraps each group named `match`. */
  constructor(source: string, flags: string, aroundGroup: (node: Node) => Node) {
    super(source, flags);
    this.#aroundGroup = aroundGroup;
  }

  parse(): Node {
    const node = this.#readChoice();
    if (this.at < this.source.length) this.refuse(this.at, 'the parenthesis closes no group');
    return node;
  }

  #readChoice(): Node {
    const branches = [this.#readSequence()];
    while (this.eat('|')) branches.push(this.#readSequence());
    return choice(branches);
  }

  #readSequence(): Node {
    const { source } = this;
    const items: Node[] = [];
    for (this.skipIgnored(); this.at < source.length; this.skipIgnored()) {
      if (source[this.at] === '|' || source[this.at] === ')') break;
      const atom = this.#readAtom(items);
      if (atom !== undefined) items.push(this.#readRepeat(atom));
    }
    const node = sequence(items);
    if (this.#hasAsciiBoundary && this.#hasWideLetter && node.kind === 'sequence')
      this.#checkBoundaries(node.items);
    return node;
  }

  /** Undefined for what cannot be repeated. A quotation adds all but its last character to `items`. */
  #readAtom(items: Node[]): Node | undefined {
    const start = this.at;
    const symbol = this.source[start];
    switch (symbol) {
      case '(':
        return this.#readGroup();
      case '[':
        return this.#ofSet(this.#reachable(this.readClass(), start));
      case '\\':
        return this.#readBackslash(items);
      case '.':
        this.at++;
        return this.flags.includes('s') ? DOT_ALL : DOT;
      case '^':
      case '$':
        this.at++;
        return test(symbol === '^' ? 'previous' : 'next', this.flags.includes('m') ? LINE_EDGE : TEXT_EDGE);
      default:
        if (this.#readCounts()) this.refuse(start, 'there is nothing to repeat');
        return this.#literal(this.takeCodePoint(), start);
    }
  }

  /** Without the `u` flag, JavaScript matches the halves of a pair one by one. Here they would never match. */
  #reachable(set: CharSet, position: number): CharSet {
    if (set[0] >= 0xd800 && set[set.length - 1] <= 0xe000) {
      this.refuse(
        position,
        'half of a surrogate pair matches no character; write whole ones, as in [\\u{1F600}-\\u{1F64F}]',
      );
    }
    return set;
  }

  #ofSet(set: CharSet): Node {
    const isWideLetter = isOfWideLetters(set);
    this.#hasWideLetter ||= isWideLetter;
    return character(set, isWideLetter);
  }

  #literal(codePoint: number, position: number): Node {
    const key = this.flags.includes('i') ? ~codePoint : codePoint;
    const isWideLetter = codePoint >= 0x80 && isWordCharacter(codePoint);
    this.#hasWideLetter ||= isWideLetter;
    let node = literals.get(key);
    if (node === undefined) {
      if (literals.size === MAX_KEPT_LITERALS) literals.clear();
      node = character(this.cased(this.#reachable([codePoint, codePoint + 1], position)), isWideLetter);
      literals.set(key, node);
    }
    return node;
  }

  #readBackslash(items: Node[]): Node | undefined {
    const start = this.at;
    switch (this.source[start + 1]) {
      case 'A':
      case 'z':
        this.at += 2;
        return test(this.source[start + 1] === 'A' ? 'previous' : 'next', TEXT_EDGE);
      case 'B':
        this.at += 2;
        return test('no-boundary', this.wordSet());
      case 'b': {
        this.at += 2;
        const isAscii = !this.flags.includes('u');
        this.#hasAsciiBoundary ||= isAscii;
        return test('boundary', this.wordSet(), isAscii ? start : undefined);
      }
      case 'Q': {
        const quoted = (this.take(QUOTED) as RegExpExecArray)[1];
        for (const each of quoted) items.push(this.#literal(each.codePointAt(0) as number, start));
        return quoted === '' ? undefined : items.pop();
      }
      default: {
        const escaped = this.readEscape();
        return typeof escaped === 'number' ? this.#literal(escaped, start) : this.#ofSet(escaped);
      }
    }
  }

  #readGroup(): Node | undefined {
    const start = this.at++;
    if (this.source[this.at] !== '?') return this.#readBody(start, this.flags);
    const looked = this.take(LOOK);
    if (looked) {
      const body = this.#readBody(start, this.flags);
      if (body.max === Infinity)
        this.refuse(start, 'a look-around needs a bounded length, as in {0,100} for *');
      if (body.hasGroup) this.refuse(start, 'the group named "match" cannot be inside a look-around');
      return look(looked[1] === '<', looked[2] === '!', body);
    }
    const named = this.take(NAME);
    if (named) {
      const body = this.#readBody(start, this.flags);
      if (named[1] !== 'match') return body;
      if (body.hasGroup) this.refuse(start, 'one group named "match" is inside another');
      if (body.max === 0) this.refuse(start, 'the group named "match" can only be empty');
      return this.#aroundGroup(group(body));
    }
    const [, added, removed = '', end] = this.take(FLAGS) ?? this.#refuseGroup(start);
    const flags = [...new Set(this.flags + added)].filter((flag) => !removed.includes(flag)).join('');
    if (end === ':') return this.#readBody(start, flags);
    if (added + removed === '') this.#refuseGroup(start);
    this.flags = flags;
    return undefined;
  }

  #refuseGroup(start: number): never {
    if (this.eat('?P='))
      this.refuse(start, 'back-references are not supported, since they cannot be matched in linear time');
    if (this.eat('?>')) this.refuse(start, 'atomic groups are not supported');
    this.refuse(start, 'this is not a known kind of group; the flags are i, m, s, u, x and U');
  }

  #readBody(start: number, flags: string): Node {
    if (++this.#depth > MAX_NESTING) this.refuse(start, `groups may be nested at most ${MAX_NESTING} deep`);
    const outerFlags = this.flags;
    this.flags = flags;
    const body = this.#readChoice();
    if (!this.eat(')')) this.refuse(start, 'the group is not closed');
    this.flags = outerFlags;
    this.#depth--;
    return body;
  }

  #readCounts(): [least: number, most: number] | undefined {
    const symbol = this.source[this.at];
    if (symbol === '*' || symbol === '+' || symbol === '?') {
      this.at++;
      return [symbol === '+' ? 1 : 0, symbol === '?' ? 1 : Infinity];
    }
    const start = this.at;
    const counts = symbol === '{' && this.take(COUNTS);
    if (!counts) return undefined;
    const least = Number(counts[1]);
    const bound = Number(counts[3] || least);
    if (bound < least) this.refuse(start, 'the counts are out of order');
    if (bound > MAX_PATTERN_SIZE) this.refuse(start, `a count may be at most ${MAX_PATTERN_SIZE}`);
    return [least, counts[2] && !counts[3] ? Infinity : bound];
  }

  #readRepeat(atom: Node): Node {
    this.skipIgnored();
    const start = this.at;
    const counts = this.#readCounts();
    if (counts === undefined) return atom;
    if (this.source[this.at] === '+') this.refuse(this.at, 'possessive repeats are not supported');
    const isLazy = this.eat('?') !== this.flags.includes('U');
    return atom === EMPTY ? atom : repeat(atom, counts[0], counts[1], isLazy, start);
  }

  /** An ASCII `\b` sees no boundary between a space and `é`, so the pattern would miss what it was written for. */
  #checkBoundaries(items: readonly Node[]): void {
    const isWideLetter = (leaf: Node) => leaf.kind === 'character' && leaf.isWideLetter;
    const refuseBoundary = (leaves: Node[], neighbours: Node[]): void => {
      const boundary = leaves.find((leaf) => leaf.kind === 'test' && leaf.position !== undefined);
      if (boundary?.kind !== 'test' || !neighbours.some(isWideLetter)) return;
      this.refuse(
        boundary.position as number,
        '\\b knows only ASCII letters, and stands beside another; begin a string pattern with (?u), or use wholeWord',
      );
    };
    // Of the items so far, a boundary and a letter that they can end with.
    let ends: Node[] = [];
    for (const item of items) {
      const starts = edgeOf(item, false);
      refuseBoundary(ends, starts);
      refuseBoundary(starts, ends);
      const leaves = [...(item.min === 0 ? ends : []), ...edgeOf(item, true)];
      const boundary = leaves.find((leaf) => leaf.kind === 'test' && leaf.position !== undefined);
      ends = [boundary, leaves.find(isWideLetter)].filter((leaf) => leaf !== undefined);
    }
  }
}

// A pattern with its entry's rules, parsed and held to the limits that need no compiling.
import { CHECKSUM_NAMES } from '../checksums.js';
import { MAX_CHECKED_UNITS, MAX_LOOK_UNITS, MAX_SOURCE_LENGTH } from '../limits.js';
import { PatternError } from '../pattern-error.js';
import type { PatternSpec } from '../types.js';
import { Parser } from './parser.js';
import { type Node, partsOf } from './tree.js';
import { asWholeWord } from './whole-word.js';

export interface ParsedPattern {
  root: Node;
  classSize: number;
  /** The most units that it reads before a match, and after. */
  lookBehind: number;
  lookAhead: number;
}

/** Whatever asks about a position may read the character on either side, which can take two units. */
const NEIGHBOUR_UNITS = 2;

function lookReach(node: Node, isBehind: boolean): number {
  if (node.kind === 'look')
    return (node.isBehind === isBehind ? node.body.max : 0) + lookReach(node.body, isBehind);
  let reach = 0;
  for (const part of partsOf(node))
    if (part.kind !== 'character') reach = Math.max(reach, lookReach(part, isBehind));
  return reach;
}

export function readSpec({ source, ignoresCase, flags, wholeWord, check }: PatternSpec): ParsedPattern {
  if (source.length > MAX_SOURCE_LENGTH) {
    throw new PatternError(
      MAX_SOURCE_LENGTH,
      `a pattern may be at most ${MAX_SOURCE_LENGTH} characters long`,
    );
  }
  const parser = new Parser(source, flags + (ignoresCase ? 'i' : ''), (node) => asWholeWord(node, wholeWord));
  const parsed = parser.parse();
  const root = parsed.hasGroup ? parsed : asWholeWord(parsed, wholeWord);
  if (root.min === 0) parser.refuse(0, 'the pattern can match the empty text');

  const lookBehind = lookReach(root, true);
  const lookAhead = lookReach(root, false);
  if (Math.max(lookBehind, lookAhead) > MAX_LOOK_UNITS) {
    parser.refuse(0, `look-arounds may read at most ${MAX_LOOK_UNITS} UTF-16 units to either side`);
  }
  if (check !== undefined && !CHECKSUM_NAMES.includes(check)) {
    parser.refuse(0, `"${check}" is not a known check; use one of ${CHECKSUM_NAMES.join(', ')}`);
  }
  if (check !== undefined && root.max > MAX_CHECKED_UNITS) {
    parser.refuse(
      0,
      `a pattern with a check needs a bounded length, of at most ${MAX_CHECKED_UNITS} UTF-16 units`,
    );
  }
  return {
    root,
    classSize: parser.classSize,
    lookBehind: lookBehind + NEIGHBOUR_UNITS,
    lookAhead: lookAhead + NEIGHBOUR_UNITS,
  };
}

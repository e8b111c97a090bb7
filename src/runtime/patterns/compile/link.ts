// Compiles a list of patterns into one block of words: a Program of assembly/patterns/format.ts.
import type { Steps } from '../../../support/pacer.js';
import {
  FAIL,
  INSTRUCTION_WORDS,
  MAX_LITERAL_UNITS,
  MAX_SHORT_REACH,
  SPLIT,
  UNBOUNDED,
} from '../interface.generated.js';
import { ANY, contains } from '../syntax/char-set.js';
import { charactersOf, edgeOf } from '../syntax/tree.js';
import type { PatternSpec } from '../types.js';
import { addLiterals, Block, gateWords, patternWords, SetTable, wordsOfText } from './block.js';
import { emitPattern, InstructionList } from './emit.js';
import { type Gate, mergeGates } from './gates.js';
import { ALIASES } from './literals.js';
import { planPatterns, type Rule, requireTotalSize } from './plan.js';
import type { Trigger } from './triggers.js';

export interface LinkedPatterns {
  words: Int32Array;
  /** By the engine's index of the pattern. */
  rules: Rule[];
  /** The most instructions of one pattern, and those of the shared automaton. */
  patternSize: number;
  sharedSize: number;
  lookBehind: number;
  lookAhead: number;
  /** The longest reach that is not long. */
  shortReach: number;
}

/** In the pacer's units. */
const INSTRUCTION_WORK = 20;

export function* linkPatterns(specs: readonly PatternSpec[]): Steps<LinkedPatterns> {
  const { shared, withLiterals } = yield* planPatterns(specs);
  const all = shared.concat(withLiterals);

  const sets = new SetTable();
  const list = new InstructionList(sets.offsetOf);
  const patterns: number[] = [];
  const owners = new Map<string, number[]>();
  const longReaches: number[] = [];
  const prefixed: number[] = [];
  const openings: string[] = [];
  const linked = { patternSize: 0, sharedSize: 0, lookBehind: 0, lookAhead: 0, shortReach: 0 };
  let totalSize = 0;
  let sharedEntry = list.write(FAIL, 0, 0);
  for (const [index, planned] of all.entries()) {
    const { root } = planned;
    const literals = index < shared.length ? undefined : planned.literals;
    const { firstPc, endPc, entry, size } = emitPattern(planned, index, list);
    totalSize += size;
    requireTotalSize(totalSize);
    // The shared automaton finds the ends of whole matches.
    const { reach, minReach, nodes } = literals ?? { reach: root.max, minReach: root.min, nodes: [root] };
    // A literal that comes first says well enough where its match starts.
    const reachSet = sets.offsetOf(literals?.isFirst ? ANY : charactersOf(nodes));
    const firstSet = sets.offsetOf(charactersOf(edgeOf(root, false)));
    patterns.push(
      ...patternWords(firstPc, endPc, entry, Math.min(reach, UNBOUNDED), minReach, reachSet, firstSet),
    );
    if (literals === undefined) {
      sharedEntry = list.write(SPLIT, entry, sharedEntry);
      linked.sharedSize = list.heads.length;
    } else if (reach > MAX_SHORT_REACH) longReaches.push(index);
    else {
      linked.shortReach = Math.max(linked.shortReach, reach);
      if (!literals.isFirst) prefixed.push(index);
      else
        for (const literal of literals.items)
          openings.push(literal.padEnd(MAX_LITERAL_UNITS, '\0') + String.fromCharCode(index));
    }
    for (const literal of new Set(literals?.items)) {
      if (!owners.get(literal)?.push(index)) owners.set(literal, [index]);
    }
    linked.patternSize = Math.max(linked.patternSize, endPc - firstPc);
    linked.lookBehind = Math.max(linked.lookBehind, planned.lookBehind);
    linked.lookAhead = Math.max(linked.lookAhead, planned.lookAhead);
    yield size * INSTRUCTION_WORK;
  }

  const triggers = shared.map(({ gates }) => gates as Trigger<Gate>);
  const short = triggers.filter(({ reach }) => reach <= MAX_SHORT_REACH);
  const long = triggers.filter(({ reach }) => reach > MAX_SHORT_REACH);
  const reachSetOf = (some: Trigger<Gate>[]) =>
    sets.offsetOf(charactersOf(some.flatMap(({ nodes }) => nodes)));
  const gateReach = short.reduce((most, { reach }) => Math.max(most, reach), 0);
  patterns.push(...patternWords(0, linked.sharedSize, sharedEntry, gateReach, 0, reachSetOf(short)));
  const longReachSet = reachSetOf(long);
  const gates = mergeGates(triggers.flatMap(({ items }) => items));

  const instructions = new Int32Array(list.heads.length * INSTRUCTION_WORDS);
  for (let pc = 0; pc < list.heads.length; pc++) {
    instructions[pc * INSTRUCTION_WORDS] = list.heads[pc];
    instructions[pc * INSTRUCTION_WORDS + 1] = list.arguments[pc];
  }
  yield list.heads.length;

  const letters = charactersOf(withLiterals.flatMap(({ literals }) => literals?.nodes ?? []));
  const aliases = [...ALIASES].filter(([alias]) => contains(letters, alias));
  const block = new Block();
  const [imageOffset, ownersOffset] = yield* addLiterals(block, owners);
  const words = block.finish([
    block.add(sets.words),
    block.add(instructions),
    list.heads.length,
    block.add(patterns),
    shared.length,
    all.length,
    longReachSet,
    block.add(gates.flatMap(gateWords)),
    gates.length,
    imageOffset,
    ownersOffset,
    block.add([...longReaches, -1]),
    block.add([...prefixed, -1]),
    block.add(wordsOfText(openings.sort().join(''))),
    openings.length,
    block.add(aliases.flat()),
    aliases.length,
  ]);
  return { ...linked, words, rules: all.map(({ rule }) => rule) };
}

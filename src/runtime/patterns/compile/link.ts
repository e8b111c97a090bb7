// Compiles a list of patterns into one block of words: a Program of assembly/patterns/format.ts.
import { AcorError } from '../../../support/errors.js';
import type { Steps } from '../../../support/pacer.js';
import { ImageBuilder } from '../../engine/builder.js';
import { PRESETS } from '../../engine/presets.js';
import { CHECKSUMS } from '../checksums.js';
import {
  FAIL,
  INSTRUCTION_WORDS,
  MAX_LITERAL_UNITS,
  MAX_SHORT_REACH,
  NO_CHARACTER,
  PATTERN_WORDS,
  PROGRAM_WORDS,
  SPLIT,
  UNBOUNDED,
} from '../interface.generated.js';
import { MAX_PATTERNS, MAX_TOTAL_SIZE } from '../limits.js';
import { type CharSet, contains } from '../syntax/char-set.js';
import { type ParsedPattern, readSpec } from '../syntax/spec.js';
import { charactersOf, edgeOf } from '../syntax/tree.js';
import type { PatternSpec } from '../types.js';
import { emitPattern, InstructionList } from './emit.js';
import { findGate, type Gate, mergeGates } from './gates.js';
import { ALIASES, findLiteral } from './literals.js';
import { bestTrigger, type Trigger } from './triggers.js';

/** What the host does with a pattern's matches. */
export interface Rule {
  id: number;
  checksum: ((lettersAndDigits: string) => boolean) | undefined;
  minEntropy: number;
  /** What is reported may be only a part of the match. */
  isNarrowed: boolean;
}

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

interface Planned extends ParsedPattern {
  rule: Rule;
  literals?: Trigger<string>;
  gates?: Trigger<Gate>;
}

/** Literals that cost more than the first are compared with a gate. Above the second, or with a gate below it, they lose. */
const DOUBTFUL_COST = 2e-3;
const COMMON_COST = 0.02;
/** In the pacer's units, for each unit of source and for each instruction. */
const SOURCE_WORK = 100;
const INSTRUCTION_WORK = 20;

function plan(spec: PatternSpec, id: number): Planned {
  const parsed = readSpec(spec);
  const checksum = spec.check === undefined ? undefined : CHECKSUMS[spec.check];
  const isNarrowed = parsed.root.hasGroup || checksum !== undefined;
  const rule = { id, checksum, minEntropy: spec.minEntropy ?? 0, isNarrowed };
  const literals = bestTrigger(parsed.root, findLiteral);
  const isSound = literals?.items.every((item) => item.length > 2) && literals.cost < DOUBTFUL_COST;
  if (isSound) return { ...parsed, rule, literals };
  const gates = bestTrigger(parsed.root, findGate) as Trigger<Gate>;
  const usesLiterals = literals !== undefined && literals.cost < COMMON_COST && gates.cost > COMMON_COST;
  return usesLiterals ? { ...parsed, rule, literals } : { ...parsed, rule, gates };
}

/** Each distinct set once, laid out as `CharSet`. */
class SetTable {
  readonly words: number[] = [];
  readonly #byIdentity = new Map<CharSet, number>();
  readonly #byContent = new Map<string, number>();

  readonly offsetOf = (set: CharSet): number => {
    let offset = this.#byIdentity.get(set);
    if (offset === undefined) {
      const content = set.join();
      offset = this.#byContent.get(content) ?? this.#add(set);
      this.#byContent.set(content, offset);
      this.#byIdentity.set(set, offset);
    }
    return offset;
  };

  #add(set: CharSet): number {
    const offset = this.words.length * 4;
    const ascii = [0, 0, 0, 0];
    for (let i = 0; i < set.length; i += 2) {
      for (let unit = set[i]; unit < Math.min(set[i + 1], 128); unit++) ascii[unit >> 5] |= 1 << unit;
    }
    const edges = set.filter((edge) => edge > 128);
    const isWide = edges.length > 0 && edges[0] < NO_CHARACTER;
    if (edges.length & 1) edges.unshift(128);
    this.words.push(...ascii, Number(isWide), edges.length, 0);
    for (const edge of edges) this.words.push(edge);
    return offset;
  }
}

/** The words of a `Gate`. */
function gateWords({ set, length }: Gate): number[] {
  const nibbles = new Uint8Array(16);
  for (let unit = 0; unit < 128; unit++) if (contains(set, unit)) nibbles[unit & 15] |= 1 << (unit >> 4);
  return [...new Int32Array(nibbles.buffer), length, (set.at(-1) ?? 0) > 128 ? -1 : 0, 0];
}

/** The words of a `Pattern`, from those that the host knows. */
function patternWords(...known: number[]): number[] {
  while (known.length < PATTERN_WORDS) known.push(0);
  return known;
}

function wordsOfText(text: string): Int32Array {
  const units = new Uint16Array(text.length);
  for (let i = 0; i < text.length; i++) units[i] = text.charCodeAt(i);
  return new Int32Array(units.buffer);
}

/** The block as it grows. Each part begins at a multiple of 64 bytes. */
class Block {
  readonly #parts: [first: number, words: ArrayLike<number>][] = [];
  #length = PROGRAM_WORDS;

  /** The offset that the next part will have. */
  get nextOffset(): number {
    return Math.ceil(this.#length / 16) * 64;
  }

  add(words: ArrayLike<number>): number {
    const offset = this.nextOffset;
    this.#parts.push([offset / 4, words]);
    this.#length = offset / 4 + words.length;
    return offset;
  }

  finish(header: number[]): Int32Array {
    const all = new Int32Array(this.nextOffset / 4);
    all.set(header);
    for (const [first, words] of this.#parts) all.set(words, first);
    return all;
  }
}

/** Adds the keyword engine's image of the literals, and the lists of the patterns that own each. */
function* addLiterals(block: Block, owners: Map<string, number[]>): Steps<[image: number, owners: number]> {
  if (owners.size === 0) return [0, 0];
  const builder = new ImageBuilder(false);
  yield* builder.addKeywords(owners.keys(), true);
  const { image, ids } = yield* builder.finish(PRESETS.balanced);
  const imageWords = new Int32Array(Math.ceil(image.length / 4));
  new Uint8Array(imageWords.buffer).set(image);
  const listsById = new Int32Array(ids.reduce((most, id) => Math.max(most, id)) + 1);
  const lists: number[] = [];
  let literal = 0;
  for (const indexes of owners.values()) {
    listsById[ids[literal++]] = block.nextOffset + lists.length * 4;
    for (const index of indexes) lists.push(index);
    lists.push(-1);
  }
  builder.release();
  block.add(lists);
  return [block.add(imageWords), block.add(listsById)];
}

function refuseList(what: string): never {
  throw new AcorError('INPUT_LIMIT', `a list takes at most ${what}`);
}

export function* linkPatterns(specs: readonly PatternSpec[]): Steps<LinkedPatterns> {
  if (specs.length > MAX_PATTERNS) refuseList(`${MAX_PATTERNS} patterns`);
  const shared: Planned[] = [];
  const withLiterals: Planned[] = [];
  let totalSize = 0;
  for (const [i, spec] of specs.entries()) {
    const planned = plan(spec, i + 1);
    (planned.gates ? shared : withLiterals).push(planned);
    yield spec.source.length * SOURCE_WORK;
  }
  const all = shared.concat(withLiterals);

  const sets = new SetTable();
  const list = new InstructionList(sets.offsetOf);
  const patterns: number[] = [];
  const owners = new Map<string, number[]>();
  const longReaches: number[] = [];
  const prefixed: number[] = [];
  const openings: string[] = [];
  const linked = { patternSize: 0, sharedSize: 0, lookBehind: 0, lookAhead: 0, shortReach: 0 };
  let sharedEntry = list.write(FAIL, 0, 0);
  for (const [index, planned] of all.entries()) {
    const { root, literals } = planned;
    const { firstPc, endPc, entry, size } = emitPattern(planned, index, list);
    totalSize += size;
    if (totalSize > MAX_TOTAL_SIZE) refuseList(`patterns of a total size of ${MAX_TOTAL_SIZE}`);
    // The shared automaton finds the ends of whole matches.
    const { reach, minReach, nodes } = literals ?? { reach: root.max, minReach: root.min, nodes: [root] };
    const reachSet = sets.offsetOf(charactersOf(nodes));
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

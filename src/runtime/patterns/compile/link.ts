// Compiles a list of patterns into one block of words: a Program of assembly/patterns/format.ts.
import type { Steps } from '../../../support/pacer.js';
import { CONFIRMS, FAIL, MAX_LITERAL_UNITS, MAX_SHORT_REACH, SPLIT } from '../interface.generated.js';
import { ANY, contains } from '../syntax/char-set.js';
import { charactersOf, edgeOf, type Node } from '../syntax/tree.js';
import type { PatternSpec } from '../types.js';
import {
  addLiterals,
  Block,
  gateWords,
  patternWords,
  SetTable,
  type TriggerFields,
  wordsOfText,
} from './block.js';
import { emitPattern, InstructionList } from './emit.js';
import { type Gate, mergeGates } from './gates.js';
import { ALIASES } from './literals.js';
import { type Planned, planPatterns, type Rule, requireTotalSize } from './plan.js';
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

const longestOf = (strings: string[]) => strings.reduce((most, string) => Math.max(most, string.length), 0);

/** Takes the patterns of the shared automaton, then the others, and gathers the parts of their Program. */
class Linker {
  readonly measures = { patternSize: 0, sharedSize: 0, lookBehind: 0, lookAhead: 0, shortReach: 0 };
  readonly rules: Rule[] = [];
  totalSize = 0;
  readonly #sets = new SetTable();
  readonly #list = new InstructionList(this.#sets.offsetOf);
  readonly #patterns: number[] = [];
  readonly #gates: Trigger<Gate>[] = [];
  #sharedEntry = this.#list.write(FAIL, 0, 0);
  readonly #owners = new Map<string, number[]>();
  readonly #literalNodes = new Set<Node>();
  #hasConfirmations = false;
  readonly #longReaches: number[] = [];
  readonly #prefixed: number[] = [];
  readonly #openings: string[] = [];

  /** The shared automaton finds the ends of whole matches, so those are the pattern's triggers. */
  addShared(planned: Planned): void {
    const { root, gates } = planned;
    const reachSet = this.#setOf([root]);
    const entry = this.#add(planned, { reach: root.max, minReach: root.min, reachSet });
    this.#gates.push(gates as Trigger<Gate>);
    this.#sharedEntry = this.#list.write(SPLIT, entry, this.#sharedEntry);
    this.measures.sharedSize = this.#list.heads.length;
  }

  addWithLiterals(planned: Planned): void {
    const { root, confirmations } = planned;
    const literals = planned.literals as Trigger<string>;
    const { items, reach, minReach, nodes, before } = literals;
    const index = this.rules.length;
    this.#add(planned, {
      reach,
      minReach,
      triggerUnits: longestOf(items),
      // A literal that comes first says well enough where its match starts.
      triggerSet: before.length === 0 ? this.#sets.offsetOf(ANY) : this.#setOf(before.concat(nodes)),
      reachSet: before.length === 0 ? this.#sets.offsetOf(ANY) : this.#setOf(before),
      confirmedWithin: confirmations ? root.max : 0,
    });
    this.#own(literals, index);
    if (confirmations) this.#own(confirmations, index | CONFIRMS);
    this.#hasConfirmations ||= confirmations !== undefined;
    if (reach > MAX_SHORT_REACH) {
      this.#longReaches.push(index);
      return;
    }
    this.measures.shortReach = Math.max(this.measures.shortReach, reach);
    if (before.length > 0) this.#prefixed.push(index);
    else
      for (const item of items)
        this.#openings.push(item.padEnd(MAX_LITERAL_UNITS, '\0') + String.fromCharCode(index));
  }

  *finish(): Steps<Int32Array> {
    const short = this.#gates.filter(({ reach }) => reach <= MAX_SHORT_REACH);
    const long = this.#gates.filter(({ reach }) => reach > MAX_SHORT_REACH);
    const reachSetOf = (some: Trigger<Gate>[]) =>
      this.#setOf(some.flatMap(({ before, nodes }) => before.concat(nodes)));
    const allShared = patternWords({
      firstPc: 0,
      endPc: this.measures.sharedSize,
      entry: this.#sharedEntry,
      reach: short.reduce((most, { reach }) => Math.max(most, reach), 0),
      minReach: 0,
      reachSet: reachSetOf(short),
    });
    const longReachSet = reachSetOf(long);
    const gates = mergeGates(this.#gates.flatMap(({ items }) => items));
    const letters = charactersOf([...this.#literalNodes]);
    const aliases = [...ALIASES].filter(([alias]) => contains(letters, alias));
    const instructions = this.#list.toWords();
    yield instructions.length >> 3;
    const openings = wordsOfText(this.#openings.sort().join(''));
    yield this.#openings.length * INSTRUCTION_WORK;
    const block = new Block();
    const [imageOffset, ownersOffset] = yield* addLiterals(block, this.#owners);
    // In the order of the fields of Program.
    return block.finish([
      block.add(this.#sets.words),
      block.add(instructions),
      this.#list.heads.length,
      block.add(this.#patterns.concat(allShared)),
      this.#gates.length,
      this.rules.length,
      longReachSet,
      block.add(gates.flatMap(gateWords)),
      gates.length,
      imageOffset,
      ownersOffset,
      Number(this.#hasConfirmations),
      block.add([...this.#longReaches, -1]),
      block.add([...this.#prefixed, -1]),
      block.add(openings),
      this.#openings.length,
      block.add(aliases.flat()),
      aliases.length,
    ]);
  }

  #setOf(nodes: readonly Node[]): number {
    return this.#sets.offsetOf(charactersOf(nodes));
  }

  /** Returns where the pattern begins. */
  #add(planned: Planned, trigger: TriggerFields): number {
    const { measures } = this;
    const { firstPc, endPc, entry, size } = emitPattern(planned, this.rules.length, this.#list);
    const firstSet = this.#setOf(edgeOf(planned.root, false));
    this.#patterns.push(...patternWords({ firstPc, endPc, entry, firstSet, ...trigger }));
    this.rules.push(planned.rule);
    this.totalSize += size;
    measures.patternSize = Math.max(measures.patternSize, endPc - firstPc);
    measures.lookBehind = Math.max(measures.lookBehind, planned.lookBehind);
    measures.lookAhead = Math.max(measures.lookAhead, planned.lookAhead);
    return entry;
  }

  #own({ items, nodes }: Trigger<string>, owner: number): void {
    for (const node of nodes) this.#literalNodes.add(node);
    for (const item of items) {
      const owners = this.#owners.get(item);
      if (owners === undefined) this.#owners.set(item, [owner]);
      else if (owners.at(-1) !== owner) owners.push(owner);
    }
  }
}

export function* linkPatterns(specs: readonly PatternSpec[]): Steps<LinkedPatterns> {
  const { shared, withLiterals } = yield* planPatterns(specs);
  const linker = new Linker();
  for (const [index, planned] of shared.concat(withLiterals).entries()) {
    const sizeBefore = linker.totalSize;
    if (index < shared.length) linker.addShared(planned);
    else linker.addWithLiterals(planned);
    requireTotalSize(linker.totalSize);
    yield (linker.totalSize - sizeBefore) * INSTRUCTION_WORK;
  }
  return { ...linker.measures, rules: linker.rules, words: yield* linker.finish() };
}

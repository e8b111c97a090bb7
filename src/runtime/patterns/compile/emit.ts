// Turns a tree into the instructions of assembly/patterns/format.ts. Each node is written after what follows it.
import {
  BOUNDARY,
  CHARACTER,
  CLOSE,
  FAIL,
  FORGET,
  INSTRUCTION_WORDS,
  LOOK_AHEAD,
  LOOK_BEHIND,
  MATCH,
  MAY_END,
  NEXT_IS,
  NEXT_SHIFT,
  NO_BOUNDARY,
  NOT_AHEAD,
  NOT_BEHIND,
  OPEN,
  OPERATION_MASK,
  PREVIOUS_IS,
  SPLIT,
} from '../interface.generated.js';
import { MAX_LOOK_WORK, MAX_PATTERN_SIZE } from '../limits.js';
import { PatternError } from '../pattern-error.js';
import type { CharSet } from '../syntax/char-set.js';
import type { ParsedPattern } from '../syntax/spec.js';
import type { Node, NodeOf } from '../syntax/tree.js';

const TESTS = { next: NEXT_IS, previous: PREVIOUS_IS, boundary: BOUNDARY, 'no-boundary': NO_BOUNDARY };

export class InstructionList {
  readonly heads: number[] = [];
  readonly arguments: number[] = [];
  readonly offsetOf: (set: CharSet) => number;

  constructor(offsetOf: (set: CharSet) => number) {
    this.offsetOf = offsetOf;
  }

  /** Adds an instruction, or with `pc` replaces one, and returns where it is. */
  write(operation: number, next: number, argument: number, pc = this.heads.length): number {
    const { heads } = this;
    let mayEnd = operation === MATCH ? MAY_END : 0;
    if (operation !== MATCH && operation !== CHARACTER && operation !== FAIL) {
      mayEnd = (heads[next] | (operation === SPLIT ? heads[argument] : 0)) & MAY_END;
    }
    heads[pc] = (next << NEXT_SHIFT) | mayEnd | operation;
    this.arguments[pc] = argument;
    return pc;
  }

  toWords(): Int32Array {
    const words = new Int32Array(this.heads.length * INSTRUCTION_WORDS);
    for (let pc = 0; pc < this.heads.length; pc++) {
      words[pc * INSTRUCTION_WORDS] = this.heads[pc];
      words[pc * INSTRUCTION_WORDS + 1] = this.arguments[pc];
    }
    return words;
  }
}

export interface EmittedPattern {
  firstPc: number;
  endPc: number;
  entry: number;
  size: number;
}

export function emitPattern(
  { root, classSize }: ParsedPattern,
  index: number,
  list: InstructionList,
): EmittedPattern {
  const firstPc = list.heads.length;
  const emitter = new Emitter(list, firstPc + MAX_PATTERN_SIZE - classSize);
  const entry = emitter.emit(root, emitter.add(MATCH, 0, index), false);
  const endPc = list.heads.length;
  return { firstPc, endPc, entry, size: endPc - firstPc + classSize };
}

class Emitter {
  readonly #list: InstructionList;
  readonly #limit: number;
  /** The outermost repeat that is being written, which is blamed for the size. */
  #position: number | undefined;
  #lookWork = 0;

  constructor(list: InstructionList, limit: number) {
    this.#list = list;
    this.#limit = limit;
  }

  add(operation: number, next: number, argument: number): number {
    if (this.#list.heads.length >= this.#limit) {
      this.#refuse(
        `the pattern is too large: with its repeats written out, its size is over ${MAX_PATTERN_SIZE}`,
      );
    }
    return this.#list.write(operation, next, argument);
  }

  /** Returns where the node begins. With `isBackward` it reads from its end, as a look-behind does. */
  emit(node: Node, next: number, isBackward: boolean): number {
    switch (node.kind) {
      case 'character':
        return this.add(CHARACTER, next, this.#list.offsetOf(node.set));
      case 'test':
        return this.add(TESTS[node.test], next, this.#list.offsetOf(node.set));
      case 'look':
        return this.#emitLook(node, next);
      case 'group':
        return this.add(OPEN, this.emit(node.body, this.add(CLOSE, next, 0), isBackward), 0);
      case 'sequence': {
        const { items } = node;
        let entry = next;
        for (let i = 0; i < items.length; i++)
          entry = this.emit(items[isBackward ? i : items.length - 1 - i], entry, isBackward);
        return entry;
      }
      case 'choice':
        return node.items
          .map((item) => this.emit(item, next, isBackward))
          .reduceRight((lower, higher) => this.add(SPLIT, higher, lower));
      case 'repeat': {
        const outer = this.#position;
        this.#position ??= node.position;
        const entry = this.#emitRepeat(node, next, isBackward);
        this.#position = outer;
        return entry;
      }
    }
  }

  #refuse(reason: string): never {
    throw new PatternError(this.#position ?? 0, reason);
  }

  #emitLook({ isBehind, isNegated, body }: NodeOf<'look'>, next: number): number {
    const outerWork = this.#lookWork;
    const firstPc = this.#list.heads.length;
    this.#lookWork = 0;
    const entry = this.emit(body, this.add(MATCH, 0, 0), isBehind);
    // Each instruction of the body, and each look-around in it, can be reached after any of so many lengths.
    const lengths = Math.min(body.max - body.min, this.#list.heads.length - firstPc) + 1;
    this.#lookWork = outerWork + (this.#list.heads.length - firstPc + this.#lookWork) * lengths;
    if (this.#lookWork > MAX_LOOK_WORK)
      this.#refuse('the look-arounds vary too much in length; lower their counts');
    const operations = isBehind ? [LOOK_BEHIND, NOT_BEHIND] : [LOOK_AHEAD, NOT_AHEAD];
    return this.add(operations[Number(isNegated)], next, entry);
  }

  #emitRepeat({ body, least, most, isLazy }: NodeOf<'repeat'>, next: number, isBackward: boolean): number {
    const turn = (after: number): number => {
      const entry = this.emit(body, after, isBackward);
      return body.hasGroup ? this.add(FORGET, entry, 0) : entry;
    };
    const optionalTurn = (after: number): number =>
      body.min > 0 ? turn(after) : this.#mustRead(turn(after), after);
    let required = least;
    let entry = next;
    if (most === Infinity) {
      // The body leads back to the loop, so the loop is written twice.
      const loop = this.add(SPLIT, next, next);
      const again = optionalTurn(loop);
      entry = this.#list.write(SPLIT, isLazy ? next : again, isLazy ? again : next, loop);
      if (required > 0 && body.min > 0) {
        entry = again;
        required--;
      }
    } else {
      for (let count = least; count < most; count++) {
        const again = optionalTurn(entry);
        entry = this.add(SPLIT, isLazy ? next : again, isLazy ? again : next);
      }
    }
    for (; required > 0; required--) entry = turn(entry);
    return entry;
  }

  /**
   * In JavaScript, a turn that is not required fails if it reads nothing. So this copies the instructions that can be
   * reached from `entry` without reading, and the copies fail where the originals go on to `exit`.
   */
  #mustRead(entry: number, exit: number): number {
    const list = this.#list;
    const copies = new Map([[exit, this.add(FAIL, 0, 0)]]);
    for (const pending = [entry]; pending.length > 0; ) {
      const pc = pending[pending.length - 1];
      const operation = list.heads[pc] & OPERATION_MASK;
      const next = list.heads[pc] >>> NEXT_SHIFT;
      const argument = list.arguments[pc];
      if (copies.has(pc)) pending.pop();
      else if (operation === CHARACTER || operation === FAIL) copies.set(pc, pc);
      else if (!copies.has(next)) pending.push(next);
      else if (operation === SPLIT && !copies.has(argument)) pending.push(argument);
      else {
        const copiedArgument = operation === SPLIT ? (copies.get(argument) as number) : argument;
        copies.set(pc, this.add(operation, copies.get(next) as number, copiedArgument));
      }
    }
    return copies.get(entry) as number;
  }
}

// The parts of a Program (assembly/patterns/format.ts) as words, and the block that holds them.
import type { Steps } from '../../../support/pacer.js';
import { ImageBuilder } from '../../engine/builder.js';
import { PRESETS } from '../../engine/presets.js';
import { NO_CHARACTER, PATTERN_WORDS, PROGRAM_WORDS, UNBOUNDED } from '../interface.generated.js';
import { type CharSet, contains } from '../syntax/char-set.js';
import type { Gate } from './gates.js';

/** Each distinct set once, laid out as `CharSet`. */
export class SetTable {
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
export function gateWords({ set, length }: Gate): number[] {
  const nibbles = new Uint8Array(16);
  for (let unit = 0; unit < 128; unit++) if (contains(set, unit)) nibbles[unit & 15] |= 1 << (unit >> 4);
  return [...new Int32Array(nibbles.buffer), length, (set.at(-1) ?? 0) > 128 ? -1 : 0, 0];
}

/** These and the next are described with `Pattern`. */
export interface TriggerFields {
  reach: number;
  minReach: number;
  triggerUnits?: number;
  triggerSet?: number;
  reachSet: number;
  confirmedWithin?: number;
}

interface PatternFields extends TriggerFields {
  firstPc: number;
  endPc: number;
  entry: number;
  firstSet?: number;
}

export function patternWords(pattern: PatternFields): number[] {
  const words = [
    pattern.firstPc,
    pattern.endPc,
    pattern.entry,
    Math.min(pattern.reach, UNBOUNDED),
    pattern.minReach,
    pattern.triggerUnits ?? 0,
    pattern.triggerSet ?? pattern.reachSet,
    pattern.reachSet,
    pattern.firstSet ?? pattern.reachSet,
    Math.min(pattern.confirmedWithin ?? 0, UNBOUNDED),
  ];
  while (words.length < PATTERN_WORDS) words.push(0);
  return words;
}

export function wordsOfText(text: string): Int32Array {
  const units = new Uint16Array(text.length);
  for (let i = 0; i < text.length; i++) units[i] = text.charCodeAt(i);
  return new Int32Array(units.buffer);
}

/** The block as it grows. Each part begins at a multiple of 64 bytes. */
export class Block {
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
export function* addLiterals(
  block: Block,
  owners: Map<string, number[]>,
): Steps<[image: number, owners: number]> {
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

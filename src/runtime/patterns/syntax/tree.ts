// A parsed pattern. Nodes never change, so they can be shared.
import { type CharSet, complementOf, remembered, TEXT_EDGE, unionOf } from './char-set.js';

interface Measured {
  /** Bounds on the UTF-16 units that a match of the node takes. */
  readonly min: number;
  readonly max: number;
  /** The group named `match` is inside. */
  readonly hasGroup: boolean;
}

export type Test = 'next' | 'previous' | 'boundary' | 'no-boundary';

type Shape =
  | { kind: 'character'; set: CharSet; isWideLetter: boolean }
  /** An assertion about the characters on either side. `position` is that of a `\b` that knows only ASCII. */
  | { kind: 'test'; test: Test; set: CharSet; position?: number }
  | { kind: 'look'; isBehind: boolean; isNegated: boolean; body: Node }
  | { kind: 'sequence'; items: readonly Node[] }
  | { kind: 'choice'; items: readonly Node[] }
  | { kind: 'repeat'; body: Node; least: number; most: number; isLazy: boolean; position: number }
  | { kind: 'group'; body: Node };

export type Node = Measured & Readonly<Shape>;
export type NodeOf<Kind extends Node['kind']> = Extract<Node, { kind: Kind }>;

export const EMPTY: Node = { kind: 'sequence', min: 0, max: 0, hasGroup: false, items: [] };

/** `isWideLetter` is for a letter beyond ASCII, or a class of such. */
export function character(set: CharSet, isWideLetter = false): Node {
  const max = set.length > 0 && set[set.length - 1] > 0x10000 ? 2 : 1;
  return { kind: 'character', min: 1, max, hasGroup: false, set, isWideLetter };
}

export function test(kind: Test, set: CharSet, position?: number): Node {
  return { kind: 'test', min: 0, max: 0, hasGroup: false, test: kind, set, position };
}

const allBut = remembered((set: CharSet) => unionOf([complementOf(set), TEXT_EDGE]));

export function look(isBehind: boolean, isNegated: boolean, body: Node): Node {
  if (body.kind === 'character')
    return test(isBehind ? 'previous' : 'next', isNegated ? allBut(body.set) : body.set);
  return { kind: 'look', min: 0, max: 0, hasGroup: false, isBehind, isNegated, body };
}

export function sequence(nodes: readonly Node[]): Node {
  const items: Node[] = [];
  let min = 0;
  let max = 0;
  let hasGroup = false;
  for (const node of nodes) {
    if (node.kind === 'sequence') for (const item of node.items) items.push(item);
    else items.push(node);
    min += node.min;
    max += node.max;
    hasGroup ||= node.hasGroup;
  }
  if (items.length <= 1) return items[0] ?? EMPTY;
  return { kind: 'sequence', min, max, hasGroup, items };
}

export function choice(items: readonly Node[]): Node {
  if (items.length === 1) return items[0];
  let min = Infinity;
  let max = 0;
  for (const item of items) {
    min = Math.min(min, item.min);
    max = Math.max(max, item.max);
  }
  return { kind: 'choice', min, max, hasGroup: items.some((item) => item.hasGroup), items };
}

export function repeat(body: Node, least: number, most: number, isLazy = false, position = 0): Node {
  if (most === 0 || body === EMPTY) return EMPTY;
  // A turn that is not required fails if it reads nothing.
  if (body.max === 0) return least === 0 ? EMPTY : body;
  if (least === 1 && most === 1) return body;
  const { min, max, hasGroup } = body;
  return { kind: 'repeat', min: min * least, max: max * most, hasGroup, body, least, most, isLazy, position };
}

export function group(body: Node): Node {
  return { kind: 'group', min: body.min, max: body.max, hasGroup: true, body };
}

/** The nodes inside that can read text. */
export function partsOf(node: Node): readonly Node[] {
  if (node.kind === 'sequence' || node.kind === 'choice') return node.items;
  return node.kind === 'repeat' || node.kind === 'group' ? [node.body] : [];
}

/** The characters and tests that a match of the node can begin with or, with `fromEnd`, end with. */
export function edgeOf(node: Node, fromEnd: boolean, leaves: Node[] = []): Node[] {
  if (node.kind === 'character' || node.kind === 'test') leaves.push(node);
  const parts = partsOf(node);
  for (let i = 0; i < parts.length; i++) {
    const part = parts[fromEnd ? parts.length - 1 - i : i];
    edgeOf(part, fromEnd, leaves);
    if (node.kind === 'sequence' && part.min > 0) break;
  }
  return leaves;
}

/** Every character that the nodes can read. */
export function charactersOf(nodes: readonly Node[]): CharSet {
  const sets = new Set<CharSet>();
  const collect = (node: Node): void => {
    if (node.kind === 'character') sets.add(node.set);
    else partsOf(node).forEach(collect);
  };
  nodes.forEach(collect);
  return sets.size === 1 ? [...sets][0] : unionOf(sets);
}

export const classOf = remembered((node: Node) => charactersOf([node]));

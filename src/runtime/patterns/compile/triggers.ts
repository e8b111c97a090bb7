// A trigger is something that every match of a pattern contains, and that is quick to find. This file has what
// both kinds share: literals.ts and gates.ts each say which stretches of a sequence could be one.
import { MAX_SHORT_REACH } from '../interface.generated.js';
import { contains } from '../syntax/char-set.js';
import { classOf, type Node } from '../syntax/tree.js';

export interface Trigger<Item> {
  /** Every match contains at least one of these. */
  items: Item[];
  /** About how often that happens at a position of ordinary text. */
  cost: number;
  /** The most and the fewest units from a match's start to the item's end. */
  reach: number;
  minReach: number;
  /** The nodes that read the item, and those that read before it. */
  nodes: Node[];
  before: Node[];
  /** What must be read after the item has begun, if that is known. */
  after?: Node[];
}

/** The best trigger that begins with `nodes[first]`, as if nothing came before. */
export type TriggerFinder<Item> = (nodes: readonly Node[], first: number) => Trigger<Item> | undefined;

/** A pattern with a long reach is started at the end of every window. */
const LONG_REACH_COST = 2e-4;
/** And if it can read any text before its trigger, it reads the whole window. */
const ENDLESS_REACH_COST = 0.01;

// biome-ignore format: a table
const LETTER_SHARES = [
  6.2, 1.2, 2.2, 3.2, 9.4, 1.6, 1.6, 4, 5.4, 0.2, 0.7, 3.2, 2, 5.2, 6, 1.6, 0.1, 4.6, 5, 6.8, 2.3, 0.8, 1.6, 0.3, 1.6, 0.1,
];

/** A guess at a character's share of ordinary text. It decides only how fast a pattern is found. */
export function shareOf(codePoint: number): number {
  if (codePoint >= 0x80) return codePoint < 0x2e80 ? 0.04 : 0.003;
  if (codePoint >= 0x61 && codePoint <= 0x7a) return LETTER_SHARES[codePoint - 0x61] / 100;
  if (codePoint >= 0x41 && codePoint <= 0x5a) return 0.0015;
  if (codePoint === 0x20) return 0.16;
  const character = String.fromCharCode(codePoint);
  if ('\n.,'.includes(character)) return 0.015;
  return `"'-/:_()=!?`.includes(character) ? 0.004 : 0.0008;
}

export const ASCII_SHARES = Array.from({ length: 128 }, (_, unit) => shareOf(unit));

const isEndless = (node: Node): boolean =>
  node.max === Infinity && [0x0a, 0x20, 0x65].every((unit) => contains(classOf(node), unit));

function weightOf({ cost, reach }: Trigger<unknown>, isFirst: boolean): number {
  return (isFirst ? cost : cost * 2) + (reach > MAX_SHORT_REACH ? LONG_REACH_COST : 0);
}

function ofChoice<Item>(branches: readonly Node[], find: TriggerFinder<Item>): Trigger<Item> | undefined {
  const all: Trigger<Item> = { items: [], cost: 0, reach: 0, minReach: Infinity, nodes: [], before: [] };
  for (const branch of branches) {
    const trigger = bestTrigger(branch, find);
    if (trigger === undefined) return undefined;
    for (const item of trigger.items) all.items.push(item);
    for (const node of trigger.nodes) all.nodes.push(node);
    all.cost += trigger.cost;
    all.reach = Math.max(all.reach, trigger.reach);
    all.minReach = Math.min(all.minReach, trigger.minReach);
    for (const node of trigger.before) all.before.push(node);
  }
  return all;
}

function inside<Item>(node: Node, find: TriggerFinder<Item>): Trigger<Item> | undefined {
  if (node.min === 0) return undefined;
  if (node.kind === 'choice') return ofChoice(node.items, find);
  return node.kind === 'repeat' && node.body.kind !== 'character' ? bestTrigger(node.body, find) : undefined;
}

function flatten(node: Node, nodes: Node[]): Node[] {
  if (node.kind === 'group') flatten(node.body, nodes);
  else if (node.kind === 'sequence') for (const item of node.items) flatten(item, nodes);
  else if (node.max > 0) nodes.push(node);
  return nodes;
}

export function bestTrigger<Item>(root: Node, find: TriggerFinder<Item>): Trigger<Item> | undefined {
  const nodes = flatten(root, []);
  let best: Trigger<Item> | undefined;
  let bestFirst = 0;
  let bestWeight = Infinity;
  let min = 0;
  let max = 0;
  let followsEndless = false;
  const consider = (trigger: Trigger<Item> | undefined, first: number): void => {
    if (trigger === undefined) return;
    if (followsEndless) trigger.cost += ENDLESS_REACH_COST;
    trigger.reach += max;
    trigger.minReach += min;
    const weight = weightOf(trigger, first === 0 && trigger.before.length === 0);
    if (weight >= bestWeight) return;
    bestWeight = weight;
    best = trigger;
    bestFirst = first;
  };
  for (let first = 0; first < nodes.length; first++) {
    consider(find(nodes, first), first);
    consider(inside(nodes[first], find), first);
    min += nodes[first].min;
    max += nodes[first].max;
    followsEndless ||= isEndless(nodes[first]);
  }
  if (best === undefined) return undefined;
  best.before = nodes.slice(0, bestFirst).concat(best.before);
  best.after = nodes.slice(bestFirst + 1);
  return best;
}

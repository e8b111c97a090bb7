// For patterns without a good literal: finds a run of one class, such as four digits, that every match contains.
import { NO_CHARACTER } from '../interface.generated.js';
import { type CharSet, contains, remembered, unionOf, without } from '../syntax/char-set.js';
import { classOf, type Node } from '../syntax/tree.js';
import { ASCII_SHARES, type Trigger } from './triggers.js';

export interface Gate {
  set: CharSet;
  /** 1, 2, 4, 8 or 16. */
  length: number;
}

const MAX_LENGTH = 16;
/** A gate lets through all that is beyond ASCII, or none of it. */
const WIDE_SHARE = 0.05;
/** So that, of two rare gates, the earlier is taken. */
const LEAST_COST = 1e-6;

/** Without spaces, a run ends with its word. */
const MAX_WORD_SHARE = 0.75;

/** The node's characters as a gate tells them apart, with 128 for all beyond ASCII. */
const narrowClassOf = remembered((node: Node): CharSet => {
  const set = classOf(node);
  return unionOf([without(set, [128, NO_CHARACTER]), (set.at(-1) ?? 0) > 128 ? [128, 129] : []]);
});

function shareOfSet(set: CharSet): number {
  let share = 0;
  for (let i = 0; i < set.length; i += 2) {
    for (let unit = set[i]; unit < set[i + 1]; unit++) share += unit < 128 ? ASCII_SHARES[unit] : WIDE_SHARE;
  }
  return Math.min(share, contains(set, 0x20) ? 1 : MAX_WORD_SHARE);
}

export function findGate(nodes: readonly Node[], first: number): Trigger<Gate> | undefined {
  if (nodes[first].min === 0) return undefined;
  let best: Trigger<Gate> | undefined;
  let set: CharSet = [];
  let characters = 0;
  for (let end = first; end < Math.min(nodes.length, first + MAX_LENGTH) && characters < MAX_LENGTH; end++) {
    set = unionOf([set, narrowClassOf(nodes[end])]);
    characters += nodes[end].min;
    // Spaces come in long runs, and join words into them.
    const length = contains(set, 0x20) ? 1 : 1 << (31 - Math.clz32(Math.min(characters, MAX_LENGTH)));
    // Words are short, so a long run of letters is rarer than chance would have it.
    const cost = shareOfSet(set) ** (length < 8 ? length : length * 2) + LEAST_COST;
    if (best !== undefined && cost >= best.cost) continue;
    const items = [{ set, length }];
    best = {
      items,
      cost,
      reach: length,
      minReach: length,
      nodes: nodes.slice(first, end + 1),
      before: [],
    };
  }
  return best;
}

/** At most one gate of each length, which together pass wherever one of `gates` does. */
export function mergeGates(gates: readonly Gate[]): Gate[] {
  const merged: Gate[] = [];
  for (let length = 1; length <= MAX_LENGTH; length *= 2) {
    const sets = new Set(gates.filter((gate) => gate.length === length).map((gate) => gate.set));
    const needed = [...sets].filter((set) => merged.every((shorter) => without(set, shorter.set).length > 0));
    if (needed.length > 0) merged.push({ set: unionOf(needed), length });
  }
  return merged;
}

// For patterns without a good literal: finds a run of one class, such as four digits, that every match contains.
import { NO_CHARACTER } from '../interface.generated.js';
import { type CharSet, contains, remembered, unionOf, without } from '../syntax/char-set.js';
import { classOf, type Node } from '../syntax/tree.js';
import { ASCII_SHARES, type Trigger } from './triggers.js';

export interface Gate {
  set: CharSet;
  length: number;
}

const MAX_LENGTH = 32;
/** The most nodes that one gate is made of. */
const MAX_NODES = 16;
/** A gate lets through all that is beyond ASCII, or none of it. */
const WIDE_SHARE = 0.05;
/** So that, of two rare gates, the earlier is taken. */
const LEAST_COST = 1e-6;

/** Runs of letters end with their word, but `-`, `.` and `_` join words into names, paths and hosts. */
const MAX_WORD_SHARE = 0.7;
const MAX_NAME_SHARE = 0.9;
const JOINERS = [0x2d, 0x2e, 0x5f];
const WORD_LENGTH = 8;

/** The node's characters as a gate tells them apart, with 128 for all beyond ASCII. */
const narrowClassOf = remembered((node: Node): CharSet => {
  const set = classOf(node);
  return unionOf([without(set, [128, NO_CHARACTER]), (set.at(-1) ?? 0) > 128 ? [128, 129] : []]);
});

function costOf({ set, length }: Gate): number {
  let share = 0;
  for (let i = 0; i < set.length; i += 2) {
    for (let unit = set[i]; unit < set[i + 1]; unit++) share += unit < 128 ? ASCII_SHARES[unit] : WIDE_SHARE;
  }
  if (length === 1) return Math.min(share, 1);
  const most = JOINERS.some((unit) => contains(set, unit)) ? MAX_NAME_SHARE : MAX_WORD_SHARE;
  // Characters of a kind come together, so a short run is commoner than chance would have it, and a long one rarer.
  return Math.min(share, most) ** (length < WORD_LENGTH ? 1 + (length - 1) / 3 : length * 1.5);
}

export function findGate(nodes: readonly Node[], first: number): Trigger<Gate> | undefined {
  if (nodes[first].min === 0) return undefined;
  let best: Trigger<Gate> | undefined;
  let set: CharSet = [];
  let characters = 0;
  for (let end = first; end < Math.min(nodes.length, first + MAX_NODES) && characters < MAX_LENGTH; end++) {
    set = unionOf([set, narrowClassOf(nodes[end])]);
    characters += nodes[end].min;
    // Spaces come in long runs, and join words into them.
    const length = contains(set, 0x20) ? 1 : Math.min(characters, MAX_LENGTH);
    const cost = costOf({ set, length }) + LEAST_COST;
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

/** A few gates, one for lengths up to each power of two, that together pass wherever one of `gates` does. */
export function mergeGates(gates: readonly Gate[]): Gate[] {
  const merged: Gate[] = [];
  for (let least = 1; least <= MAX_LENGTH; least *= 2) {
    const needed = gates.filter(
      ({ set, length }) =>
        length >= least &&
        length < least * 2 &&
        merged.every((shorter) => without(set, shorter.set).length > 0),
    );
    if (needed.length === 0) continue;
    const length = needed.reduce((shortest, gate) => Math.min(shortest, gate.length), MAX_LENGTH);
    merged.push({ set: unionOf(needed.map(({ set }) => set)), length });
  }
  return merged;
}

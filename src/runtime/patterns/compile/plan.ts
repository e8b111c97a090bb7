// Parses a list of patterns, and decides how each will be found: by a literal, or by the shared automaton.
import { AcorError } from '../../../support/errors.js';
import type { Steps } from '../../../support/pacer.js';
import { CHECKSUMS } from '../checksums.js';
import { MAX_PATTERNS, MAX_TOTAL_SIZE } from '../limits.js';
import { type ParsedPattern, readSpec } from '../syntax/spec.js';
import { type Node, partsOf, sequence } from '../syntax/tree.js';
import type { PatternSpec } from '../types.js';
import { findGate, type Gate } from './gates.js';
import { findLiteral } from './literals.js';
import { bestTrigger, type Trigger } from './triggers.js';

/** What the host does with a pattern's matches. */
export interface Rule {
  id: number;
  checksum: ((lettersAndDigits: string) => boolean) | undefined;
  minEntropy: number;
  /** What is reported may be only a part of the match. */
  isNarrowed: boolean;
}

/** It has the triggers that suit it: one, or both. */
export interface Planned extends ParsedPattern {
  rule: Rule;
  literals: Trigger<string> | undefined;
  gates: Trigger<Gate> | undefined;
  /** Literals that must come later, past a wide gap. Where they do not, the first need not be followed up. */
  confirmations: Trigger<string> | undefined;
}

/** A trigger is rare below the first cost, and common above the second. */
const RARE_COST = 2e-3;
const COMMON_COST = 0.02;
const WIDE_GAP = 32;
/** In the pacer's units, for each unit of source. */
const SOURCE_WORK = 100;

const shortestOf = (literals: Trigger<string> | undefined) =>
  literals?.items.reduce((least, item) => Math.min(least, item.length), Infinity) ?? 0;

function confirmationsOf({ after = [] }: Trigger<string>): Trigger<string> | undefined {
  const gap = after.findIndex(({ min, max }) => max - min >= WIDE_GAP);
  const literals = gap < 0 ? undefined : bestTrigger(sequence(after.slice(gap + 1)), findLiteral);
  return shortestOf(literals) > 3 ? literals : undefined;
}

function plan(spec: PatternSpec, id: number): Planned {
  const { root, classSize, lookBehind, lookAhead } = readSpec(spec);
  const checksum = spec.check === undefined ? undefined : CHECKSUMS[spec.check];
  const rule = {
    id,
    checksum,
    minEntropy: spec.minEntropy ?? 0,
    isNarrowed: root.hasGroup || checksum !== undefined,
  };
  let literals = bestTrigger(root, findLiteral);
  const cost = literals?.cost ?? 1;
  const shortest = shortestOf(literals);
  let gates = shortest > 3 && cost < RARE_COST ? undefined : bestTrigger(root, findGate);
  if (gates !== undefined) {
    const isSound = shortest > 2 && cost < RARE_COST;
    if (isSound ? gates.cost > RARE_COST : cost < COMMON_COST && gates.cost > COMMON_COST) gates = undefined;
    else if (!isSound) literals = undefined;
  }
  return {
    root,
    classSize,
    lookBehind,
    lookAhead,
    rule,
    literals,
    gates,
    confirmations: literals && confirmationsOf(literals),
  };
}

function refuseList(what: string): never {
  throw new AcorError('INPUT_LIMIT', `a list takes at most ${what}`);
}

export function requireTotalSize(size: number): void {
  if (size > MAX_TOTAL_SIZE) refuseList(`patterns of a total size of ${MAX_TOTAL_SIZE}`);
}

/** No more than the size that it compiles to. */
function leastSize(node: Node): number {
  if (node.kind === 'look') return leastSize(node.body);
  let size = node.kind === 'character' || node.kind === 'test' || node.kind === 'choice' ? 1 : 0;
  for (const part of partsOf(node)) size += leastSize(part);
  return size;
}

export function* planPatterns(
  specs: readonly PatternSpec[],
): Steps<{ shared: Planned[]; withLiterals: Planned[] }> {
  if (specs.length > MAX_PATTERNS) refuseList(`${MAX_PATTERNS} patterns`);
  const all: Planned[] = [];
  let size = 0;
  for (const spec of specs) {
    const planned = plan(spec, all.length + 1);
    all.push(planned);
    // Early, so that the trees of a list that is too large are never all in memory.
    size += leastSize(planned.root) + planned.classSize;
    requireTotalSize(size);
    yield spec.source.length * SOURCE_WORK;
  }
  // Short literals and gates each cost a pass over the text. Where that of the gates is needed anyway, and can take
  // all the short literals' patterns, it does.
  const prefersGates =
    all.some(({ literals }) => literals === undefined) &&
    all.every(({ literals, gates }) => gates !== undefined || shortestOf(literals) > 3);
  const isShared = ({ literals, gates }: Planned) =>
    literals === undefined || (prefersGates && gates !== undefined);
  return { shared: all.filter(isShared), withLiterals: all.filter((planned) => !isShared(planned)) };
}

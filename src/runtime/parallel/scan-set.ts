// The scans of a plan's keywords, as a thread can be given them.
import type { Automaton } from '../engine/automaton.js';
import type { Scan } from '../engine/cursor.js';
import { BYTE_LENGTH_FIELD } from '../engine/interface.generated.js';
import type { KeywordPart } from '../parts/keyword-part.js';
import { ENTRIES, type PlacedPart } from '../plan/placed-part.js';
import type { Plan } from '../plan/plan.js';
import type { AutomatonCopy, LexiconSource, ScanKeys } from './job.js';

export interface ScanSet {
  readonly id: number;
  readonly scans: readonly Scan[];
  readonly keys: ScanKeys[];
  /** By key. */
  readonly sources: ReadonlyMap<number, () => AutomatonCopy | LexiconSource>;
}

/** Versions share parts, and a thread keeps those that its next version has too. */
const keys = new WeakMap<object, number>();
let keyCount = 0;

function keyOf(shared: object): number {
  if (!keys.has(shared)) keys.set(shared, ++keyCount);
  return keys.get(shared) as number;
}

function copyAutomaton(automaton: Automaton): AutomatonCopy {
  automaton.place();
  const { scanner, address, patch, patchAddress } = automaton;
  return {
    image: scanner.bytes.slice(address, address + (scanner.words[(address >>> 2) + BYTE_LENGTH_FIELD] >>> 0)),
    patch: patch && scanner.words.slice(patchAddress >>> 2, (patchAddress + patch.byteLength) >>> 2),
    reserved: scanner.reserved,
  };
}

function lexiconSource({ part, layer }: PlacedPart): LexiconSource {
  return {
    entries: [...(part as KeywordPart).spellings()],
    folds: layer.folds?.folds.map(({ name }) => name) ?? [],
    caseSensitive: layer.version.caseSensitive,
    settings: (part as KeywordPart).settings,
  };
}

export function scanSetOf(plan: Plan): ScanSet {
  const sources = new Map<number, () => AutomatonCopy | LexiconSource>();
  const offer = (shared: object, source: () => AutomatonCopy | LexiconSource): number => {
    sources.set(keyOf(shared), source);
    return keyOf(shared);
  };
  const scans = plan.passes.filter((pass) => !pass.isOfPatterns).map(({ scan }) => scan);
  const describe = (scan: Scan): ScanKeys => {
    if ('scanner' in scan) return offer(scan, () => copyAutomaton(scan as Automaton));
    return plan.parts.flatMap((placed) => {
      const { layer, part, firstId, removedIds, role } = placed;
      const lexicons = layer.lexicons?.get(part);
      if (!lexicons) return [];
      return {
        key: offer(lexicons, () => lexiconSource(placed)),
        firstId,
        removedIds,
        isAside: role !== ENTRIES,
      };
    });
  };
  return { id: keyOf(plan), scans, keys: scans.map(describe), sources };
}

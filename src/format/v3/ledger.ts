// The ledger is one small value that each of our commits rewrites, and that Go never touches. It carries from one
// of our commits to the next what Go's commits in between would drop from a manifest. It is a JSON object
// with the fields of `Ledger` below, as `encodeLedger` names them. The last three come only with format 2.
import { isCount, isHash, parseObjectIfSound, toUtf8 } from '../stored-json.js';
import { dictionaryIdOf, isVersion } from '../version.js';
import { NO_ROOT } from './details-index.js';
import { LOG_LENGTH } from './keys.js';

/** From this sequence on, a generation whose manifest names no root of details has this one. */
export type RootSpan = readonly [sequence: number, root: string];

/** How far a dictionary may grow before a write must measure it against the engine's limits. */
export interface Headroom {
  /** In bytes of the engine's tables. */
  readonly bytes: number;
  /** A UTF-16 unit that no keyword and no exception holds, or -1. */
  readonly absentUnit: number;
}

export interface Ledger {
  /** Our newest commit, with its sequence and its number of keywords. */
  readonly version: string;
  readonly sequence: number;
  readonly count: number;
  /** The patterns and keywords that `count` leaves out, since Go does not see them. */
  readonly unlisted?: number;
  /** For each rule of its policy, a bucket with an entry that the rule fits, or -1 if there is none. */
  readonly witnesses?: readonly number[];
  /** At least the compiled size of all its patterns. */
  readonly patternSize?: number;
  readonly headroom: Headroom;
  /** In ascending order. Empty until the dictionary first has details. */
  readonly roots: readonly RootSpan[];
}

export function encodeLedger(ledger: Ledger): Uint8Array {
  const { version, sequence, count, headroom, roots, unlisted, witnesses, patternSize } = ledger;
  return toUtf8(
    JSON.stringify({
      Version: version,
      Sequence: sequence,
      Count: count,
      Headroom: headroom.bytes,
      AbsentUnit: headroom.absentUnit,
      Roots: roots,
      Unlisted: unlisted || undefined,
      Witnesses: witnesses,
      PatternSize: patternSize,
    }),
  );
}

/** `undefined` if it is absent or damaged, or was left by an earlier dictionary than that of `version`. */
export function decodeLedger(bytes: Uint8Array | undefined, version: string): Ledger | undefined {
  const { Version, Sequence, Count, Headroom, AbsentUnit, Roots, Unlisted, Witnesses, PatternSize } =
    parseObjectIfSound(bytes);
  if (!isVersion(Version) || dictionaryIdOf(Version) !== dictionaryIdOf(version)) return undefined;
  if (!isCount(Sequence) || !isCount(Count) || !isCount(Headroom)) return undefined;
  if (typeof AbsentUnit !== 'number' || !Array.isArray(Roots) || !Roots.every(isRootSpan)) return undefined;
  return {
    version: Version,
    sequence: Sequence,
    count: Count,
    headroom: { bytes: Headroom, absentUnit: AbsentUnit },
    roots: Roots,
    patternSize: isCount(PatternSize) ? PatternSize : undefined,
    unlisted: isCount(Unlisted) ? Unlisted : 0,
    witnesses: Array.isArray(Witnesses) && Witnesses.every(Number.isInteger) ? Witnesses : undefined,
  };
}

function isRootSpan(value: unknown): value is RootSpan {
  return Array.isArray(value) && isCount(value[0]) && (value[1] === NO_ROOT || isHash(value[1]));
}

export function spanAt(roots: readonly RootSpan[], sequence: number): RootSpan | undefined {
  return roots.filter(([from]) => from <= sequence).pop();
}

/** The root of a generation that names none. `undefined` where the ledger no longer reaches back to it. */
export function inheritedRoot({ roots }: Ledger, sequence: number): string | undefined {
  return roots.length === 0 ? NO_ROOT : spanAt(roots, sequence)?.[1];
}

/**
 * The spans after a commit that names `root`. A span that began with the commit before it is dropped: that one names
 * its own root, and nothing else lies in the span. So the list grows only where our commits alternate with Go's.
 */
export function withRootSpan(roots: readonly RootSpan[], sequence: number, root: string): RootSpan[] {
  const earlier = roots.filter(([from]) => from === 0 || from < sequence - 1);
  return earlier.at(-1)?.[1] === root ? earlier : [...earlier.slice(1 - LOG_LENGTH), [sequence, root]];
}

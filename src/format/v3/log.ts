// The log has one record for each recent commit. It is stored with the commit, and no prune deletes it. Go's
// commits have none: they are worked out from the stored versions, and our prune records them before it deletes those.
//
// A record is a JSON object with the fields that `encodeLogRecord` names. A sample is `[key, detailsBefore,
// detailsAfter]`, with `null` on the side where the record is absent, and a fourth item, `true`, if it was cut short.
// `Samples` and `NewSamples` hold up to 20 together, and `Policy` is one more.
import {
  type Details,
  encodeDetails,
  isPatternKey,
  NO_DETAILS,
  needsNewFormat,
  POLICY_KEY,
} from '../details.js';
import { patternKey, patternOfKey } from '../pattern.js';
import { isCount, parseObjectIfSound, toUtf8 } from '../stored-json.js';
import { dictionaryIdOf, isVersion } from '../version.js';
import { type KeywordChange, kindOf } from './content.js';

const MAX_SAMPLES = 20;
/** In UTF-16 units: of all samples together, and of one that is stored whole. */
const MAX_SAMPLES_LENGTH = 2048;
const MAX_SAMPLE_LENGTH = 1024;
/** Of the policies before and after, together. */
const MAX_POLICIES_LENGTH = 16_384;
const ABRIDGED_START = /^.{0,64}/su;
const ABRIDGED_POLICY: Sample = {
  keyword: POLICY_KEY,
  before: undefined,
  after: undefined,
  isAbridged: true,
};
const KINDS = ['removed', 'changed', 'added'] as const;

export interface Sample extends KeywordChange {
  /** The change was too large: the details are left out, and a long keyword is cut. */
  readonly isAbridged?: boolean;
}

export interface Summary {
  readonly added: number;
  readonly removed: number;
  /** Keywords that stayed, with other details. */
  readonly changed: number;
  readonly samples: readonly Sample[];
  /** It is in none of the counts. Abridged, it has neither side. */
  readonly policy?: Sample;
}

export interface LogRecord {
  readonly version: string;
  readonly sequence: number;
  readonly previousVersion?: string;
  /** In milliseconds of the store's clock. */
  readonly time?: number;
  readonly author?: string;
  readonly message?: string;
  readonly restoredVersion?: string;
  readonly undoneVersion?: string;
  /** Absent for a commit of another client that has not been compared with the one before it. */
  readonly summary?: Summary;
}

export function summarize(changes: readonly KeywordChange[]): Summary {
  const counts = { added: 0, removed: 0, changed: 0 };
  const samples = changes.filter(
    (change) => change.keyword !== POLICY_KEY && ++counts[kindOf(change)] <= MAX_SAMPLES,
  );
  return { ...counts, samples, policy: changes.find(({ keyword }) => keyword === POLICY_KEY) };
}

/** Every change of the commit, if its summary has them all. */
export function wholeChanges({
  added,
  removed,
  changed,
  samples,
  policy,
}: Summary): KeywordChange[] | undefined {
  const changes = policy ? [...samples, policy] : [...samples];
  const isWhole =
    samples.length === added + removed + changed && !changes.some(({ isAbridged }) => isAbridged);
  return isWhole ? changes : undefined;
}

/** Samples each kind in turn, so that one removal among many additions is still recorded. */
export function mergeSummaries(summaries: Iterable<Summary>): Summary {
  const counts = { added: 0, removed: 0, changed: 0 };
  const candidates: Record<(typeof KINDS)[number], Sample[]> = { added: [], removed: [], changed: [] };
  let policy: Sample | undefined;
  for (const summary of summaries) {
    policy ??= summary.policy;
    for (const kind of KINDS) counts[kind] += summary[kind];
    for (const sample of summary.samples) {
      const ofKind = candidates[kindOf(sample)];
      if (ofKind.length < MAX_SAMPLES) ofKind.push(sample);
    }
  }
  const inTurn = Array.from({ length: MAX_SAMPLES }, (_, i) =>
    KINDS.flatMap((kind) => candidates[kind][i] ?? []),
  );
  const samples: Sample[] = [];
  let room = MAX_SAMPLES_LENGTH;
  for (const candidate of inTurn.flat().slice(0, MAX_SAMPLES)) {
    const sample = lengthOf(candidate) > Math.min(room, MAX_SAMPLE_LENGTH) ? abridge(candidate) : candidate;
    room -= lengthOf(sample);
    if (room >= 0) samples.push(sample);
  }
  return { ...counts, samples, policy };
}

function lengthOf({ keyword, before, after }: Sample): number {
  return keyword.length + (before?.length ?? 0) + (after?.length ?? 0);
}

function abridge({ keyword, before, after }: Sample): Sample {
  const startOf = (text: string): string => (ABRIDGED_START.exec(text) as RegExpExecArray)[0];
  const pattern = isPatternKey(keyword) ? patternOfKey(keyword) : undefined;
  const bare = encodeDetails([{ keyword, pattern: pattern?.pattern }]);
  return {
    keyword: pattern ? patternKey({ ...pattern, pattern: startOf(pattern.pattern) }) : startOf(keyword),
    before: before && bare,
    after: after && bare,
    isAbridged: true,
  };
}

/** The store stamps a new commit's record by putting `"Time"` after the opening brace. */
export function encodeLogRecord({ summary, ...record }: LogRecord): Uint8Array {
  const { samples, policy } = summary ?? {};
  const newSamples = samples?.filter(isOfNewFormat);
  return toUtf8(
    JSON.stringify({
      Time: record.time,
      Version: record.version,
      Sequence: record.sequence,
      PreviousVersion: record.previousVersion,
      Author: record.author,
      Message: record.message,
      RestoredVersion: record.restoredVersion,
      UndoneVersion: record.undoneVersion,
      Added: summary?.added,
      Removed: summary?.removed,
      Changed: summary?.changed,
      Samples: samples?.filter((sample) => !isOfNewFormat(sample)).map(encodeSample),
      NewSamples: newSamples?.length ? newSamples.map(encodeSample) : undefined,
      Policy: policy && encodeSample(lengthOf(policy) > MAX_POLICIES_LENGTH ? ABRIDGED_POLICY : policy),
    }),
  );
}

/** These are stored apart, or 0.1.0 would fail on the history long after the dictionary had left format 2. */
function isOfNewFormat({ keyword, before = NO_DETAILS, after = NO_DETAILS }: Sample): boolean {
  return needsNewFormat(keyword, before) || needsNewFormat(keyword, after);
}

function encodeSample({ keyword, before, after, isAbridged }: Sample): unknown[] {
  return isAbridged ? [keyword, before, after, true] : [keyword, before, after];
}

/** `undefined` unless these bytes are a sound record of that sequence, in the dictionary of `version`. */
export function decodeLogRecord(
  bytes: Uint8Array | undefined,
  sequence: number,
  version: string,
): LogRecord | undefined {
  const fields = parseObjectIfSound(bytes);
  const { Version, Time, Added, Removed, Changed, Samples, NewSamples } = fields;
  if (fields.Sequence !== sequence || !isVersion(Version)) return undefined;
  if (dictionaryIdOf(Version) !== dictionaryIdOf(version)) return undefined;
  const isSummary = isCount(Added) && isCount(Removed) && isCount(Changed) && Array.isArray(Samples);
  return {
    version: Version,
    sequence,
    previousVersion: toText(fields.PreviousVersion),
    time: isCount(Time) ? Time : undefined,
    author: toText(fields.Author),
    message: toText(fields.Message),
    restoredVersion: toText(fields.RestoredVersion),
    undoneVersion: toText(fields.UndoneVersion),
    summary: isSummary
      ? {
          added: Added,
          removed: Removed,
          changed: Changed,
          samples: Samples.concat(NewSamples).flatMap(decodeSample),
          policy: decodeSample(fields.Policy)[0],
        }
      : undefined,
  };
}

function decodeSample(value: unknown): Sample[] {
  if (!Array.isArray(value) || typeof value[0] !== 'string') return [];
  const [before, after]: (Details | undefined)[] = [toText(value[1]), toText(value[2])];
  return [{ keyword: value[0], before, after, isAbridged: value[3] === true }];
}

function toText(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

// The files of one publication: the snapshot, its parts where a host limits a file's size, and the change file.
import { encodeChangeFile, type KeywordChanges, MAX_CHANGE_FILE_BYTES } from '../../format/change-file.js';
import type { Details } from '../../format/details.js';
import {
  changeName,
  MAX_PARTS,
  type Publication,
  partNames,
  snapshotName,
} from '../../format/folder-pointer.js';
import { isVersion } from '../../format/version.js';
import { detailsIn, recordsOf } from '../../runtime/matcher/changes.js';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import { writeSnapshot } from '../../runtime/matcher/snapshot-writer.js';
import { AcorError } from '../../support/errors.js';
import { type PaceOptions, Pacer } from '../../support/pacer.js';
import { sha256Hex } from '../../support/sha256.js';
import { MAX_PATCHED_KEYWORDS } from '../sources/patched-version.js';

/** Word lists belong to no dictionary, so they share this id, and their entries decide the rest of the version. */
const WORD_LIST_ID = '0'.repeat(32);
/** A change file covers at most this share of the keywords. */
const CHANGE_SHARE = 1 / 4;
/** Pacer work for a keyword that is spelled and looked up. */
const KEYWORD_WORK = 20;

export interface NamedFile {
  readonly name: string;
  readonly bytes: Uint8Array<ArrayBuffer>;
}

export interface Compiled extends Omit<Publication, 'sequence'> {
  /** The one that `file` names comes first. */
  readonly files: readonly NamedFile[];
}

export async function compile(
  matcher: Matcher,
  { maxFileBytes, ...options }: PaceOptions & { keywordsOnly?: boolean; maxFileBytes: number },
): Promise<Compiled> {
  const version = isVersion(matcher.version) ? matcher.version : await versionByContent(matcher, options);
  const write = async (keywordsOnly: boolean | undefined): Promise<NamedFile> => {
    const bytes = await writeSnapshot(matcher, { ...options, keywordsOnly, version });
    return { name: snapshotName(await sha256Hex(bytes)), bytes };
  };
  const whole = await write(options.keywordsOnly);
  if (whole.bytes.length <= maxFileBytes) return { version, file: whole.name, files: [whole] };

  // Clients that know no parts build from the keywords.
  const small = options.keywordsOnly ? whole : await write(true);
  const split = { file: whole.name, parts: Math.ceil(whole.bytes.length / maxFileBytes) };
  if (small.bytes.length > maxFileBytes || split.parts > MAX_PARTS) {
    const least = Math.max(small.bytes.length, Math.ceil(whole.bytes.length / MAX_PARTS));
    throw new AcorError(
      'INPUT_LIMIT',
      `This list needs files of ${least} bytes; the limit is ${maxFileBytes}`,
    );
  }
  const parts = partNames({ split }).map((name, i) => ({
    name,
    bytes: whole.bytes.subarray(i * maxFileBytes, (i + 1) * maxFileBytes),
  }));
  return { version, file: small.name, split, files: [small, ...parts] };
}

/** The keywords-only form is sorted, so the order of the list does not count. */
async function versionByContent(matcher: Matcher, pace: PaceOptions): Promise<string> {
  const hash = await sha256Hex(await writeSnapshot(matcher, { ...pace, keywordsOnly: true }));
  return `${WORD_LIST_ID}.${hash.slice(0, 32)}`;
}

/** Undefined where readers would do better with the whole file. `published` was read from the folder. */
export async function compileChanges(
  published: Matcher,
  next: Matcher,
  version: string,
  pace: PaceOptions,
): Promise<NamedFile | undefined> {
  const most = Math.min(next.size * CHANGE_SHARE, MAX_PATCHED_KEYWORDS);
  const isAlike =
    published.caseSensitive === next.caseSensitive &&
    published.preset === next.preset &&
    Math.abs(published.size - next.size) <= most;
  const changes = isAlike && (await compare(published, next, most, new Pacer(pace)));
  if (!changes) return undefined;
  const bytes = encodeChangeFile({
    from: published.version as string,
    to: version,
    size: next.size,
    changes,
  });
  return bytes.length > MAX_CHANGE_FILE_BYTES
    ? undefined
    : { name: changeName(await sha256Hex(bytes)), bytes };
}

/** Undefined as soon as more than `most` keywords differ. */
async function compare(
  from: Matcher,
  to: Matcher,
  most: number,
  pacer: Pacer,
): Promise<KeywordChanges | undefined> {
  const changes = new Map<string, Details | undefined>();
  for (const [one, other] of [
    [to, from],
    [from, to],
  ]) {
    for (const [keyword, details] of recordsOf(one)) {
      if (detailsIn(other, keyword) !== details) changes.set(keyword, detailsIn(to, keyword));
      if (changes.size > most) return undefined;
      const pause = pacer.spend(KEYWORD_WORK);
      if (pause) await pause;
    }
  }
  return changes;
}

import { type Details, encodeDetailsText } from '../../format/details.js';
import {
  DETAILS_FORMAT,
  DETAILS_LENGTH_BYTES,
  encodeHeader,
  encodeKeywords,
  fileLength,
  MAX_FILE_BYTES,
  PLAIN_FORMAT,
  type SnapshotHeader,
  STORED_PRESETS,
} from '../../format/snapshot-file.js';
import { AcorError } from '../../support/errors.js';
import { type PaceOptions, Pacer, runPaced, type Steps } from '../../support/pacer.js';
import { inRuns } from '../../support/tasks.js';
import { Checksum, engineRevision } from '../engine/checksum.js';
import type { Preset } from '../engine/presets.js';
import { INDEX } from '../search/search-index.js';
import { rebuildIndex } from './overlay.js';
import type { VersionIndex } from './version-index.js';

export interface WriteSnapshotOptions extends PaceOptions {
  keywordsOnly?: boolean;
  /** In place of the matcher's own. */
  version?: string;
}

/** What a file is written from. */
interface Written {
  readonly preset: Preset;
  readonly version: string | undefined;
  [INDEX](): VersionIndex;
}

/** Pacer work for a byte of the keywords or the details. */
const BYTE_WORK = 4;
const DETAILS_PIECE_UNITS = 1 << 16;

export function writeSnapshot(
  matcher: Written,
  options: WriteSnapshotOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  return runPaced(writeFile(matcher, options), new Pacer(options));
}

function* writeFile(matcher: Written, options: WriteSnapshotOptions): Steps<Uint8Array<ArrayBuffer>> {
  const { keywordsOnly, version = matcher.version } = options;
  let index = matcher[INDEX]();
  if (index.overlay.patch && !keywordsOnly) index = yield* rebuildIndex(index.base, index.overlay.changes);
  const { image } = index.base;
  // Sorting saves bytes but holds every keyword as a string, which only the small form is worth.
  const sorted = keywordsOnly ? [...index.keywords()].sort() : undefined;
  const keywords = yield* collect(encodeKeywords(sorted ?? index.keywords()));
  const details = yield* collect(index.hasExtras ? encodeDetailsPieces(index, sorted) : []);

  const versionText = new TextEncoder().encode(version);
  const header: SnapshotHeader = {
    formatVersion: details.length > 0 ? DETAILS_FORMAT : PLAIN_FORMAT,
    caseSensitive: Number(image.caseSensitive),
    preset: STORED_PRESETS.indexOf(matcher.preset),
    keywordCount: index.size,
    engineRevision: keywordsOnly ? 0 : engineRevision(),
    versionBytes: versionText.length,
    tableBytes: keywordsOnly ? 0 : image.byteLength,
    keywordBytes: keywords.length,
  };
  const length = fileLength(header, details.length);
  if (length > MAX_FILE_BYTES) {
    throw new AcorError('INPUT_LIMIT', `a snapshot file holds at most ${MAX_FILE_BYTES} bytes`);
  }
  const file = new Uint8Array(length);
  let at = 0;
  const append = (part: Uint8Array): void => {
    file.set(part, at);
    at += part.length;
  };
  const appendChecksum = (): void => append(new Checksum().update(file.subarray(0, at)).digest());
  append(encodeHeader(header));
  appendChecksum();
  if (details.length > 0) {
    new DataView(file.buffer).setUint32(at, details.length, true);
    at += DETAILS_LENGTH_BYTES;
  }
  append(versionText);
  if (!keywordsOnly) image.copyTo(file, at);
  at += header.tableBytes;
  for (const piece of [...keywords.pieces, ...details.pieces]) append(piece);
  appendChecksum();
  return file;
}

function* encodeDetailsPieces(index: VersionIndex, sorted: string[] | undefined): Generator<Uint8Array> {
  const records = sorted?.map((keyword): [string, Details] => [keyword, index.find(keyword) as Details]);
  const weigh = ([keyword, details]: [string, Details]): number => keyword.length + details.length;
  for (const run of inRuns(records ?? index.records(), DETAILS_PIECE_UNITS, weigh))
    yield encodeDetailsText(run);
}

function* collect(section: Iterable<Uint8Array>): Steps<{ pieces: Uint8Array[]; length: number }> {
  const pieces: Uint8Array[] = [];
  let length = 0;
  for (const piece of section) {
    pieces.push(piece);
    length += piece.length;
    yield piece.length * BYTE_WORK;
  }
  return { pieces, length };
}

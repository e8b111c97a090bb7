import { type Details, encodeDetailsText, needsNewFormat } from '../../format/details.js';
import {
  DETAILS_FORMAT,
  DETAILS_LENGTH_BYTES,
  encodeHeader,
  encodeKeywords,
  fileLength,
  MAX_FILE_BYTES,
  PLAIN_FORMAT,
  POLICY_FORMAT,
  type SnapshotHeader,
  STORED_PRESETS,
} from '../../format/snapshot-file.js';
import { AcorError } from '../../support/errors.js';
import { type PaceOptions, Pacer, runPaced, type Steps } from '../../support/pacer.js';
import { inRuns } from '../../support/tasks.js';
import { Checksum, engineRevision } from '../engine/checksum.js';
import { rebuildKeywords } from '../parts/change-version.js';
import type { Version } from '../parts/version.js';

export interface WriteSnapshotOptions extends PaceOptions {
  keywordsOnly?: boolean;
  /** In place of the matcher's own. */
  version?: string;
}

/** What a file is written from. */
interface Written {
  readonly layer: { readonly version: Version };
}

/** Pacer work for a byte of the keywords or the details. */
const BYTE_WORK = 4;
const DETAILS_PIECE_UNITS = 1 << 16;

export function writeSnapshot(
  matcher: Written,
  options: WriteSnapshotOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  return runPaced(writeFile(matcher.layer.version, options), new Pacer(options));
}

function* writeFile(list: Version, options: WriteSnapshotOptions): Steps<Uint8Array<ArrayBuffer>> {
  const { keywordsOnly, version = list.name } = options;
  const held = list.contents.keywords;
  const { base, patch, changes } = held;
  const { image } =
    changes.size > 0 && !keywordsOnly ? (yield* rebuildKeywords(base, changes)).keywords.base : base;
  // Sorting saves bytes but holds every keyword as a string, which only the small form is worth.
  const sorted = keywordsOnly ? [...held.keys()].sort() : undefined;
  const keywords = yield* collect(encodeKeywords(sorted ?? held.keys()));
  let formatVersion = PLAIN_FORMAT;
  function* described(): Generator<[string, Details]> {
    const records = sorted?.map((keyword): [string, Details] => [keyword, held.find(keyword) as Details]);
    const others = [...list.otherRecords()].sort(([a], [b]) => (a < b ? -1 : 1));
    for (const kind of base.hasDetails || patch?.hasDetails
      ? [records ?? held.records(), others]
      : [others]) {
      for (const record of kind) {
        if (record[1])
          formatVersion = Math.max(
            formatVersion,
            needsNewFormat(record[0], record[1]) ? POLICY_FORMAT : DETAILS_FORMAT,
          );
        yield record;
      }
    }
  }
  const details = yield* collect(encodeDetailsPieces(described()));

  const versionText = new TextEncoder().encode(version);
  const header: SnapshotHeader = {
    formatVersion,
    caseSensitive: Number(image.caseSensitive),
    preset: STORED_PRESETS.indexOf(list.contents.preset),
    keywordCount: held.size,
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

function* encodeDetailsPieces(records: Iterable<[string, Details]>): Generator<Uint8Array> {
  const weigh = ([keyword, details]: [string, Details]): number => keyword.length + details.length;
  for (const run of inRuns(records, DETAILS_PIECE_UNITS, weigh)) yield encodeDetailsText(run);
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

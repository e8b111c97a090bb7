import {
  CHECKSUM_BYTES,
  encodeHeader,
  encodeKeywords,
  FORMAT_VERSION,
  fileLength,
  MAX_FILE_BYTES,
  type SnapshotHeader,
  STORED_PRESETS,
} from '../../format/snapshot-file.js';
import { AcorError } from '../../support/errors.js';
import { type PaceOptions, Pacer } from '../../support/pacer.js';
import { Checksum, engineRevision } from '../engine/checksum.js';
import { compileIndex } from '../engine/engine-index.js';
import { PRESETS } from '../engine/presets.js';
import { INDEX } from '../search/rules.js';
import type { Matcher } from './matcher.js';

export interface WriteSnapshotOptions extends PaceOptions {
  keywordsOnly?: boolean;
  /** In place of the matcher's own. */
  version?: string;
}

/** Pacer work for a byte of the keyword section. */
const BYTE_WORK = 4;

export async function writeSnapshot(
  matcher: Matcher,
  options: WriteSnapshotOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  const { keywordsOnly, version = matcher.version } = options;
  const { caseSensitive, preset } = matcher;
  const pacer = new Pacer(options);
  let index = matcher[INDEX]();
  if (index.patch && !keywordsOnly) {
    const settings = PRESETS[preset];
    index = await compileIndex(index.keywords(), { caseSensitive, areNormalized: true, settings, pacer });
  }
  // Sorting saves bytes but holds every keyword as a string, which only the small form is worth.
  const pieces: Uint8Array[] = [];
  let keywordBytes = 0;
  for (const piece of encodeKeywords(keywordsOnly ? [...index.keywords()].sort() : index.keywords())) {
    pieces.push(piece);
    keywordBytes += piece.length;
    await pacer.spend(piece.length * BYTE_WORK);
  }

  // Nothing is awaited from here on: a search of another version would write its patch into these tables.
  const tables = keywordsOnly ? new Uint8Array(0) : index.engine.image();
  const versionText = new TextEncoder().encode(version);
  const header: SnapshotHeader = {
    formatVersion: FORMAT_VERSION,
    caseSensitive: Number(caseSensitive),
    preset: STORED_PRESETS.indexOf(preset),
    keywordCount: index.size,
    engineRevision: keywordsOnly ? 0 : engineRevision(),
    versionBytes: versionText.length,
    tableBytes: tables.length,
    keywordBytes,
  };
  if (fileLength(header) > MAX_FILE_BYTES) {
    throw new AcorError('INPUT_LIMIT', `a snapshot file holds at most ${MAX_FILE_BYTES} bytes`);
  }
  const file = new Uint8Array(fileLength(header));
  const head = encodeHeader(header);
  let at = 0;
  for (const part of [head, new Checksum().update(head).digest(), versionText, tables, ...pieces]) {
    file.set(part, at);
    at += part.length;
  }
  file.set(new Checksum().update(file.subarray(0, -CHECKSUM_BYTES)).digest(), at);
  return file;
}

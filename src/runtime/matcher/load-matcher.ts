import type { Details } from '../../format/details.js';
import {
  DETAILS_LENGTH_BYTES,
  damagedFile,
  decodeHeader,
  decodeKeywords,
  fileLength,
  HEADER_BYTES,
  MAX_FILE_BYTES,
  MAX_VERSION_BYTES,
  PLAIN_FORMAT,
  POLICY_FORMAT,
  requireMagic,
  type SnapshotHeader,
  STORED_PRESETS,
} from '../../format/snapshot-file.js';
import { abortable } from '../../support/abort.js';
import { AcorError, newerFormat } from '../../support/errors.js';
import { type OptionNames, requireKnownOptions, requireLimit } from '../../support/options.js';
import { type PaceOptions, Pacer, runNow, runPaced, type Steps } from '../../support/pacer.js';
import { MAX_KEYWORDS } from '../engine/builder.js';
import { engineRevision } from '../engine/checksum.js';
import { Image, imageSlot } from '../engine/image.js';
import { PRESETS, type Preset, requirePreset } from '../engine/presets.js';
import { describedPart, KeywordsBuilder } from '../parts/compile.js';
import { Describer } from '../parts/describer.js';
import type { KeywordPart } from '../parts/keyword-part.js';
import { buildVersion, type Version } from '../parts/version.js';
import { type Matcher, matcherOf } from './matcher.js';
import { SnapshotInput, type SnapshotSource } from './snapshot-input.js';

export interface LoadOptions {
  /** Default: the file's. Another one is built from the file's keywords. */
  preset?: Preset;
  /** A file whose header claims more is refused before anything is allocated. Default, and at most, 1 GiB. */
  maxBytes?: number;
  signal?: AbortSignal;
}

const LOAD_OPTIONS: OptionNames<LoadOptions> = { preset: true, maxBytes: true, signal: true };

/** @internal */
export interface ReadSnapshotOptions extends LoadOptions, PaceOptions {
  /** Called as bytes arrive. */
  onProgress?: () => void;
  /** Called when every byte has come, and tables or details are still to be built. */
  onBuild?: (hasTables: boolean) => void;
}

/**
 * Reads a snapshot file, as `matcher.toBytes()` and `acor compile` write it. A stream goes straight into the
 * matcher's memory.
 *
 * @example const matcher = await loadMatcher(fetch('/banned.acor'));
 */
export async function loadMatcher<Data = unknown>(
  source: SnapshotSource | PromiseLike<SnapshotSource>,
  options: LoadOptions = {},
): Promise<Matcher<Data>> {
  const arriving = Promise.resolve(source);
  let awaited: SnapshotSource;
  try {
    requireKnownOptions(options, LOAD_OPTIONS);
    awaited = await abortable(() => arriving, options.signal);
  } catch (error) {
    // Whatever still comes is not wanted: a failure must not go unhandled, nor a download run on.
    arriving.then((late) => new SnapshotInput(late, undefined).close()).catch(() => {});
    throw error;
  }
  return readSnapshot(awaited, options) as Promise<Matcher<Data>>;
}

/** `loadMatcher`, for a file that is in memory. Patterns, and a policy's folds, need `preload` first. */
export function loadMatcherSync<Data = unknown>(
  bytes: Uint8Array | ArrayBuffer,
  options: LoadOptions = {},
): Matcher<Data> {
  requireKnownOptions(options, LOAD_OPTIONS);
  if (typeof bytes?.byteLength !== 'number')
    throw new TypeError('loadMatcherSync takes a Uint8Array or an ArrayBuffer');
  return runNow(matcherOf<Data>(readFile(new SnapshotInput(bytes, undefined), options)), options.signal);
}

/** @internal */
export async function readSnapshot(source: SnapshotSource, options: ReadSnapshotOptions): Promise<Matcher> {
  const input = new SnapshotInput(source, options.signal, options.onProgress);
  try {
    options.signal?.throwIfAborted();
    return await runPaced(matcherOf(readFile(input, options)), new Pacer(options));
  } finally {
    input.close();
  }
}

function* readFile(input: SnapshotInput, options: ReadSnapshotOptions): Steps<Version> {
  const maxBytes = Math.min(requireLimit('maxBytes', options.maxBytes, MAX_FILE_BYTES), MAX_FILE_BYTES);
  const [header, detailBytes] = yield* readHeader(input, maxBytes);
  const storedPreset = STORED_PRESETS[header.preset];
  const preset = requirePreset(options.preset ?? storedPreset);
  const usesTables = header.engineRevision === engineRevision() && preset === storedPreset;

  const version = new Uint8Array(header.versionBytes);
  const slot = usesTables ? imageSlot(header.tableBytes) : undefined;
  const keywords = new Uint8Array(usesTables ? 0 : header.keywordBytes);
  const details = new Uint8Array(detailBytes);
  yield* input.takeExactly(header.versionBytes, version);
  yield* input.takeExactly(header.tableBytes, slot?.bytes);
  yield* input.takeExactly(header.keywordBytes, usesTables ? undefined : keywords);
  yield* input.takeExactly(detailBytes, details);
  yield* input.verify();
  if (yield* input.take(1)) throw damagedFile('has bytes after its end');

  if (!slot || detailBytes > 0) options.onBuild?.(usesTables);
  const caseSensitive = header.caseSensitive === 1;
  const image = slot ? new Image(slot) : (yield* buildKeywords(keywords, caseSensitive, preset)).image;
  if (image.keywordCount !== header.keywordCount || image.caseSensitive !== caseSensitive) {
    throw damagedFile('disagrees with its header');
  }
  const describer = new Describer(image);
  const others = new Map<string, Details>();
  yield* describer.addText(details, others);
  const part = yield* describedPart(describer, PRESETS[preset]);
  return yield* buildVersion(part, others, preset, new TextDecoder().decode(version) || undefined);
}

function* buildKeywords(section: Uint8Array, caseSensitive: boolean, preset: Preset): Steps<KeywordPart> {
  const builder = new KeywordsBuilder(caseSensitive);
  try {
    yield* builder.image.addKeywords(decodeKeywords(section), true);
  } catch (cause) {
    // Bytes that are not UTF-8, or a blank keyword.
    const { name, code } = Object(cause);
    throw name === 'TypeError' || code === 'INVALID_KEYWORD'
      ? damagedFile('has a malformed keyword', cause)
      : cause;
  }
  return yield* builder.finish(PRESETS[preset]);
}

function* readHeader(input: SnapshotInput, maxBytes: number): Steps<[SnapshotHeader, detailBytes: number]> {
  const bytes = new Uint8Array(HEADER_BYTES);
  const length = yield* input.take(HEADER_BYTES, bytes);
  if (length === 0) throw damagedFile('is empty');
  requireMagic(bytes.subarray(0, length));
  yield* input.verify();
  const header = decodeHeader(bytes);
  const detailsLength = new Uint8Array(DETAILS_LENGTH_BYTES);
  if (header.formatVersion > POLICY_FORMAT)
    throw newerFormat(`the snapshot file has format ${header.formatVersion}`);
  if (header.formatVersion > PLAIN_FORMAT) yield* input.takeExactly(DETAILS_LENGTH_BYTES, detailsLength);
  const detailBytes = new DataView(detailsLength.buffer).getUint32(0, true);
  const claimed = fileLength(header, detailBytes);
  if (claimed > maxBytes) {
    throw new AcorError('INPUT_LIMIT', `the snapshot file claims ${claimed} bytes; the limit is ${maxBytes}`);
  }
  if (
    header.formatVersion === 0 ||
    header.caseSensitive > 1 ||
    header.preset >= STORED_PRESETS.length ||
    header.keywordCount > MAX_KEYWORDS ||
    header.versionBytes > MAX_VERSION_BYTES
  ) {
    throw damagedFile('has an impossible header');
  }
  if (claimed > (input.length ?? claimed)) throw damagedFile('is cut short');
  return [header, detailBytes];
}

import {
  damagedFile,
  decodeHeader,
  decodeKeywords,
  FORMAT_VERSION,
  fileLength,
  HEADER_BYTES,
  MAX_FILE_BYTES,
  MAX_VERSION_BYTES,
  requireMagic,
  type SnapshotHeader,
  STORED_PRESETS,
} from '../../format/snapshot-file.js';
import { AcorError } from '../../support/errors.js';
import { type OptionNames, requireKnownOptions, requireLimit } from '../../support/options.js';
import { type PaceOptions, Pacer } from '../../support/pacer.js';
import { MAX_KEYWORDS } from '../engine/builder.js';
import { engineRevision } from '../engine/checksum.js';
import { Engine, ImageSlot } from '../engine/engine.js';
import { compileIndex, EngineIndex } from '../engine/engine-index.js';
import { PRESETS, requirePreset } from '../engine/presets.js';
import type { Preset } from '../types.js';
import { Matcher } from './matcher.js';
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
  /** Called when the file has no tables that serve, and they are built. */
  onBuild?: () => void;
}

/**
 * Reads a snapshot file, as `matcher.toBytes()` and `acor compile` write it. A stream goes straight into the
 * matcher's memory.
 *
 * @example const matcher = await loadMatcher(fetch('/banned.acor'));
 */
export async function loadMatcher(
  source: SnapshotSource | PromiseLike<SnapshotSource>,
  options: LoadOptions = {},
): Promise<Matcher> {
  // First, so that a fetch that fails is never left unhandled.
  const awaited = await source;
  requireKnownOptions(options, LOAD_OPTIONS);
  return readSnapshot(awaited, options);
}

/** @internal */
export async function readSnapshot(source: SnapshotSource, options: ReadSnapshotOptions): Promise<Matcher> {
  const { signal } = options;
  const input = new SnapshotInput(source, signal, options.onProgress);
  try {
    signal?.throwIfAborted();
    const maxBytes = Math.min(requireLimit('maxBytes', options.maxBytes, MAX_FILE_BYTES), MAX_FILE_BYTES);
    const header = await readHeader(input, maxBytes);
    const storedPreset = STORED_PRESETS[header.preset];
    const preset = requirePreset(options.preset ?? storedPreset);
    const usesTables = header.engineRevision === engineRevision() && preset === storedPreset;

    const version = new Uint8Array(header.versionBytes);
    const slot = usesTables ? new ImageSlot(header.tableBytes) : undefined;
    const keywords = new Uint8Array(usesTables ? 0 : header.keywordBytes);
    await input.takeExactly(header.versionBytes, version);
    await input.takeExactly(header.tableBytes, slot?.bytes);
    await input.takeExactly(header.keywordBytes, usesTables ? undefined : keywords);
    await input.verify();
    if (await input.take(1)) throw damagedFile('has bytes after its end');

    if (!slot) options.onBuild?.();
    const caseSensitive = header.caseSensitive === 1;
    const settings = PRESETS[preset];
    const index = slot
      ? new EngineIndex(new Engine(slot, settings))
      : await compileIndex(decodeKeywords(keywords), {
          caseSensitive,
          areNormalized: true,
          settings,
          pacer: new Pacer(options),
        }).catch((cause) => {
          // Bytes that are not UTF-8, or a blank keyword.
          const isFileAtFault = cause instanceof TypeError || cause?.code === 'INVALID_KEYWORD';
          throw isFileAtFault ? damagedFile('has a malformed keyword', cause) : cause;
        });
    const matcher = new Matcher(index, preset, new TextDecoder().decode(version) || undefined);
    if (matcher.size !== header.keywordCount || matcher.caseSensitive !== caseSensitive) {
      throw damagedFile('disagrees with its header');
    }
    return matcher;
  } finally {
    input.close();
  }
}

async function readHeader(input: SnapshotInput, maxBytes: number): Promise<SnapshotHeader> {
  const bytes = new Uint8Array(HEADER_BYTES);
  const length = await input.take(HEADER_BYTES, bytes);
  if (length === 0) throw damagedFile('is empty');
  requireMagic(bytes.subarray(0, length));
  await input.verify();
  const header = decodeHeader(bytes);
  if (header.formatVersion !== FORMAT_VERSION) {
    throw damagedFile(`has format ${header.formatVersion}, which needs a newer acor-wasm`);
  }
  const claimed = fileLength(header);
  if (claimed > maxBytes) {
    throw new AcorError('INPUT_LIMIT', `the snapshot file claims ${claimed} bytes; the limit is ${maxBytes}`);
  }
  if (
    header.caseSensitive > 1 ||
    header.preset >= STORED_PRESETS.length ||
    header.keywordCount > MAX_KEYWORDS ||
    header.versionBytes > MAX_VERSION_BYTES
  ) {
    throw damagedFile('has an impossible header');
  }
  if (claimed > (input.length ?? claimed)) throw damagedFile('is cut short');
  return header;
}

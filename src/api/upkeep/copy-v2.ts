import type { CollectionWriter } from '../../adapters/store.js';
import { encodeGoJson } from '../../format/go-json.js';
import { corrupt, fromUtf8, isStringArray, parseJson, toUtf8 } from '../../format/stored-json.js';
import { sortUnique } from '../../format/v3/bucket.js';
import { abortable } from '../../support/abort.js';
import { AcorError } from '../../support/errors.js';
import { sha256Hex } from '../../support/sha256.js';
import { type BucketedInput, keysOf } from '../write/draft/keyword-input.js';

export async function readV2Keywords(
  writer: CollectionWriter,
  source: string,
  signal: AbortSignal,
): Promise<{ version: string; keywords: string[] }> {
  const stored = await abortable(() => writer.readV2(source, { signal }), signal);
  if (!stored)
    throw new AcorError(
      'NOT_FOUND',
      `There is no V2 collection named ${JSON.stringify(source)} in the store`,
    );
  const what = `the keyword list of the V2 collection ${JSON.stringify(source)}`;
  // Go writes an empty list that was never allocated as null.
  const keywords = parseJson(fromUtf8(stored.keywords, what), what) ?? [];
  if (!isStringArray(keywords)) throw corrupt(`${what} is not an array of strings`);
  return { version: stored.version, keywords };
}

/** What Go reports of a copy, so that the two can be compared. */
export async function summarize({ buckets }: BucketedInput): Promise<{ count: number; checksum: string }> {
  const keywords = sortUnique([...buckets.values()].flatMap(keysOf));
  return { count: keywords.length, checksum: await sha256Hex(toUtf8(encodeGoJson(keywords))) };
}

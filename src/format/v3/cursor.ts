// A list cursor names the next keyword, as unpadded base64url of JSON. Go reads ours and we read Go's.

import { AcorError } from '../../support/errors.js';
import { isCount, isObject } from '../stored-json.js';
import { BUCKET_COUNT } from './bucket.js';

export interface ListPosition {
  readonly bucket: number;
  /** The keyword's index in its bucket. */
  readonly offset: number;
}

export function encodeCursor(version: string, { bucket, offset }: ListPosition): string {
  const base64 = btoa(JSON.stringify({ Version: version, Bucket: bucket, Offset: offset }));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/** The empty cursor is the start. */
export function decodeCursor(cursor: string, version: string): ListPosition {
  if (cursor === '') return { bucket: 0, offset: 0 };
  let fields: unknown;
  try {
    fields = JSON.parse(atob(cursor.replaceAll('-', '+').replaceAll('_', '/')));
  } catch {
    throw invalidCursor();
  }
  if (!isObject(fields) || !isCount(fields.Bucket) || !isCount(fields.Offset)) throw invalidCursor();
  if (fields.Version !== version) {
    throw new AcorError('INVALID_CURSOR', 'The cursor belongs to another version: list again from the start');
  }
  if (fields.Bucket >= BUCKET_COUNT) throw invalidCursor();
  return { bucket: fields.Bucket, offset: fields.Offset };
}

export function invalidCursor(): AcorError {
  return new AcorError('INVALID_CURSOR', 'The cursor is not one that list returned');
}

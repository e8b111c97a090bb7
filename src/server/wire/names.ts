// How a request names its dictionary: percent-encoded, in a header or in the path.
import { RequestError } from '../request-error.js';

/** In HTTP and in gRPC's metadata. Unlike a path, it carries every name. */
export const NAME_HEADER = 'acor-dictionary';

export function decodeName(encoded: string | undefined): string | undefined {
  if (encoded === undefined) return undefined;
  try {
    // Other bytes would be read as Latin-1, and name another dictionary.
    if (/^[\x20-\x7e]+$/.test(encoded)) return decodeURIComponent(encoded);
  } catch {}
  throw new RequestError(
    'INVALID_ARGUMENT',
    "a dictionary's name must be percent-encoded UTF-8, and not empty",
  );
}

/** A URL resolves these as steps in its path, even when they are percent-encoded. */
export function isDotSegment(segment: string): boolean {
  return /^(\.|%2e){1,2}$/i.test(segment);
}

// Ids and versions. A version is `<dictionary id>.<id>`, and an id is 16 random bytes in hex.
import { AcorError } from '../support/errors.js';
import { toHex } from '../support/sha256.js';

const ID = /^[0-9a-f]{32}$/;
const VERSION = /^[0-9a-f]{32}\.[0-9a-f]{32}$/;

export function randomId(): string {
  return toHex(crypto.getRandomValues(new Uint8Array(16)));
}

export function isId(value: unknown): value is string {
  return typeof value === 'string' && ID.test(value);
}

export function isVersion(value: unknown): value is string {
  return typeof value === 'string' && VERSION.test(value);
}

export function newVersion(dictionaryId: string): string {
  return `${dictionaryId}.${randomId()}`;
}

/** It changes when a dictionary is deleted and created again under the same name. */
export function dictionaryIdOf(version: string): string {
  return version.slice(0, version.indexOf('.'));
}

export function requireVersion(value: string, name: string, advice?: string): void {
  const suffix = advice ? `. ${advice}` : '';
  if (typeof value !== 'string') {
    throw new TypeError(
      `${name} must be a version, such as dictionary.version, not ${typeof value}${suffix}`,
    );
  }
  if (!VERSION.test(value)) {
    throw new AcorError(
      'INVALID_VERSION',
      `${name} is not a version: ${JSON.stringify(value.slice(0, 80))}${suffix}`,
    );
  }
}

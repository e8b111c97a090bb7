// Reading and writing the JSON values that a V3 dictionary stores.
import { AcorError } from '../support/errors.js';

const HASH = /^[0-9a-f]{64}$/;
const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export function toUtf8(text: string): Uint8Array {
  return encoder.encode(text);
}

/** `what` names the stored value in the error. */
export function fromUtf8(bytes: Uint8Array, what: string): string {
  try {
    return decoder.decode(bytes);
  } catch {
    throw corrupt(`${what} is not UTF-8`);
  }
}

export function parseJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw corrupt(`${what} is not JSON`);
  }
}

export function parseObject(bytes: Uint8Array, what: string): Record<string, unknown> {
  const value = parseJson(fromUtf8(bytes, what), what);
  if (!isObject(value)) throw corrupt(`${what} is not a JSON object`);
  return value;
}

/** For values that a dictionary can do without: one that is absent or damaged has no fields. */
export function parseObjectIfSound(bytes: Uint8Array | undefined): Record<string, unknown> {
  try {
    return bytes ? parseObject(bytes, 'a value') : {};
  } catch {
    return {};
  }
}

export function isHash(value: unknown): value is string {
  return typeof value === 'string' && HASH.test(value);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

export function isStringArray(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

export function corrupt(problem: string): AcorError {
  return new AcorError('CORRUPT', `The dictionary is damaged: ${problem}`);
}

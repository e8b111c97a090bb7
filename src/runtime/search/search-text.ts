import { unitsToString } from '../../support/units.js';
import { WINDOW_UNITS } from '../engine/interface.generated.js';
import { sharedScanner } from '../engine/wasm/program.js';
import type { SearchText } from './types.js';

export function requireText(text: unknown): asserts text is SearchText {
  // The tag, unlike instanceof, also knows arrays from another realm.
  if (typeof text !== 'string' && (text as Uint8Array | undefined)?.[Symbol.toStringTag] !== 'Uint8Array') {
    throw new TypeError('text must be a string or a Uint8Array of UTF-8');
  }
}

/** The string that a search reads. A TextDecoder would give one U+FFFD for several invalid bytes. */
export function asString(text: SearchText): string {
  if (typeof text === 'string') return text;
  const { window } = sharedScanner();
  let decoded = '';
  for (let at = 0; at < text.length; decoded += unitsToString(window.units(), 0, window.length)) {
    at = window.fill(text, at, Math.min(at + WINDOW_UNITS, text.length));
  }
  return decoded;
}

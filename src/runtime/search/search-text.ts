import type { SearchText } from '../types.js';

export function requireText(text: unknown): asserts text is SearchText {
  // The tag, unlike instanceof, also knows arrays from another realm.
  if (typeof text !== 'string' && (text as Uint8Array | undefined)?.[Symbol.toStringTag] !== 'Uint8Array') {
    throw new TypeError('text must be a string or a Uint8Array of UTF-8');
  }
}

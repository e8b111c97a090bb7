// What the checks of entries and policies share.
import { utf8Length } from '../support/text-length.js';

const QUOTED_LENGTH = 40;

/** Throws. `reason` completes a sentence whose subject the caller knows. */
export type Refuse = (reason: string) => never;

/** Unlike instanceof, this also knows values from another realm. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return tagOf(value) === 'Object';
}

export function quote(text: string): string {
  return JSON.stringify(text.slice(0, QUOTED_LENGTH)) + (text.length > QUOTED_LENGTH ? '…' : '');
}

export function oneOf(choices: readonly unknown[]): string {
  return `one of ${choices.map((choice) => JSON.stringify(choice)).join(', ')}`;
}

export function requireKnownFields(value: object, fields: readonly string[], refuse: Refuse): void {
  for (const field of Object.keys(value)) {
    if (!fields.includes(field))
      refuse(`has the unknown field ${quote(field)}. Choose from ${fields.join(', ')}`);
  }
}

/** Whether the value's JSON has more bytes than this. */
export function exceeds(value: unknown, maxBytes: number): boolean {
  const json = JSON.stringify(value);
  return json.length > maxBytes || (json.length * 3 > maxBytes && utf8Length(json) > maxBytes);
}

export function freezeDeeply<Value>(value: Value): Value {
  if (typeof value === 'object' && value !== null)
    for (const part of Object.values(value)) freezeDeeply(part);
  return Object.freeze(value);
}

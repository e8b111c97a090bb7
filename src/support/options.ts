// Checks of what callers pass. Misuse throws a TypeError or a RangeError that names the option.
import type { SearchText } from '../runtime/types.js';

/** Every name of `Options`. The compiler keeps it complete. */
export type OptionNames<Options> = Record<keyof Options, true>;

/** A misspelt option that passed unnoticed would leave a filter that lets through what it should stop. */
export function requireKnownOptions(options: unknown, known: Record<string, true>): void {
  if (typeof options !== 'object' || options === null) throw new TypeError('options must be an object');
  for (const name of Object.keys(options)) {
    if (known[name] !== true) {
      throw new TypeError(
        `unknown option ${JSON.stringify(name)}. Choose from ${Object.keys(known).join(', ')}`,
      );
    }
  }
}

/** `value` if it is one of `choices`, or the first of them if it is undefined. */
export function requireOneOf<Choice>(name: string, value: unknown, choices: readonly Choice[]): Choice {
  if (value === undefined) return choices[0];
  if (choices.includes(value as Choice)) return value as Choice;
  throw new RangeError(
    `${name} must be one of ${choices.map((choice) => JSON.stringify(choice)).join(', ')}`,
  );
}

export function requireBoolean(name: string, value: unknown): boolean {
  if (value !== undefined && typeof value !== 'boolean') throw new TypeError(`${name} must be true or false`);
  return value ?? false;
}

/** A whole number or Infinity. Zero and undefined mean `fallback`. */
export function requireLimit(name: string, value: unknown, fallback: number): number {
  if (value === undefined) return fallback;
  if (typeof value !== 'number') throw new TypeError(`${name} must be a number`);
  if (!(value >= 0 && Math.floor(value) === value)) {
    throw new RangeError(`${name} must be a whole number, 0 or more, not ${value}`);
  }
  return value || fallback;
}

export function requireText(text: unknown): asserts text is SearchText {
  // The tag, unlike instanceof, also knows arrays from another realm.
  if (typeof text !== 'string' && (text as Uint8Array | undefined)?.[Symbol.toStringTag] !== 'Uint8Array') {
    throw new TypeError('text must be a string or a Uint8Array of UTF-8');
  }
}

// Checks of what callers pass. Misuse throws a TypeError or a RangeError that names the option.

/** A longer delay overflows a timer, which then fires at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** Every name of `Options`. The compiler keeps it complete. */
export type OptionNames<Options> = Record<keyof Options, true>;

/** A misspelt option that passed unnoticed would leave a filter that lets through what it should stop. */
export function requireKnownOptions(options: unknown, known: Record<string, true>): void {
  if (typeof options !== 'object' || options === null) throw new TypeError('options must be an object');
  // Unlike Object.keys, this makes no array, and a search checks its options for every message.
  for (const name in options) {
    if (known[name] !== true && Object.hasOwn(options, name)) {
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
  if (value !== undefined && value !== Infinity) requireInteger(name, value, 0, Infinity);
  return (value as number | undefined) || fallback;
}

/** Each value has that type, or was left out. */
export function requireTypes(type: 'boolean' | 'function' | 'string', values: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(values)) {
    if (value !== undefined && typeof value !== type) {
      throw new TypeError(`${name} must be a ${type}, not ${typeof value}`);
    }
  }
}

export function requireInteger(
  name: string,
  value: unknown,
  least: number,
  most = Number.MAX_SAFE_INTEGER,
): number {
  if (typeof value !== 'number') throw new TypeError(`${name} must be a number, not ${typeof value}`);
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  const range = most >= Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
  throw new RangeError(`${name} must be an integer ${range}, not ${value}`);
}

export function requireIntegers(values: Record<string, number>, least: number, most?: number): void {
  for (const [name, value] of Object.entries(values)) requireInteger(name, value, least, most);
}

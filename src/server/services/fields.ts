import { RequestError } from '../request-error.js';

/** A request's fields, read as Go reads them: names in any case, and a zero value for a missing one. */
export class Fields {
  readonly #values = new Map<string, unknown>();

  constructor(message: unknown) {
    if (typeof message !== 'object' || Array.isArray(message)) throw invalid('the body', 'a JSON object');
    for (const [name, value] of Object.entries(message ?? {})) this.#values.set(name.toLowerCase(), value);
  }

  string(name: string): string {
    const value = this.#values.get(name) ?? '';
    if (typeof value !== 'string') throw invalid(name, 'a string');
    return value;
  }

  boolean(name: string): boolean {
    const value = this.#values.get(name) ?? false;
    if (typeof value !== 'boolean') throw invalid(name, 'true or false');
    return value;
  }

  /** A whole number from 0. One above `cap` counts as `cap`. */
  count(name: string, cap = Number.MAX_SAFE_INTEGER): number {
    const value = this.#values.get(name) ?? 0;
    if (typeof value !== 'number' || !Number.isInteger(value) || value < 0) {
      throw invalid(name, 'a whole number, 0 or more');
    }
    return Math.min(value, cap);
  }

  /** Undefined when the field is missing, since an empty list can mean "remove everything". */
  strings(name: string): string[] | undefined {
    const value = this.#values.get(name) ?? undefined;
    if (value === undefined) return undefined;
    if (!Array.isArray(value) || value.some((item) => typeof item !== 'string')) {
      throw invalid(name, 'an array of strings');
    }
    return value;
  }
}

export function invalid(name: string, expected: string): RequestError {
  return new RequestError('INVALID_ARGUMENT', `${name} must be ${expected}`);
}

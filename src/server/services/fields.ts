import { RequestError } from '../request-error.js';

/** A request's fields, read as Go reads them: names in any case, and a zero value for a missing one. */
export class Fields {
  readonly #values = new Map<string, unknown>();

  constructor(message: unknown) {
    if (typeof message !== 'object' || Array.isArray(message)) throw invalid('the body', 'a JSON object');
    for (const [name, value] of Object.entries(message ?? {})) this.#values.set(name.toLowerCase(), value);
  }

  /**
   * Go's clients leave out an empty field, so a missing one is no error. But when the operation's main field is
   * missing and an unknown one is there, the name is wrong, and an answer for empty input would pass for a real one.
   */
  refuseMisnamed([main, ...others]: readonly string[]): void {
    if (this.get(main) !== undefined) return;
    for (const name of this.#values.keys()) {
      if (name === main || others.includes(name)) continue;
      const stray = JSON.stringify(name.slice(0, 40));
      throw new RequestError(
        'INVALID_ARGUMENT',
        `${main} is missing, and ${stray} is not a field of this request`,
      );
    }
  }

  /** Undefined for a field that is missing or null. */
  get(name: string): unknown {
    return this.#values.get(name) ?? undefined;
  }

  string(name: string): string {
    const value = this.get(name) ?? '';
    if (typeof value !== 'string') throw invalid(name, 'a string');
    return value;
  }

  boolean(name: string): boolean {
    const value = this.get(name) ?? false;
    if (typeof value !== 'boolean') throw invalid(name, 'true or false');
    return value;
  }

  /** A whole number from 0. */
  count(name: string): number {
    const value = this.get(name) ?? 0;
    if (typeof value !== 'number' || !Number.isInteger(value) || value < 0) {
      throw invalid(name, 'a whole number, 0 or more');
    }
    return Math.min(value, Number.MAX_SAFE_INTEGER);
  }

  /** Undefined when the field is missing, since an empty list can mean "remove everything". */
  strings(name: string): string[] | undefined {
    const value = this.get(name);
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

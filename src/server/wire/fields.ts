import { type Entry, isEntryObject } from '../../format/entry.js';
import { isVersion } from '../../format/version.js';
import { RequestError } from '../request-error.js';
import { fromWireEntry } from './entries.js';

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
  refuseMisnamed(known: readonly string[]): void {
    const unknown = this.get(known[0]) === undefined && this.#firstUnknown(known);
    if (!unknown) return;
    throw new RequestError(
      'INVALID_ARGUMENT',
      `${known[0]} is missing, and ${unknown} is not a field of this request`,
    );
  }

  refuseUnknown(known: readonly string[]): void {
    const unknown = this.#firstUnknown(known);
    if (unknown)
      throw new RequestError('INVALID_ARGUMENT', `unknown field ${unknown}. Choose from ${known.join(', ')}`);
  }

  #firstUnknown(known: readonly string[]): string | undefined {
    const name = [...this.#values.keys()].find((name) => !known.includes(name));
    return name === undefined ? undefined : JSON.stringify(name.slice(0, 40));
  }

  /** Undefined for a field that is missing or null. */
  get(name: string): unknown {
    return this.#values.get(name) ?? undefined;
  }

  /** For a field whose null means something. */
  nullable(name: string): unknown {
    return this.#values.get(name);
  }

  string(name: string): string {
    const value = this.get(name) ?? '';
    if (typeof value !== 'string') throw invalid(name, 'a string');
    return value;
  }

  /** Undefined for an empty or missing one. */
  version(name: string): string | undefined {
    return this.string(name) === '' ? undefined : this.requiredVersion(name);
  }

  requiredVersion(name: string): string {
    const value = this.string(name);
    if (!isVersion(value)) throw invalid(name, "a version, such as the status's active_version");
    return value;
  }

  /** Undefined for a missing one. */
  object(name: string): Record<string, unknown> | undefined {
    const value = this.get(name);
    if (value !== undefined && !isEntryObject(value)) throw invalid(name, 'an object');
    return value as Record<string, unknown> | undefined;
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
  entries(name: string): Iterable<string | Entry> | undefined {
    const value = this.get(name);
    if (value === undefined) return undefined;
    if (!Array.isArray(value) || !value.every((item) => typeof item === 'string' || isEntryObject(item))) {
      throw invalid(name, 'an array of strings or entries');
    }
    // The library keeps a copy of each entry, so no list of them is made here.
    return {
      *[Symbol.iterator]() {
        for (const item of value) yield typeof item === 'string' ? item : fromWireEntry(item);
      },
    };
  }
}

export function invalid(name: string, expected: string): RequestError {
  return new RequestError('INVALID_ARGUMENT', `${name} must be ${expected}`);
}

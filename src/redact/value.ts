// Edits a copy of any value that a program might log.
import type { Searcher } from '../runtime/searcher.js';
import type { Replacement } from '../runtime/types.js';
import { AcorError } from '../support/errors.js';
import { editText } from './json/reader.js';
import { type Key, keyIn } from './key.js';
import { DEFAULT_REPLACEMENT, MatchEditor, type RedactOptions } from './match-editor.js';
import { UniqueKeys } from './unique-keys.js';

export type Fields = Record<string, unknown>;
export type EditString = (text: string, key?: Key) => string;

/** Of objects and arrays inside each other. Each is a few calls deeper, and a runtime's stack may be small. */
const MAX_DEPTH = 256;

/**
 * A copy of a value, with the matches in its strings, keys and numbers replaced. An error stays an error of its class,
 * a cycle stays a cycle, and any other object with `toJSON` becomes what that gives.
 *
 * @example winston.format((info) => redactValue(names, info, '[name]'))()
 * @throws AcorError `INPUT_LIMIT` if the value is nested more than 256 deep.
 */
export function redactValue<Value, Data>(
  searcher: Searcher<Data>,
  value: Value,
  replacement: Replacement<Data> = DEFAULT_REPLACEMENT,
  options?: RedactOptions<Data>,
): Value {
  const editor = new MatchEditor(searcher, replacement, options);
  return new ValueEditor((text, key) => editText(editor, text, { key })).edit(value, undefined, 0) as Value;
}

export function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function requireDepth(depth: number): void {
  if (depth >= MAX_DEPTH)
    throw new AcorError('INPUT_LIMIT', `the value is nested more than ${MAX_DEPTH} deep`);
}

/** Unlike assignment, this runs no setter, so `__proto__` is a key like any other. */
export function define(target: object, key: PropertyKey, value: unknown, enumerable = true): void {
  if (enumerable && !(key in target)) Reflect.set(target, key, value);
  else Object.defineProperty(target, key, { value, enumerable, writable: true, configurable: true });
}

/** Stands in a value for a text that is not to be edited again. */
export class Edited {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

/** Unlike `instanceof`, this knows the objects of another realm, as under Jest. */
const tagOf = (value: object) => Object.prototype.toString.call(value).slice('[object '.length, -1);
const isEnumerable = (value: object, key: PropertyKey) =>
  Object.prototype.propertyIsEnumerable.call(value, key);

type Pairs = Iterable<[string, unknown]>;
/** They have no fields of their own. */
const PAIR_LISTS = ['Headers', 'URLSearchParams', 'FormData'];

/** A name that is repeated gets an array. */
function fieldsOf(pairs: Pairs): Fields {
  const lists = new Map<string, unknown[]>();
  for (const [name, item] of pairs) if (!lists.get(name)?.push(item)) lists.set(name, [item]);
  return Object.fromEntries(
    Array.from(lists, ([name, items]) => [name, items.length > 1 ? items : items[0]]),
  );
}

export class ValueEditor {
  readonly #editString: EditString;
  /** By object, and then by key, since a key gives its meaning to the items of an array. */
  readonly #copies = new Map<object, Map<string | undefined, unknown>>();

  constructor(editString: EditString) {
    this.#editString = editString;
  }

  edit(value: unknown, key: Key | undefined, depth: number): unknown {
    if (typeof value === 'string') return this.#editString(value, key);
    if (typeof value === 'number' || typeof value === 'bigint')
      return this.#editSpelled(value, `${value}`, key);
    if (typeof value !== 'object' || value === null) return value;
    if (value instanceof Edited) return value.text;
    const hasFields = isObject(value) && !('toJSON' in value) && tagOf(value) === 'Object';
    const scope = hasFields || value instanceof Error ? undefined : key?.name;
    const copies = this.#copies.get(value) ?? new Map();
    if (copies.has(scope)) return copies.get(scope);
    requireDepth(depth);
    this.#copies.set(value, copies);
    // A copy is noted before it is filled, so that a cycle leads back to it.
    return this.#copy(value, key, depth + 1, (copy) => {
      copies.set(scope, copy);
      return copy;
    });
  }

  #copy(value: object, key: Key | undefined, depth: number, note: <Copy>(copy: Copy) => Copy): unknown {
    const tag = tagOf(value);
    if (value instanceof Error || tag === 'Error')
      return this.#fillError(value as Error, note(new Error()), key, depth);
    if (tag === 'Uint8Array') return this.#editBytes(value as Uint8Array, key);
    if (tag === 'Date') return this.#editSpelled(new Date(+value), `${(value as Date).toJSON()}`, key);
    if (tag === 'RegExp') return this.#editSpelled(value, `${value}`, key);
    if (PAIR_LISTS.includes(tag)) return this.#fillFields(fieldsOf(value as Pairs), note({}), key, depth);
    if (tag === 'String' || tag === 'Number' || tag === 'Boolean')
      return this.edit(value.valueOf(), key, depth);
    const json = typeof (value as Fields).toJSON === 'function' ? (value as Date).toJSON(key?.name) : value;
    if (json !== value) return this.#copyJson(json, key, depth, note);
    if (tag === 'Map') return this.#fillMap(value as Map<unknown, unknown>, note(new Map()), key, depth);
    if (tag !== 'Set' && !Array.isArray(value)) return this.#fillFields(value, note({}), key, depth);
    const items = note(tag === 'Set' ? new Set() : ([] as unknown[]));
    for (const item of value as Iterable<unknown>) {
      const edited = this.edit(item, key, depth);
      if (Array.isArray(items)) items.push(edited);
      else items.add(edited);
    }
    return items;
  }

  /** `toJSON` makes a new object each time, so its copy is noted as that of the object that has the method. */
  #copyJson(json: unknown, key: Key | undefined, depth: number, note: <Copy>(copy: Copy) => Copy): unknown {
    if (Array.isArray(json)) return this.#copy([...json], key, depth, note);
    return isObject(json) && tagOf(json) === 'Object'
      ? this.#fillFields(json, note({}), key, depth)
      : this.edit(json, key, depth);
  }

  /** The value itself, or a string if its spelling has a match. */
  #editSpelled(value: unknown, spelling: string, key: Key | undefined): unknown {
    const edited = this.#editString(spelling, key);
    return edited === spelling ? value : edited;
  }

  #editBytes(bytes: Uint8Array, key: Key | undefined): unknown {
    const text = new TextDecoder().decode(bytes);
    const edited = this.#editString(text, key);
    return edited === text ? bytes : new TextEncoder().encode(edited);
  }

  /** Loggers keep their own fields under symbols, so those are copied too. */
  #fillFields(value: object, copy: object, parent: Key | undefined, depth: number): object {
    const keys = new UniqueKeys();
    for (const key of Reflect.ownKeys(value)) {
      if (!isEnumerable(value, key)) continue;
      const item = Reflect.get(value, key);
      if (typeof key === 'symbol') define(copy, key, this.edit(item, undefined, depth));
      // The method would give what it knows, and not what the copy holds.
      else if (key !== 'toJSON' || typeof item !== 'function')
        define(copy, keys.claim(key, this.#editString(key)), this.edit(item, keyIn(parent, key), depth));
    }
    return copy;
  }

  #fillMap(
    value: Map<unknown, unknown>,
    copy: Map<unknown, unknown>,
    parent: Key | undefined,
    depth: number,
  ): object {
    const keys = new UniqueKeys();
    for (const [key, item] of value) {
      const edited = this.edit(key, undefined, depth);
      copy.set(
        typeof edited === 'string' ? keys.claim(`${key}`, edited) : edited,
        this.edit(item, typeof key === 'string' ? keyIn(parent, key) : parent, depth),
      );
    }
    return copy;
  }

  #fillError(error: Error, copy: Error, parent: Key | undefined, depth: number): Error {
    // A DOMException's getters work on no other object.
    if (tagOf(error) !== 'DOMException') Object.setPrototypeOf(copy, Object.getPrototypeOf(error));
    for (const key of new Set(['name', 'message', 'stack', ...Reflect.ownKeys(error)])) {
      if (!isEnumerable(error, key))
        define(copy, key, this.edit(Reflect.get(error, key), undefined, depth), false);
    }
    this.#fillFields(error, copy, parent, depth);
    if ('toJSON' in error && typeof error.toJSON === 'function') {
      const json = this.edit(error.toJSON(), undefined, depth);
      define(copy, 'toJSON', () => json, false);
    }
    return copy;
  }
}

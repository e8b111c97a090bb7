// The people whom a server knows, and the checks of what an operator says about them.
import { utf8Length } from '../../support/text-length.js';

export interface Person {
  /** The author of this person's commits. */
  name: string;
  /** `view` searches, and reads entries, history and hits. `publish` also writes. */
  role: 'view' | 'publish';
  /** This person's bearer token. Someone whom only a proxy names needs none. */
  token?: string;
  /** The only dictionaries that this person may use. Default all. */
  dictionaries?: readonly string[];
}

const FIELDS = ['name', 'role', 'token', 'dictionaries'];
/** As long as the author of a commit may be. */
const MAX_NAME_BYTES = 256;
/** The characters that a header carries unchanged. */
const TOKEN = /^[\x21-\x7e]+$/;

export function requireToken(token: unknown, name: string): string {
  if (typeof token === 'string' && TOKEN.test(token)) return token;
  throw new TypeError(`${name} must be one or more printable ASCII characters, with no space`);
}

/** Gives a copy. No message quotes a token. */
export function requirePeople(people: unknown, sharedToken: string | undefined, hasProxy: boolean): Person[] {
  if (!Array.isArray(people) || people.length === 0) {
    throw new TypeError('people must be a list of one or more { name, role, token, dictionaries }');
  }
  const names = new Set<string>();
  const tokens = new Set([sharedToken]);
  return people.map((given, index) => {
    const place = `people[${index}]`;
    const person = requirePerson(given, place, hasProxy);
    if (names.has(person.name)) throw new TypeError(`${place} has the name of an earlier person`);
    if (person.token !== undefined && tokens.has(person.token)) {
      throw new TypeError(`${place} has a token that is already in use`);
    }
    names.add(person.name);
    tokens.add(person.token);
    return person;
  });
}

function requirePerson(given: unknown, place: string, hasProxy: boolean): Person {
  if (
    typeof given !== 'object' ||
    given === null ||
    Object.keys(given).some((key) => !FIELDS.includes(key))
  ) {
    throw new TypeError(`${place} must be an object with no fields but ${FIELDS.join(', ')}`);
  }
  const { name, role, token, dictionaries } = given as Record<string, unknown>;
  if (!isName(name) || utf8Length(name) > MAX_NAME_BYTES) {
    throw new TypeError(`${place}.name must be a name of at most ${MAX_NAME_BYTES} bytes`);
  }
  if (role !== 'view' && role !== 'publish') throw new TypeError(`${place}.role must be view or publish`);
  const person: Person = { name, role };
  if ('token' in given || !hasProxy) person.token = requireToken(token, `${place}.token`);
  // A list that failed to load must not mean "all of them".
  if ('dictionaries' in given) {
    if (!Array.isArray(dictionaries) || dictionaries.length === 0 || !dictionaries.every(isName)) {
      throw new TypeError(`${place}.dictionaries must be a list of one or more names. For all, leave it out`);
    }
    person.dictionaries = [...dictionaries];
  }
  return person;
}

function isName(value: unknown): value is string {
  return typeof value === 'string' && value.trim() !== '';
}

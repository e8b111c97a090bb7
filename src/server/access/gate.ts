// Who a request is from, and what that caller may do. Both protocols ask here before they read a body.
import { requireBoolean } from '../../support/options.js';
import type { AccessSettings } from '../options.js';
import { RequestError } from '../request-error.js';
import { type Person, requirePeople, requireToken } from './people.js';

/** Each role may do all that those before it may. */
const ROLES = ['search', 'view', 'publish'] as const;
export type Role = (typeof ROLES)[number];

export interface Caller {
  /** Verified by the person's token or by the proxy. The shared token names nobody. */
  readonly name?: string;
  readonly role: Role;
  /** Undefined for all. */
  readonly dictionaries?: readonly string[];
  readonly via: 'token' | 'proxy' | 'none';
}

/** Reads a header, or gRPC metadata, by its lower-case name. */
export type HeaderReader = (name: string) => string | undefined;

const BEARER = /^bearer +(\S+)$/i;
const HEADER_NAME = /^[\w-]+$/;
const utf8 = new TextDecoder();

export class Gate {
  readonly signOutUrl: string | undefined;
  readonly #token: string | undefined;
  readonly #people: readonly Person[] | undefined;
  readonly #userHeader: string | undefined;
  readonly #isWritable: boolean;
  /** The role of everyone, on a server that asks for no credentials. */
  readonly #openRole: Role | undefined;

  constructor(options: AccessSettings, canWrite: boolean) {
    const { token, people, userHeader, signOutUrl } = options;
    // A secret that is missing from the environment is `undefined`, and must not switch its check off.
    if ('token' in options && token !== false) this.#token = requireToken(token, 'token');
    if ('userHeader' in options) this.#userHeader = requireHeaderName(userHeader);
    const hasProxy = this.#userHeader !== undefined;
    if ('people' in options) this.#people = requirePeople(people, this.#token, hasProxy);
    if (signOutUrl !== undefined) this.signOutUrl = requireSignOutUrl(signOutUrl, hasProxy);
    this.#isWritable = !requireBoolean('readOnly', options.readOnly) && canWrite;
    const exposesEntries = requireBoolean('exposeEntries', options.exposeEntries);
    if (this.#token !== undefined || this.#people || hasProxy) return;
    // Whoever may change the keywords may read them. A public search service keeps them to itself.
    this.#openRole = token === false && this.#isWritable ? 'publish' : exposesEntries ? 'view' : 'search';
  }

  identify(header: HeaderReader): Caller {
    if (this.#openRole) return { role: this.#openRole, via: 'none' };
    const bearer = BEARER.exec(header('authorization') ?? '')?.[1] ?? '';
    const holder = this.#people?.find(({ token }) => token !== undefined && equalsSecret(bearer, token));
    if (holder) return this.#callerOf(holder, 'token');
    const isLetIn =
      this.#token === undefined ? this.#userHeader !== undefined : equalsSecret(bearer, this.#token);
    if (!isLetIn) throw new RequestError('UNAUTHENTICATED', 'the bearer token is missing or wrong');
    if (this.#userHeader === undefined) return this.#callerOf({ role: 'publish' }, 'token');
    // The shared token is now the proxy's, which adds it to every request. Alone it lets nobody in.
    const name = decodeHeader(header(this.#userHeader) ?? '');
    if (name === '') throw new RequestError('UNAUTHENTICATED', 'the proxy named nobody');
    if (!this.#people) return this.#callerOf({ name, role: 'publish' }, 'proxy');
    const person = this.#people.find((one) => one.name === name);
    if (!person) throw denied(`${name} is not one of this server's people`);
    return this.#callerOf(person, 'proxy');
  }

  requireRole({ name, role }: Caller, needed: Role): void {
    if (ROLES.indexOf(role) >= ROLES.indexOf(needed)) return;
    if (needed === 'view') {
      throw denied(
        'this server does not show its entries. Give it a token, or exposeEntries (--expose-entries)',
      );
    }
    if (!this.#isWritable) throw denied('this server is read-only');
    throw denied(
      name === undefined
        ? 'this server has no token, so it takes no writes. Give it a token, or token: false'
        : `${name} may view, but not publish`,
    );
  }

  #callerOf({ name, role, dictionaries }: Omit<Caller, 'via'>, via: Caller['via']): Caller {
    return { name, role: this.#isWritable ? role : 'view', dictionaries, via };
  }
}

/** `undefined` is what has no name: a fixed matcher, or the server as a whole. */
export function mayUse({ dictionaries }: Caller, dictionary: string | undefined): boolean {
  return dictionaries === undefined || (dictionary !== undefined && dictionaries.includes(dictionary));
}

/** The refusal is the same whether or not the dictionary exists. */
export function requireUse(caller: Caller, dictionary: string | undefined): void {
  if (!mayUse(caller, dictionary)) {
    throw denied(`${caller.name} may use only these dictionaries: ${JSON.stringify(caller.dictionaries)}`);
  }
}

function denied(message: string): RequestError {
  return new RequestError('PERMISSION_DENIED', message);
}

function requireHeaderName(name: unknown): string {
  if (typeof name === 'string' && HEADER_NAME.test(name)) return name.toLowerCase();
  throw new TypeError('userHeader must be the name of a header, such as X-Forwarded-User');
}

/** The console makes a link of it, so it may not be `javascript:`. */
function requireSignOutUrl(url: string, hasProxy: boolean): string {
  if (!hasProxy) throw new TypeError('signOutUrl needs userHeader');
  if (typeof url === 'string' && /^(\/|https?:\/\/)/.test(url)) return url;
  throw new TypeError('signOutUrl must start with /, http:// or https://');
}

/** A header's value comes as one character for each byte, and proxies send names in UTF-8. */
function decodeHeader(value: string): string {
  return value.replace(/[\x80-\xff]+/g, (run) => utf8.decode(Uint8Array.from(run, (c) => c.charCodeAt(0))));
}

/** Compares in constant time, so that the time taken does not reveal how much of a guess was right. */
function equalsSecret(given: string, secret: string): boolean {
  let difference = given.length ^ secret.length;
  for (let i = 0; i < secret.length; i++) difference |= given.charCodeAt(i) ^ secret.charCodeAt(i);
  return difference === 0;
}

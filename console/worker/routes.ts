// The server's routes, as calls with the library's names for fields.
import type { Entry } from 'acor-wasm';
import { type Catalog, type Commit, type Comparison, SIGNED_OUT, type Signature } from '../model.js';

type Body = Record<string, unknown>;
export type Send = (path: string, body?: Body) => Promise<Response>;

/** Another version became the live one first. */
export class Conflict extends Error {}

const MAX_CHANGES = 10_000;

export function overHttp(token: string): Send {
  return async (path, body) => {
    if (!/^[\x21-\x7e]*$/.test(token)) return new Response(null, { status: 401 });
    const request = { headers: { authorization: `Bearer ${token}` } };
    const post = body && { method: 'POST', body: JSON.stringify(body) };
    return fetch(path, { ...request, ...post }).catch(() => {
      throw new Error('The server cannot be reached.');
    });
  };
}

async function succeeded(sent: Promise<Response>): Promise<Response> {
  const response = await sent;
  if (response.ok) return response;
  if (response.status === 401)
    throw Object.assign(new Error('That token is not accepted.'), { name: SIGNED_OUT });
  const { error } = await response.json().catch(() => ({ error: `it answered ${response.status}` }));
  throw new (response.status === 409 ? Conflict : Error)(`The server refused: ${error}.`);
}

/** An entry's `data` is the user's, and keeps its names. */
function inCamelCase(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inCamelCase);
  if (typeof value !== 'object' || value === null) return value;
  const fields = Object.entries(value).map(([name, field]) => [
    name.replace(/_(.)/g, (_, letter) => letter.toUpperCase()),
    name === 'data' ? field : inCamelCase(field),
  ]);
  return Object.fromEntries(fields);
}

async function call<Reply>(send: Send, path: string, body?: Body): Promise<Reply> {
  return inCamelCase(await (await succeeded(send(path, body))).json()) as Reply;
}

export async function listDictionaries(send: Send): Promise<Catalog> {
  const reply = await call<{ dictionaries: { name: string }[]; readOnly: boolean }>(
    send,
    'v1/dictionaries',
    {},
  );
  return { names: reply.dictionaries.map(({ name }) => name), isReadOnly: reply.readOnly };
}

export async function createDictionary(send: Send, name: string, caseSensitive: boolean): Promise<void> {
  await call(send, 'v1/dictionaries/create', { name, case_sensitive: caseSensitive });
}

export class DictionaryRoutes {
  readonly #send: Send;

  constructor(send: Send, name: string) {
    this.#send = (path, body) => send(`dictionaries/${encodeURIComponent(name)}/v1/${path}`, body);
  }

  status(): Promise<{ activeVersion: string; reason?: string }> {
    return call(this.#send, 'status');
  }

  entries(version: string, search: string, offset: number, limit: number) {
    const query = { version, search, in_details: true, offset, limit };
    return call<{ entries: Entry[]; total: number }>(this.#send, 'versioned/entries', query);
  }

  history(before: number, limit: number): Promise<{ commits: Commit[]; nextBefore: number }> {
    return call(this.#send, 'versioned/history', { before, limit });
  }

  /** Without `to`, compares with the version that is live in the store. */
  compare(from: string, to?: string, limit = MAX_CHANGES): Promise<Comparison> {
    return call(this.#send, 'versioned/compare', { from, to, limit });
  }

  async snapshot(onShare: (share: number | undefined) => void, version?: string): Promise<Blob> {
    const response = await succeeded(this.#send('versioned/snapshot', { version }));
    const total = Number(response.headers.get('content-length'));
    let received = 0;
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, output) {
        received += chunk.length;
        onShare(total ? received / total : undefined);
        output.enqueue(chunk);
      },
    });
    return new Response(response.body?.pipeThrough(counter)).blob();
  }

  update(expected: string, changes: { add: (string | Entry)[]; remove: string[] }, signature: Signature) {
    return this.#write('update', { ...changes, ...signature, expected_version: expected });
  }

  rollback(expected: string, version: string, signature: Signature) {
    return this.#write('rollback', { version, ...signature, expected_version: expected });
  }

  async #write(route: string, body: Body): Promise<void> {
    const { outcome } = await call<{ outcome?: string }>(this.#send, `versioned/${route}`, body);
    if (outcome === 'unknown')
      throw new Error('The store did not say whether it took the change. See the history.');
  }
}

// Every request to the server goes through here, and every way in which one fails gets its words here.
import { OUTAGE, SIGNED_OUT } from '../../shared/model.js';
import { sentence } from '../../shared/words.js';

export type Body = Record<string, unknown>;
export interface Message {
  dictionary?: string;
  body?: Body;
  signal?: AbortSignal;
}
export type Send = (path: string, message: Message) => Promise<Response>;

/** The server understood the request, and said no. */
export class Refusal extends Error {
  readonly status: number;
  readonly code: string | undefined;

  constructor(message: string, status: number, code: string | undefined) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** These hold users' own names, or the library's. */
const VERBATIM = ['data', 'policy'];

function named(name: string, message: string): Error {
  return Object.assign(new Error(message), { name });
}

export function serverOutage(): never {
  throw named(OUTAGE, 'The server cannot be reached.');
}

export function requestOf(path: string, { dictionary, body, signal }: Message): Request {
  const headers =
    dictionary === undefined ? undefined : { 'acor-dictionary': encodeURIComponent(dictionary) };
  const post = body && { method: 'POST', body: JSON.stringify(body) };
  return new Request(path, { headers, signal, ...post });
}

/** With no token it sends none, since a proxy may say who the person is. */
export function overHttp(token: string): Send {
  return async (path, message) => {
    if (!/^[\x21-\x7e]*$/.test(token)) return new Response(null, { status: 401 });
    const request = requestOf(path, message);
    if (token !== '') request.headers.set('authorization', `Bearer ${token}`);
    return fetch(request).catch(serverOutage);
  };
}

async function failureOf(response: Response): Promise<Error> {
  const { status } = response;
  const { error, code } = await response.json().catch(() => ({}));
  if (status === 401) return named(SIGNED_OUT, 'That token is not accepted.');
  // The server's own failures are JSON, so any other comes from something in front of it.
  if (typeof error !== 'string') return named(OUTAGE, `The server cannot be reached (status ${status}).`);
  if (code === 'MAINTENANCE') return named(OUTAGE, 'The dictionary is being tidied, which takes a moment.');
  if (code === 'UNAVAILABLE' || status === 504)
    return named(OUTAGE, 'The store that holds the lists cannot be reached.');
  if (status === 503) return named(OUTAGE, 'The server is busy, or not ready yet.');
  return new Refusal(sentence(`the server refused: ${error}`), status, code);
}

export async function succeeded(sent: Promise<Response>): Promise<Response> {
  const response = await sent;
  if (!response.ok) throw await failureOf(response);
  return response;
}

function inCamelCase(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inCamelCase);
  if (typeof value !== 'object' || value === null) return value;
  const fields = Object.entries(value).map(([name, field]) => [
    name.replace(/_(.)/g, (_, letter) => letter.toUpperCase()),
    VERBATIM.includes(name) ? field : inCamelCase(field),
  ]);
  return Object.fromEntries(fields);
}

/** The reply has the library's names for fields. */
export async function call<Reply>(send: Send, path: string, body?: Body, timeoutMs?: number): Promise<Reply> {
  const signal = timeoutMs ? AbortSignal.timeout(timeoutMs) : undefined;
  const response = await succeeded(send(path, { body, signal }));
  return inCamelCase(await response.json().catch(serverOutage)) as Reply;
}

/** For `catch`, where the refusal of a thing that is not there is an answer. */
export function ifAbsent(error: unknown): undefined {
  if (error instanceof Refusal && (error.status === 404 || error.code === 'INVALID_VERSION'))
    return undefined;
  throw error;
}

// The body of a request or of a reply that is not streamed, from bytes to a value and back.
import { Refusal, requireUtf8 } from '../models/refusal.js';

/** A body is held whole. The providers take 32 to 50 MB. */
export const MAX_BODY_BYTES = 64 << 20;

/** They describe the bytes before they were decoded and edited. */
const STALE_HEADERS = [
  'content-length',
  'content-encoding',
  'transfer-encoding',
  'content-md5',
  'content-digest',
  'repr-digest',
  'digest',
  'etag',
];
const MAY_BE_JSON = /^(?:text\/|application\/(?:[\w.-]+\+)?json\b|$)/i;

/** An integer of 16 digits or more does not fit a number. It crosses `JSON.parse` as a string with this before it. */
const MARK = '\ufdd0';
const MAY_HAVE_LONG_INTEGER = /[:,[]\s*-?\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const LONG_INTEGER = /^-?\d{16,400}$/;
const MARKED_INTEGER = /(?<!\\)"\ufdd0(-?[1-9]\d{15,399})"(?!:)/g;

export function freshHeaders(headers: Headers): Headers {
  const fresh = new Headers(headers);
  for (const name of STALE_HEADERS) fresh.delete(name);
  return fresh;
}

export function contentTypeOf(message: Request | Response): string {
  return message.headers.get('content-type') ?? '';
}

export function mayBeJson(message: Request | Response): boolean {
  return MAY_BE_JSON.test(contentTypeOf(message));
}

export async function readBytes(message: Request | Response): Promise<Uint8Array<ArrayBuffer>> {
  let length = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      length += chunk.length;
      if (length > MAX_BODY_BYTES)
        throw new Refusal('unsearchable', `the body is longer than ${MAX_BODY_BYTES} bytes`);
      output.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(message.body?.pipeThrough(limit)).arrayBuffer());
}

export function textOf(bytes: Uint8Array, message: Request | Response): string {
  return requireUtf8(bytes, contentTypeOf(message), 'the body');
}

/** Keeps every digit of an integer. Undefined if the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    const value = JSON.parse(text);
    if (!MAY_HAVE_LONG_INTEGER.test(text)) return value;
    const marked = text.replace(STRING_OR_NUMBER, (token) =>
      LONG_INTEGER.test(token) ? `"${MARK}${token}"` : token,
    );
    return JSON.parse(marked, (_, item) =>
      typeof item === 'string' && item[0] === MARK && LONG_INTEGER.test(item.slice(1))
        ? BigInt(item.slice(1))
        : item,
    );
  } catch {
    return undefined;
  }
}

export function stringifyJson(value: unknown): string {
  let hasLongInteger = false;
  const text = JSON.stringify(value, (_, item) => {
    if (typeof item !== 'bigint') return item;
    hasLongInteger = true;
    return MARK + item;
  });
  return hasLongInteger ? text.replace(MARKED_INTEGER, '$1') : text;
}

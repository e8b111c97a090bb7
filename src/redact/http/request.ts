// What is sent to a provider: the query of its URL, and its body.
import type { BodyEditor } from '../models/body-editor.js';
import { BODY, QUERY } from '../models/provider-shapes.js';
import { Refusal } from '../models/refusal.js';
import { isObject } from '../value.js';
import {
  contentTypeOf,
  freshHeaders,
  mayBeJson,
  parseJson,
  readBytes,
  stringifyJson,
  textOf,
} from './bodies.js';

type Input = string | URL | Request;

/** Gives the arguments for the `fetch` that is wrapped. What `init` has for a runtime, such as a dispatcher, stays. */
export async function editRequest(
  input: Input,
  init: RequestInit | undefined,
  editor: BodyEditor,
  allowsUnsearched: boolean,
): Promise<[Input, RequestInit]> {
  const request = new Request(input, init);
  const { method, redirect } = request;
  const signal = init?.signal ?? (input instanceof Request ? input.signal : undefined);
  const url = editQuery(request.url, editor);
  const { body, isEdited } = await editBody(request, editor, allowsUnsearched);
  const headers = isEdited ? freshHeaders(request.headers) : new Headers(request.headers);
  // The runtime asks for the encodings that it can decode. A proxy's caller may ask for others.
  headers.delete('accept-encoding');
  const duplex = body instanceof ReadableStream ? { duplex: 'half' } : {};
  return [url ?? input, { ...init, ...duplex, method, redirect, signal, headers, body }];
}

/** Undefined if the URL needs no edit. */
function editQuery(href: string, editor: BodyEditor): string | undefined {
  const url = new URL(href);
  if (url.searchParams.has('starting_after'))
    throw new Refusal(
      'unsearchable',
      'a stream that is resumed may start inside a match. Read it from its start',
    );
  const given = [...url.searchParams];
  const edited = given.flatMap(([name, value]) => Object.entries(editor.edit({ [name]: value }, QUERY)));
  if (JSON.stringify(edited) === JSON.stringify(given)) return undefined;
  url.search = new URLSearchParams(edited).toString();
  return url.href;
}

async function editBody(
  request: Request,
  editor: BodyEditor,
  allowsUnsearched: boolean,
): Promise<{ body: BodyInit | undefined; isEdited: boolean }> {
  if (request.method === 'GET' || request.method === 'HEAD' || request.body === null)
    return { body: undefined, isEdited: false };
  if (!mayBeJson(request) || (request.headers.get('content-encoding') ?? 'identity') !== 'identity') {
    if (allowsUnsearched) return { body: request.body, isEdited: false };
    throw new Refusal(
      'unsearchable',
      'the body is not plain JSON or text. To send it as it is, set allowUnsearched',
    );
  }
  const bytes = await readBytes(request);
  let text: string;
  try {
    text = textOf(bytes, request);
  } catch (error) {
    if (allowsUnsearched) return { body: bytes, isEdited: false };
    throw error;
  }
  const value = parseJson(text);
  if (!allowsUnsearched && value === undefined && text !== '' && /json/i.test(contentTypeOf(request)))
    throw new Refusal('unsearchable', 'the body is not valid JSON');
  if (
    !allowsUnsearched &&
    isObject(value) &&
    [value.input, value.prompt].flat(2).some((item) => typeof item === 'number')
  )
    throw new Refusal('unsearchable', 'the input is token ids, which cannot be searched');
  return {
    body: isObject(value)
      ? stringifyJson(editor.edit(value, BODY))
      : editor.edit(text, value === undefined ? 'prose' : 'json'),
    isEdited: true,
  };
}

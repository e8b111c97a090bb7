// What comes back from a provider.
import type { BodyEditor } from '../models/body-editor.js';
import { BODY, ERROR } from '../models/provider-shapes.js';
import { isUtf8, Refusal } from '../models/refusal.js';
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
import { editEventStream } from './server-sent-events.js';

const EVENT_STREAM = /^text\/event-stream\b/i;
/** Streams of other shapes. Their pieces could each pass a search. */
const OTHER_STREAM = /ndjson|jsonl|json-seq|event-?stream/i;

export async function editReply(
  reply: Response,
  editor: BodyEditor,
  allowsUnsearched: boolean,
): Promise<Response> {
  if (reply.body === null) return reply;
  const contentType = contentTypeOf(reply);
  if (reply.ok && EVENT_STREAM.test(contentType) && isUtf8(contentType))
    return withBody(reply, editEventStream(reply.body, editor));
  if (reply.ok && (OTHER_STREAM.test(contentType) || !mayBeJson(reply))) {
    if (allowsUnsearched && !OTHER_STREAM.test(contentType)) return withBody(reply, reply.body);
    await reply.body.cancel();
    throw unsearchable();
  }
  try {
    const bytes = await readBytes(reply);
    return withBody(reply, editWhole(textOf(bytes, reply), reply.ok, editor, allowsUnsearched));
  } catch (error) {
    const refusal = Refusal.of(error);
    if (reply.ok || !refusal) throw error;
    // The status of an error tells the client whether to try again, so it stays.
    const replaced = withBody(reply, JSON.stringify(refusal));
    replaced.headers.set('content-type', 'application/json');
    return replaced;
  }
}

function editWhole(text: string, isOk: boolean, editor: BodyEditor, allowsUnsearched: boolean): string {
  const value = parseJson(text);
  if (isObject(value)) return stringifyJson(editor.edit(value, isOk ? BODY : ERROR));
  // An array, or lines of JSON or of events, may be the pieces of a stream.
  if (isOk && text !== '' && (!allowsUnsearched || /^\s*(?:[[{:]|data:|event:)/.test(text)))
    throw unsearchable();
  return editor.edit(text, 'prose');
}

function unsearchable(): Refusal {
  return new Refusal('unsearchable', 'the reply is neither a JSON object nor server-sent events');
}

function withBody(reply: Response, body: BodyInit): Response {
  const { status, statusText, url } = reply;
  const edited = new Response(body, { status, statusText, headers: freshHeaders(reply.headers) });
  return Object.defineProperty(edited, 'url', { value: url });
}

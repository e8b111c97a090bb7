// A streamed reply: each event is parsed, given to the editor of its protocol, and written again.
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import type { BodyEditor } from '../models/body-editor.js';
import { BODY, ERROR } from '../models/provider-shapes.js';
import { Refusal } from '../models/refusal.js';
import { typeOf } from '../models/shape.js';
import { ChatEditor } from '../streams/chat.js';
import { MessagesEditor } from '../streams/messages.js';
import type { EventEditor } from '../streams/open-texts.js';
import { ResponsesEditor } from '../streams/responses.js';
import { type Fields, isObject } from '../value.js';
import { MAX_BODY_BYTES, parseJson, stringifyJson } from './bodies.js';

const PROTOCOLS = [ChatEditor, ResponsesEditor, MessagesEditor];
const HEARTBEATS = ['ping', 'keepalive'];

export function editEventStream(
  body: ReadableStream<Uint8Array>,
  editor: BodyEditor,
): ReadableStream<Uint8Array> {
  const events = new EventStreamEditor(editor);
  const edit = new TransformStream<string, string>({
    transform: (text, output) => events.feed(text, output),
    // Clients read a last event that no empty line follows.
    flush: (output) => events.feed('\n\n', output),
  });
  const decode = new TextDecoderStream() as ReadableWritablePair<string, Uint8Array>;
  return body.pipeThrough(decode).pipeThrough(edit).pipeThrough(new TextEncoderStream());
}

class EventStreamEditor {
  readonly #editor: BodyEditor;
  #protocol: (typeof PROTOCOLS)[number] | undefined;
  #events: EventEditor | undefined;
  #nextNumber = 0;
  #written = '';
  readonly #parser = createParser({
    onEvent: (message) => this.#edit(message),
    // A comment keeps the connection open, and its text is of no use to a client.
    onComment: () => {
      this.#written += ':\n\n';
    },
    onRetry: (ms) => {
      this.#written += `retry: ${ms}\n\n`;
    },
    onError: () => {
      throw new Refusal(
        'unsearchable',
        'the stream is not server-sent events, or has an event that is too long',
      );
    },
    maxBufferSize: MAX_BODY_BYTES,
  });

  constructor(editor: BodyEditor) {
    this.#editor = editor;
  }

  /** A block ends the stream with an error that its client knows. Any other failure breaks it. */
  feed(text: string, output: TransformStreamDefaultController<string>): void {
    let isBlocked = false;
    try {
      this.#parser.feed(text);
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== 'blocked') throw error;
      const { code, message } = error;
      this.#write(
        { ...error.toJSON(), code, message, param: null, sequence_number: this.#nextNumber },
        'error',
      );
      isBlocked = true;
    }
    if (this.#written !== '') output.enqueue(this.#written);
    this.#written = '';
    if (isBlocked) output.terminate();
  }

  #edit({ event: name, id, data }: EventSourceMessage): void {
    if (data === '') return;
    if (data === '[DONE]') {
      for (const edited of this.#events?.end() ?? []) this.#write(edited, typeOf(edited));
      this.#written += 'data: [DONE]\n\n';
      return;
    }
    const event = parseJson(data);
    if (!isObject(event)) throw unknownShape();
    const edited = [...this.#editEvent(event)];
    for (const [i, each] of edited.entries()) {
      // An added event has a name of its own.
      const ownName = name && (name === event.type ? typeOf(each) : this.#editor.edit(name, 'prose'));
      this.#write(each, ownName, i === edited.length - 1 && id ? this.#editor.edit(id, 'token') : undefined);
    }
  }

  #editEvent(event: Fields): Iterable<Fields> {
    if (HEARTBEATS.includes(typeOf(event))) return [this.#editor.edit(event, BODY)];
    if (event.type === 'error' || (event.error && !event.choices)) {
      this.#events?.fail();
      return [this.#editor.editError(event, ERROR)];
    }
    this.#protocol ??= PROTOCOLS.find((protocol) => protocol.knows(event));
    if (!this.#protocol?.knows(event)) throw unknownShape();
    this.#events ??= new this.#protocol(this.#editor);
    return this.#events.push(event);
  }

  #write(event: Fields, name: string | undefined, id?: string): void {
    if (typeof event.sequence_number === 'number') this.#nextNumber = event.sequence_number + 1;
    const line = (field: string, value?: string) =>
      value ? `${field}: ${value.replace(/[\r\n]/g, ' ')}\n` : '';
    this.#written += `${line('event', name)}${line('id', id)}data: ${stringifyJson(event)}\n\n`;
  }
}

function unknownShape(): Refusal {
  return new Refusal('unsearchable', 'the stream is not one of Chat Completions, Responses or Messages');
}

// The events of OpenAI's Responses API.
import type { BodyEditor } from '../models/body-editor.js';
import { BODY } from '../models/provider-shapes.js';
import { typeOf } from '../models/shape.js';
import { Edited, type Fields, isObject } from '../value.js';
import { type EventEditor, OpenTexts } from './open-texts.js';

interface Place {
  /** The type and coordinates of the text's deltas. */
  head: Fields;
  /** Where a delta is an object of several texts, the name of this one. */
  field?: string;
}

const COORDINATES = ['item_id', 'output_index', 'content_index', 'summary_index', 'command_index'];
const FINISHED = ['response.completed', 'response.incomplete'];

export class ResponsesEditor implements EventEditor {
  readonly #editor: BodyEditor;
  readonly #texts: OpenTexts<Place>;
  /** The events that were added so far. Later ones are numbered after them. */
  #added = 0;

  static knows(event: Fields): boolean {
    return typeOf(event).startsWith('response.');
  }

  constructor(editor: BodyEditor) {
    this.#editor = editor;
    this.#texts = new OpenTexts(editor);
  }

  *push(event: Fields): Generator<Fields> {
    const type = typeOf(event);
    if (type === 'response.failed') this.fail();
    if (type.endsWith('.done') || FINISHED.includes(type)) {
      for (const held of this.#close(({ head }) => ends(event, head))) {
        yield this.#numbered(held, event);
        this.#added++;
      }
    }
    const edited = event.delta === undefined ? event : { ...event, delta: this.#editDelta(event) };
    yield this.#numbered(this.#editor.edit(edited, BODY), event);
  }

  end(): Iterable<Fields> {
    return this.#close(() => true);
  }

  fail(): void {
    this.#texts.drop();
  }

  #editDelta(event: Fields): unknown {
    const { type, delta } = event;
    if (type === 'response.audio.delta' && typeof delta === 'string') return new Edited(delta);
    const head = Object.fromEntries(
      ['type', ...COORDINATES].filter((name) => name in event).map((name) => [name, event[name]]),
    );
    const kind = /arguments\.delta$/.test(typeOf(event)) ? 'json' : 'prose';
    const edit = (piece: unknown, field?: string) =>
      typeof piece === 'string'
        ? this.#texts.push(JSON.stringify([head, field]), { head, field }, kind, piece)
        : piece;
    if (!isObject(delta)) return edit(delta);
    return Object.fromEntries(Object.entries(delta).map(([field, piece]) => [field, edit(piece, field)]));
  }

  *#close(isEnded: (place: Place) => boolean): Generator<Fields> {
    for (const [{ head, field }, rest] of this.#texts.close(isEnded)) {
      const delta = field === undefined ? new Edited(rest) : { [field]: new Edited(rest) };
      const logprobs = head.type === 'response.output_text.delta' ? { logprobs: [] } : {};
      yield this.#editor.edit({ ...head, delta, ...logprobs }, BODY);
    }
  }

  #numbered(edited: Fields, { sequence_number: number }: Fields): Fields {
    return typeof number === 'number' ? { ...edited, sequence_number: number + this.#added } : edited;
  }
}

/** Whether `event` says that the text with deltas like `head` is whole. */
function ends(event: Fields, head: Fields): boolean {
  const type = typeOf(event);
  if (FINISHED.includes(type)) return true;
  if (type === 'response.output_item.done') {
    const id = isObject(event.item) ? event.item.id : undefined;
    return head.output_index === undefined
      ? id !== undefined && head.item_id === id
      : head.output_index === event.output_index;
  }
  const isOwn = type.endsWith('_part.done') || type.replace(/done$/, 'delta') === head.type;
  return isOwn && COORDINATES.every((name) => event[name] === head[name]);
}

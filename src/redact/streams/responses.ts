// The events of OpenAI's Responses API.
import type { BodyEditor } from '../models/body-editor.js';
import { BODY } from '../models/provider-shapes.js';
import { StreamSeams, type TextEvents } from '../models/seams.js';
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

const TEXT_DELTA = 'response.output_text.delta';

const coordinatesOf = (event: Fields): Fields =>
  Object.fromEntries(COORDINATES.filter((name) => name in event).map((name) => [name, event[name]]));
const partIn = (event: Fields): Fields => (isObject(event.part) ? event.part : {});

const TEXT_EVENTS = {
  roleOf(event) {
    const type = typeOf(event);
    if (type === TEXT_DELTA && typeof event.delta === 'string') return 'delta';
    if (type === 'response.output_text.done') return 'end';
    if (partIn(event).type === 'output_text') return type.endsWith('.added') ? 'start' : 'end';
    return type.includes('annotation') ? 'aside' : 'other';
  },
  partOf: (event) => JSON.stringify(coordinatesOf(event)),
  textOf: (event) => event.delta as string,
  deltaOf: (part, delta) => ({ type: TEXT_DELTA, ...JSON.parse(part as string), delta, logprobs: [] }),
  withText: (event, delta) => ({ ...event, delta }),
} satisfies TextEvents;

export class ResponsesEditor implements EventEditor {
  readonly #editor: BodyEditor;
  readonly #texts: OpenTexts<Place>;
  /** The events that were added so far. Later ones are numbered after them. */
  #added = 0;
  #seams: StreamSeams;
  /** By part: the text of its deltas as they came, and after a match has been moved across a seam. */
  readonly #given = new Map<string, string>();
  readonly #mended = new Map<string, string>();

  static knows(event: Fields): boolean {
    return typeOf(event).startsWith('response.');
  }

  constructor(editor: BodyEditor) {
    this.#editor = editor;
    this.#texts = new OpenTexts(editor);
    this.#seams = new StreamSeams(editor.traffic.finder, TEXT_EVENTS);
  }

  *push(event: Fields): Generator<Fields> {
    if (event.type === 'response.failed') this.fail();
    noteDelta(this.#given, event);
    yield* this.#editAll([...this.#seams.push(event)]);
  }

  *end(): Generator<Fields> {
    yield* this.#editAll([...this.#seams.end()]);
    yield* this.#close(() => true);
  }

  fail(): void {
    this.#texts.drop();
    this.#seams = new StreamSeams(this.#editor.traffic.finder, TEXT_EVENTS);
  }

  *#editAll(events: Fields[]): Generator<Fields> {
    for (const [i, event] of events.entries()) {
      noteDelta(this.#mended, event);
      // A delta that a seam has added has no number, and takes that of the event after it.
      const number = events[i + 1]?.sequence_number;
      if (event.type === TEXT_DELTA && event.sequence_number === undefined && number !== undefined) {
        yield* this.#edit({ ...event, sequence_number: number });
        this.#added++;
      } else yield* this.#edit(this.#withMendedText(event));
    }
  }

  /** The events that end a part repeat its text. */
  #withMendedText(event: Fields): Fields {
    if (TEXT_EVENTS.roleOf(event) !== 'end') return event;
    const part = TEXT_EVENTS.partOf(event);
    const text = this.#mended.get(part);
    if (text === this.#given.get(part)) return event;
    return isObject(event.part) ? { ...event, part: { ...event.part, text } } : { ...event, text };
  }

  *#edit(event: Fields): Generator<Fields> {
    const type = typeOf(event);
    if (type.endsWith('.done') || FINISHED.includes(type)) {
      for (const held of this.#close(({ head }) => ends(event, head))) {
        yield this.#numbered(held, event);
        this.#added++;
      }
    }
    const edited = event.delta === undefined ? event : { ...event, delta: this.#editDelta(event) };
    yield this.#numbered(this.#editor.edit(edited, BODY), event);
  }

  #editDelta(event: Fields): unknown {
    const { type, delta } = event;
    if (type === 'response.audio.delta' && typeof delta === 'string') return new Edited(delta);
    const head = { type, ...coordinatesOf(event) };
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
      const logprobs = head.type === TEXT_DELTA ? { logprobs: [] } : {};
      yield this.#editor.edit({ ...head, delta, ...logprobs }, BODY);
    }
  }

  #numbered(edited: Fields, { sequence_number: number }: Fields): Fields {
    return typeof number === 'number' ? { ...edited, sequence_number: number + this.#added } : edited;
  }
}

function noteDelta(texts: Map<string, string>, event: Fields): void {
  if (TEXT_EVENTS.roleOf(event) !== 'delta') return;
  const part = TEXT_EVENTS.partOf(event);
  texts.set(part, (texts.get(part) ?? '') + event.delta);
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

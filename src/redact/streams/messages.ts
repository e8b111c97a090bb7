// The events of Anthropic's Messages API.
import type { BodyEditor } from '../models/body-editor.js';
import { BODY } from '../models/provider-shapes.js';
import { Refusal } from '../models/refusal.js';
import { StreamSeams, type TextEvents } from '../models/seams.js';
import { type TextKind, typeOf } from '../models/shape.js';
import { signatureOf } from '../models/signed-reasoning.js';
import { type Fields, isObject } from '../value.js';
import { type EventEditor, OpenTexts } from './open-texts.js';

interface Place {
  index: unknown;
  type: string;
  field: string;
}

const EVENT = /^(?:message_(?:start|delta|stop)|content_block_(?:start|delta|stop))$/;
/** For each type of delta that is a piece of a text: its field, and what the text is. */
const PIECES = new Map<string, [string, TextKind]>([
  ['text_delta', ['text', 'prose']],
  ['thinking_delta', ['thinking', 'reasoning']],
  ['input_json_delta', ['partial_json', 'json']],
]);
const WHOLE_DELTAS = ['signature_delta', 'citations_delta', 'compaction_delta'];

const deltaIn = (event: Fields): Fields => (isObject(event.delta) ? event.delta : {});
const blockIn = (event: Fields): Fields => (isObject(event.content_block) ? event.content_block : {});
const deltaEvent = ({ index, type, field }: Place, text: string): Fields => ({
  type: 'content_block_delta',
  index,
  delta: { type, [field]: text },
});

const TEXT_EVENTS: TextEvents = {
  roleOf(event) {
    if (event.type === 'content_block_stop') return 'end';
    if (blockIn(event).type === 'text') return 'start';
    const { type, text } = deltaIn(event);
    if (type === 'text_delta' && typeof text === 'string') return 'delta';
    return type === 'citations_delta' ? 'aside' : 'other';
  },
  partOf: (event) => event.index,
  textOf: (event) => deltaIn(event).text as string,
  deltaOf: (index, text) => deltaEvent({ index, type: 'text_delta', field: 'text' }, text),
  withText: (event, text) => ({ ...event, delta: { ...deltaIn(event), text } }),
};

export class MessagesEditor implements EventEditor {
  readonly #editor: BodyEditor;
  readonly #texts: OpenTexts<Place>;
  #seams: StreamSeams;

  static knows(event: Fields): boolean {
    return EVENT.test(typeOf(event));
  }

  constructor(editor: BodyEditor) {
    this.#editor = editor;
    this.#texts = new OpenTexts(editor);
    this.#seams = new StreamSeams(editor.traffic.finder, TEXT_EVENTS);
  }

  *push(event: Fields): Generator<Fields> {
    for (const each of withEmptyStart(event))
      for (const mended of this.#seams.push(each)) yield* this.#edit(mended);
  }

  *end(): Generator<Fields> {
    for (const mended of this.#seams.end()) yield* this.#edit(mended);
    yield* this.#close();
  }

  fail(): void {
    this.#texts.drop();
    this.#seams = new StreamSeams(this.#editor.traffic.finder, TEXT_EVENTS);
  }

  *#edit(event: Fields): Generator<Fields> {
    const { type, index } = event;
    const delta = deltaIn(event);
    const [field, kind] = PIECES.get(typeOf(delta)) ?? [];
    if (field && kind && typeof delta[field] === 'string') {
      const place = { index, type: typeOf(delta), field };
      const text = this.#texts.push(`${index} ${field}`, place, kind, delta[field]);
      yield this.#editor.edit({ ...event, delta: { ...delta, [field]: text } }, BODY);
      return;
    }
    if (type === 'content_block_delta' && !WHOLE_DELTAS.includes(typeOf(delta)))
      throw new Refusal('unsearchable', 'the stream has a kind of delta that is not known');
    // A signature comes after the reasoning that it signs.
    this.#texts.sign(`${index} thinking`, signatureOf(delta));
    if (type === 'content_block_stop' || delta.type === 'signature_delta')
      yield* this.#close((place) => place.index === index);
    else if (type === 'message_delta' || type === 'message_stop') yield* this.#close();
    yield this.#editor.edit(event, BODY);
  }

  *#close(isEnded?: (place: Place) => boolean): Generator<Fields> {
    for (const [place, rest] of this.#texts.close(isEnded)) yield deltaEvent(place, rest);
  }
}

/** Text that a block starts with goes on in its deltas, so it becomes the first of them. */
function withEmptyStart(event: Fields): Fields[] {
  const block = blockIn(event);
  const field = typeOf(block);
  const text = block[field];
  if ((field !== 'text' && field !== 'thinking') || typeof text !== 'string' || !text || signatureOf(block))
    return [event];
  return [
    { ...event, content_block: { ...block, [field]: '' } },
    deltaEvent({ index: event.index, type: `${field}_delta`, field }, text),
  ];
}

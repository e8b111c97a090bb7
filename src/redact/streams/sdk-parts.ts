// The parts of a model's stream in the AI SDK.
import type { BodyEditor } from '../models/body-editor.js';
import { Refusal } from '../models/refusal.js';
import { SDK_PART } from '../models/sdk-shapes.js';
import { StreamSeams, type TextEvents } from '../models/seams.js';
import { type TextKind, typeOf } from '../models/shape.js';
import { signatureOf } from '../models/signed-reasoning.js';
import { type Edited, type Fields, isObject, requireDepth } from '../value.js';
import { type EventEditor, OpenTexts } from './open-texts.js';

interface Place {
  name: string;
  id: unknown;
}

const STREAMED = /^(text|reasoning|tool-input)-(start|delta|end)$/;

const TEXT_EVENTS: TextEvents = {
  roleOf(part) {
    const [, name, stage] = STREAMED.exec(typeOf(part)) ?? [];
    if (name === 'text') return stage as 'start' | 'delta' | 'end';
    return part.type === 'source' ? 'aside' : 'other';
  },
  partOf: (part) => part.id,
  textOf: (part) => part.delta as string,
  deltaOf: (id, delta) => ({ type: 'text-delta', id, delta }),
  withText: (part, delta) => ({ ...part, delta }),
};

export class SdkPartsEditor implements EventEditor {
  readonly #editor: BodyEditor;
  readonly #textKind: TextKind;
  readonly #texts: OpenTexts<Place>;
  readonly #seams: StreamSeams;
  /** The tools whose input is free text. */
  readonly #proseInputs = new Set<unknown>();
  /** No text has come since the last error. The SDK reports a chunk that it cannot parse, and goes on. */
  #hasFailed = false;

  constructor(editor: BodyEditor, textKind: TextKind) {
    this.#editor = editor;
    this.#textKind = textKind;
    this.#texts = new OpenTexts(editor);
    this.#seams = new StreamSeams(editor.traffic.finder, TEXT_EVENTS);
  }

  *push(part: Fields): Generator<Fields> {
    // A raw part is the provider's chunk as it came.
    if (part.type !== 'raw') for (const mended of this.#seams.push(part)) yield* this.#edit(mended);
  }

  *end(): Generator<Fields> {
    for (const mended of this.#seams.end()) yield* this.#edit(mended);
    yield* this.#close();
  }

  fail(): void {
    this.#hasFailed = true;
  }

  *#edit(part: Fields): Generator<Fields> {
    const { type, id } = part;
    const [, name, stage] = STREAMED.exec(typeOf(part)) ?? [];
    if (stage === 'delta') {
      yield* this.#editDelta(part, name);
      return;
    }
    if (typeOf(part).endsWith('-delta') || !type)
      throw new Refusal('unsearchable', 'the stream has a kind of part that is not known');
    if (part.inputEncoding === 'text') this.#proseInputs.add(id);
    if (stage === 'end') {
      this.#texts.sign(`${name} ${id}`, signatureOf(part));
      yield* this.#close((place) => place.name === name && place.id === id);
    } else if (type === 'tool-call')
      yield* this.#close((place) => place.name === 'tool-input' && place.id === part.toolCallId);
    else if (type === 'finish') yield* this.#close();
    else if (type === 'error') this.fail();
    yield type === 'error' ? this.#editor.editError(part, SDK_PART) : this.#editor.edit(part, SDK_PART);
  }

  *#editDelta(part: Fields, name: string): Generator<Fields> {
    const { id, providerMetadata } = part;
    const piece = part.delta as string;
    this.#hasFailed = false;
    const delta = this.#texts.push(`${name} ${id}`, { name, id }, this.#kindOf(name, id), piece);
    this.#texts.sign(`${name} ${id}`, signatureOf(part));
    // An empty delta may carry a signature.
    if (providerMetadata) {
      const metadata = piece ? withPiece(providerMetadata, piece, delta, 0) : providerMetadata;
      yield this.#editor.edit({ ...part, delta, providerMetadata: metadata }, SDK_PART);
    } else if (delta.text !== '') yield this.#editor.edit({ ...part, delta }, SDK_PART);
  }

  #kindOf(name: string, id: unknown): TextKind {
    if (name === 'tool-input') return this.#proseInputs.has(id) ? 'prose' : 'json';
    return name === 'text' ? this.#textKind : 'reasoning';
  }

  *#close(isEnded?: (place: Place) => boolean): Generator<Fields> {
    for (const [{ name, id }, delta] of this.#texts.close(isEnded))
      if (!this.#hasFailed) yield { type: `${name}-delta`, id, delta };
  }
}

/** Metadata may repeat its delta, as OpenRouter's does, and a piece that is searched alone shows no match. */
function withPiece(metadata: unknown, piece: string, edited: Edited, depth: number): unknown {
  if (metadata === piece) return edited;
  requireDepth(depth);
  const replace = (item: unknown) => withPiece(item, piece, edited, depth + 1);
  if (Array.isArray(metadata)) return metadata.map(replace);
  if (!isObject(metadata)) return metadata;
  return Object.fromEntries(Object.entries(metadata).map(([key, item]) => [key, replace(item)]));
}

// Edits a copy of one request, or of one reply with all of its events. A shape says what to leave alone.
import type { EditedText } from '../editor.js';
import { editText, rewriterOf } from '../json/reader.js';
import { type Key, keyIn } from '../key.js';
import { UniqueKeys } from '../unique-keys.js';
import { define, Edited, type Fields, isObject, requireDepth, ValueEditor } from '../value.js';
import { editFile } from './files.js';
import { mendParts } from './seams.js';
import { JSON_SCHEMA, type Shape, type TextKind, type Treatment, treatmentOf } from './shape.js';
import { SignedReasoning, signatureOf } from './signed-reasoning.js';
import type { Direction, Traffic } from './traffic.js';

/** Protocols gain fields, and a list with "Max" on it must not rename `max_tokens`. */
const FIELD_NAME = /^[a-z_$][\w$-]*$/;

export class BodyEditor {
  readonly traffic: Traffic;
  readonly signed: SignedReasoning;
  readonly #side: 'request' | 'reply' | 'error';
  readonly #direction: Direction;
  /** What each text became, so that one that is repeated agrees even if the list or the replacement has changed. */
  readonly #repeats = new Map<string, string>();

  constructor(traffic: Traffic, side: 'request' | 'reply' | 'error', signed = new SignedReasoning()) {
    this.traffic = traffic;
    this.signed = signed;
    this.#side = side;
    this.#direction = side === 'error' ? { text: traffic.error, reasoning: traffic.error } : traffic[side];
  }

  edit<Body>(body: Body, treatment: Treatment): Body {
    return this.#edit(body, treatment, {}, 0) as Body;
  }

  editError<Body>(body: Body, treatment: Treatment): Body {
    return new BodyEditor(this.traffic, 'error').edit(body, treatment);
  }

  /** For a text that arrives in pieces. Give its whole to `noteText` when it ends. */
  rewriter(kind: TextKind): EditedText {
    return rewriterOf(this.#editorOf(kind), { content: kind === 'json' ? 'json' : 'prose' });
  }

  noteText(kind: TextKind, text: string, edited: string, signature: string | undefined): void {
    if (kind === 'reasoning') {
      if (signature) this.signed.note(signature, text, edited);
    } else if (edited !== text && this.#side === 'reply') this.#repeats.set(text, edited);
  }

  #editorOf(kind: TextKind) {
    return kind === 'reasoning' ? this.#direction.reasoning : this.#direction.text;
  }

  #edit(value: unknown, treatment: Treatment, holder: Fields, depth: number, key?: Key): unknown {
    if (value instanceof Edited) return value.text;
    if (typeof treatment === 'object') return this.#editShaped(value, treatment, depth);
    switch (treatment) {
      case 'opaque':
        return value;
      case 'token':
        if (isNumber(value) || [value].flat().every(isToken)) return value;
        break;
      case 'emptied':
        return Array.isArray(value) ? [] : isObject(value) ? null : this.#editShaped(value, {}, depth);
      case 'omitted':
        return typeof value === 'object' || typeof value === 'string' ? undefined : value;
      case 'schemas':
        if (isObject(value)) return this.#editFields(value, { '*': JSON_SCHEMA }, depth, true);
        break;
      case 'url':
        return this.#edit(
          value,
          typeof value === 'string' && /^data:/i.test(value) ? 'file' : 'prose',
          holder,
          depth,
          key,
        );
      case 'file':
        if (typeof value !== 'string' && !(value instanceof URL || value instanceof Uint8Array)) break;
        return editFile(value, `${holder.mediaType ?? holder.media_type ?? ''}`, (text) =>
          this.#editText(text),
        );
      case 'data':
        break;
      default:
        if (typeof value === 'string') return this.#editText(value, treatment, holder);
    }
    return new ValueEditor((text, key) => this.#editData(text, key)).edit(value, key, depth);
  }

  #editShaped(value: unknown, shape: Shape, depth: number): unknown {
    if (typeof value === 'string') return this.#editText(value);
    if (isObject(value)) return this.#editFields(value, shape, depth, false);
    if (!Array.isArray(value)) return value;
    requireDepth(depth);
    const items = this.#side === 'reply' ? mendParts(this.traffic.finder, value) : value;
    return items.map((item) => this.#edit(item, shape, {}, depth + 1));
  }

  #editFields(fields: Fields, shape: Shape, depth: number, hasCallersKeys: boolean): Fields {
    requireDepth(depth);
    const copy: Fields = {};
    const keys = new UniqueKeys();
    for (const [key, value] of Object.entries(fields)) {
      const isKept = !hasCallersKeys && (Object.hasOwn(shape, key) || FIELD_NAME.test(key));
      const name = keys.claim(key, isKept ? key : this.#editData(key));
      const treatment = treatmentOf(shape, fields, key) ?? (isNumber(value) ? 'opaque' : 'data');
      const edited = this.#edit(value, treatment, fields, depth + 1, keyIn(undefined, key));
      if (edited !== undefined || value === undefined) define(copy, name, edited);
    }
    return copy;
  }

  #editData(text: string, key?: Key): string {
    return this.#repeats.get(text) ?? editText(this.#direction.text, text, { key });
  }

  #editText(text: string, kind: TextKind = 'prose', holder: Fields = {}): string {
    const signature = kind === 'reasoning' ? signatureOf(holder) : undefined;
    if (signature && this.#side === 'request') return this.signed.originalOf(signature, text);
    const edited =
      (kind === 'reasoning' ? undefined : this.#repeats.get(text)) ??
      editText(this.#editorOf(kind), text, { content: kind === 'json' ? 'json' : 'prose' });
    this.noteText(kind, text, edited, signature);
    return edited;
  }
}

function isToken(value: unknown): boolean {
  return typeof value === 'string' && !/\s/.test(value);
}

function isNumber(value: unknown): boolean {
  return typeof value === 'number' || typeof value === 'bigint';
}

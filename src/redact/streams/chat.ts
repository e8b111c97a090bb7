// The chunks of OpenAI's chat completions, which many other providers send too.
import type { Searcher } from '../../runtime/searcher.js';
import type { Replacement } from '../../runtime/types.js';
import { DEFAULT_REPLACEMENT, MatchEditor, type RedactOptions } from '../match-editor.js';
import { BodyEditor } from '../models/body-editor.js';
import { BODY, PART } from '../models/provider-shapes.js';
import { Refusal } from '../models/refusal.js';
import { type Shape, type TextKind, type Treatment, treatmentOf } from '../models/shape.js';
import { signatureOf } from '../models/signed-reasoning.js';
import { redactingTraffic, type Traffic } from '../models/traffic.js';
import { Edited, type Fields, isObject, requireDepth } from '../value.js';
import { type EventEditor, OpenTexts } from './open-texts.js';

export type Chunks<Chunk> = AsyncIterable<Chunk> | Iterable<Chunk>;
/** To a field by its name, or to an array's item by what tells it from the others. */
type Step = string | { index?: unknown; type?: unknown };

interface Place {
  choice: unknown;
  path: Step[];
}

/** Arrays whose items go on from chunk to chunk even without an `index`. In any other, such an item comes whole. */
const RUNNING_ARRAYS = ['content', 'thinking', 'thinking_blocks', 'reasoning_details', 'tool_calls'];
const WHOLE_FIELDS = ['annotations', 'images'];
/** All that a chunk without choices may have. */
const USAGE_FIELDS = ['id', 'object', 'created', 'model', 'usage', 'system_fingerprint', 'service_tier'];

/**
 * Redacts chat-completion chunks, however they cut the text, the reasoning and the tool-call arguments.
 *
 * @example for await (const chunk of redactChatStream(names, await openai.chat.completions.create(request))) {}
 */
export function redactChatStream<Chunk extends object, Data>(
  searcher: Searcher<Data>,
  chunks: Chunks<Chunk>,
  replacement: Replacement<Data> = DEFAULT_REPLACEMENT,
  options?: RedactOptions<Data>,
): AsyncIterableIterator<Chunk> {
  return editChatStream(redactingTraffic(new MatchEditor(searcher, replacement, options)), chunks);
}

export function editChatStream<Chunk>(traffic: Traffic, chunks: Chunks<Chunk>): AsyncIterableIterator<Chunk> {
  if (
    typeof chunks !== 'object' ||
    !chunks ||
    !(Symbol.asyncIterator in chunks || Symbol.iterator in chunks)
  ) {
    throw new TypeError(
      'chunks must be an iterable of chat-completion chunks. Await the request, with stream: true',
    );
  }
  const editor = new ChatEditor(new BodyEditor(traffic, 'reply'));
  return (async function* () {
    for await (const chunk of chunks) yield* editor.push(chunk as Fields) as Iterable<Chunk>;
    yield* editor.end() as Iterable<Chunk>;
  })();
}

export class ChatEditor implements EventEditor {
  readonly #editor: BodyEditor;
  readonly #texts: OpenTexts<Place>;
  #last: Fields = {};

  static knows(chunk: unknown): boolean {
    if (!isObject(chunk)) return false;
    if (Array.isArray(chunk.choices))
      return chunk.choices.every((choice) => isObject(choice) && !choice.text);
    return (
      chunk.object === 'chat.completion.chunk' ||
      (isObject(chunk.usage) && Object.keys(chunk).every((key) => USAGE_FIELDS.includes(key)))
    );
  }

  constructor(editor: BodyEditor) {
    this.#editor = editor;
    this.#texts = new OpenTexts(editor);
  }

  *push(chunk: Fields): Generator<Fields> {
    if (!ChatEditor.knows(chunk))
      throw new Refusal(
        'unsearchable',
        'a chunk is not a parsed chat-completion chunk, with choices and their deltas',
      );
    const choices = (chunk.choices ?? []) as Fields[];
    if (chunk.error || choices.some((choice) => choice.finish_reason === 'error')) this.fail();
    if (choices.length === 0) {
      yield this.#editor.edit(chunk, BODY);
      return;
    }
    this.#last = this.#editor.edit(
      { ...chunk, choices: choices.map((choice, i) => this.#editChoice(choice, i)) },
      BODY,
    );
    yield this.#last;
  }

  /** The stream may end with no `finish_reason`. */
  *end(): Generator<Fields> {
    const deltas = new Map<unknown, unknown>();
    for (const [{ choice, path }, rest] of this.#texts.close())
      deltas.set(choice, append(deltas.get(choice), path, rest));
    const { id, object, created, model } = this.#last;
    const choices = Array.from(deltas, ([index, delta]) => ({ index, delta, finish_reason: null }));
    if (choices.length > 0) yield this.#editor.edit({ id, object, created, model, choices }, BODY);
  }

  fail(): void {
    this.#texts.drop();
  }

  #editChoice(choice: Fields, position: number): Fields {
    const index = choice.index ?? position;
    const signed: string[] = [];
    let delta = choice.delta && this.#stream(choice.delta, PART, { choice: index, path: [] }, signed);
    // A signature ends the reasoning beside it.
    const isEnded = (place: Place) =>
      choice.finish_reason ? place.choice === index : signed.length > 0 && signed.includes(idOf(place));
    for (const [{ path }, rest] of this.#texts.close(isEnded)) delta = append(delta, path, rest);
    return delta ? { ...choice, delta } : choice;
  }

  /** A copy of a delta in which each string that may go on in the next chunk is edited as a piece. */
  #stream(value: unknown, treatment: Treatment, place: Place, signed: string[]): unknown {
    const kind = kindOf(treatment);
    if (!kind) return value;
    if (typeof value === 'string') return this.#texts.push(idOf(place), place, kind, value);
    const { choice, path } = place;
    requireDepth(path.length);
    const into = (step: Step) => ({ choice, path: [...path, step] });
    if (Array.isArray(value)) {
      const isRunning = RUNNING_ARRAYS.includes(path.at(-1) as string);
      return value.map((item) =>
        isObject(item) && (isRunning || item.index !== undefined)
          ? this.#stream(item, treatment, into({ index: item.index, type: item.type }), signed)
          : item,
      );
    }
    if (!isObject(value)) return value;
    const shape: Shape = typeof treatment === 'object' ? treatment : {};
    const fields = Object.entries(value).map(([name, item]) => [
      name,
      WHOLE_FIELDS.includes(name)
        ? item
        : this.#stream(item, treatmentOf(shape, value, name) ?? 'data', into(name), signed),
    ]);
    const signature = signatureOf(value);
    for (const id of signature ? [idOf(into('text')), idOf(into('thinking'))] : []) {
      this.#texts.sign(id, signature);
      signed.push(id);
    }
    return Object.fromEntries(fields);
  }
}

/** Undefined for structure. */
function kindOf(treatment: Treatment): TextKind | undefined {
  if (typeof treatment === 'object' || treatment === 'data') return 'prose';
  return treatment === 'prose' || treatment === 'json' || treatment === 'reasoning' ? treatment : undefined;
}

function idOf({ choice, path }: Place): string {
  return JSON.stringify([
    choice,
    ...path.map((step) => (typeof step === 'string' ? step : (step.index ?? 0))),
  ]);
}

/** Adds text at a path, making the objects and arrays that lead there. */
function append(value: unknown, [step, ...rest]: Step[], text: string): unknown {
  if (step === undefined) {
    if (Array.isArray(value)) return [...value, { type: 'text', text: new Edited(text) }];
    return new Edited((value instanceof Edited ? value.text : '') + text);
  }
  if (typeof step === 'string') {
    const fields = isObject(value) ? value : {};
    return { ...fields, [step]: append(fields[step], rest, text) };
  }
  const items: Fields[] = Array.isArray(value) ? [...value] : value ? [{ type: 'text', text: value }] : [];
  const at = items.findLastIndex(
    (item) => item?.index === step.index && (step.index !== undefined || item?.type === step.type),
  );
  const named = Object.fromEntries(Object.entries(step).filter(([, item]) => item !== undefined));
  items[at < 0 ? items.length : at] = append(items[at] ?? named, rest, text) as Fields;
  return items;
}

// The chunks of OpenAI's chat completions, which many other providers send too.
import type { Searcher } from '../runtime/searcher.js';
import type { Replacement, Rewriter } from '../runtime/types.js';
import {
  DEFAULT_REPLACEMENT,
  type Editor,
  editText,
  isObject,
  MatchEditor,
  type RedactOptions,
  rewriteWhole,
} from './editor.js';
import { type Content, JsonRewriter } from './json-rewriter.js';

export type Chunks<Chunk> = AsyncIterable<Chunk> | Iterable<Chunk>;
type Fields = Record<string, unknown>;
/** To a field by its name, or to an array's item by what tells it from the others. */
type Step = string | { index?: unknown; type?: unknown };

/** Where a delta or a message holds the model's words. */
const TEXTS = new Map<string, Content>([
  ['content', 'text'],
  ['content.*.text', 'text'],
  ['content.*.thinking.*.text', 'text'],
  ['refusal', 'text'],
  ['reasoning', 'text'],
  ['reasoning_content', 'text'],
  ['reasoning_details.*.text', 'text'],
  ['reasoning_details.*.summary', 'text'],
  ['audio.transcript', 'text'],
  ['function_call.arguments', 'arguments'],
  ['tool_calls.*.function.arguments', 'arguments'],
  ['tool_calls.*.custom.input', 'text'],
]);

/**
 * Redacts the text, reasoning and tool-call arguments of each choice, however the chunks cut them.
 *
 * @example for await (const chunk of redactChatStream(names, await openai.chat.completions.create(request))) {}
 */
export function redactChatStream<Chunk extends object, Data>(
  searcher: Searcher<Data>,
  chunks: Chunks<Chunk>,
  replacement: Replacement<Data> = DEFAULT_REPLACEMENT,
  options?: RedactOptions<Data>,
): AsyncIterableIterator<Chunk> {
  return editChatStream(new MatchEditor(searcher, replacement, options), chunks);
}

export function editChatStream<Chunk>(editor: Editor, chunks: Chunks<Chunk>): AsyncIterableIterator<Chunk> {
  if (
    typeof chunks !== 'object' ||
    !chunks ||
    !(Symbol.asyncIterator in chunks || Symbol.iterator in chunks)
  ) {
    throw new TypeError(
      'chunks must be an iterable of chat-completion chunks. Await the request, with stream: true',
    );
  }
  return editChunks(editor, chunks) as AsyncIterableIterator<Chunk>;
}

async function* editChunks(editor: Editor, chunks: Chunks<unknown>): AsyncGenerator<Fields> {
  const choices = new Map<unknown, ChoiceRewriter>();
  let last: Fields = {};
  for await (const chunk of chunks) {
    requireChunk(chunk);
    if (!Array.isArray(chunk.choices)) {
      yield chunk;
      continue;
    }
    last = chunk;
    const edited = chunk.choices.map((choice: Fields, position) => {
      const index = choice.index ?? position;
      const rewriter = choices.get(index) ?? new ChoiceRewriter(editor);
      choices.set(index, rewriter);
      return rewriter.push(choice);
    });
    yield { ...chunk, choices: edited };
  }
  // The stream may end with no finish_reason.
  const rest = [...choices]
    .map(([index, rewriter]) => ({ index, delta: rewriter.flushInto({}), finish_reason: null }))
    .filter(({ delta }) => Object.keys(delta).length > 0);
  const { id, object, created, model } = last;
  if (rest.length > 0) yield { id, object, created, model, choices: rest };
}

/** Passing on what we do not understand would pass on its text. */
function requireChunk(chunk: unknown): asserts chunk is Fields {
  const isKnown =
    isObject(chunk) &&
    (Array.isArray(chunk.choices)
      ? chunk.choices.every((choice) => isObject(choice) && !choice.text)
      : chunk.type === undefined && (chunk.object === 'chat.completion.chunk' || isObject(chunk.usage)));
  if (!isKnown)
    throw new TypeError('a chunk is not a parsed chat-completion chunk, with choices and their deltas');
}

class ChoiceRewriter {
  readonly #editor: Editor;
  /** Each text that is still arriving, by its path. */
  readonly #texts = new Map<string, { path: Step[]; rewriter: Rewriter }>();

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  push(choice: Fields): Fields {
    const edited = { ...choice };
    // They spell the text out, token by token.
    if (choice.logprobs) edited.logprobs = null;
    if (isObject(choice.message)) {
      edited.message = this.#edit(choice.message, [], (text, content) =>
        rewriteWhole(new JsonRewriter(this.#editor, content), text),
      );
    }
    if (isObject(choice.delta)) {
      edited.delta = this.#edit(choice.delta, [], (text, content, path) =>
        this.#textAt(path, content).push(text),
      );
    }
    if (choice.finish_reason && this.#texts.size > 0)
      edited.delta = this.flushInto(isObject(edited.delta) ? edited.delta : {});
    return edited;
  }

  /** Adds what is held back to a delta of our own making. */
  flushInto(delta: Fields): Fields {
    for (const { path, rewriter } of this.#texts.values()) {
      const rest = rewriter.flush();
      if (rest !== '') append(delta, path, rest);
    }
    this.#texts.clear();
    return delta;
  }

  #textAt(path: Step[], content: Content): Rewriter {
    const key = JSON.stringify(path.map((step) => (typeof step === 'string' ? step : (step.index ?? 0))));
    const text = this.#texts.get(key) ?? { path, rewriter: new JsonRewriter(this.#editor, content) };
    this.#texts.set(key, text);
    return text.rewriter;
  }

  #edit(
    value: unknown,
    path: Step[],
    edit: (text: string, content: Content, path: Step[]) => string,
  ): unknown {
    if (typeof value === 'string') {
      const content = TEXTS.get(path.map((step) => (typeof step === 'string' ? step : '*')).join('.'));
      if (content) return edit(value, content, path);
      // A citation comes whole.
      return path[0] === 'annotations' && path.at(-1) !== 'type' ? editText(this.#editor, value) : value;
    }
    if (Array.isArray(value)) {
      return value.map((item) => this.#edit(item, [...path, { index: item?.index, type: item?.type }], edit));
    }
    if (!isObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [name, this.#edit(item, [...path, name], edit)]),
    );
  }
}

/** Adds text at a path, making the objects and arrays that lead there. */
function append(value: unknown, [step, ...rest]: Step[], text: string): unknown {
  if (step === undefined)
    return Array.isArray(value) ? [...value, { type: 'text', text }] : `${value ?? ''}${text}`;
  if (typeof step === 'string') {
    const fields = isObject(value) ? value : {};
    fields[step] = append(fields[step], rest, text);
    return fields;
  }
  const items: Fields[] = Array.isArray(value) ? value : value ? [{ type: 'text', text: value }] : [];
  const item = items.findLast(
    ({ index, type }) => index === step.index && (index !== undefined || type === step.type),
  );
  if (item) append(item, rest, text);
  else items.push(append(JSON.parse(JSON.stringify(step)), rest, text) as Fields);
  return items;
}

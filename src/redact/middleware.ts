// Middleware for the AI SDK's `wrapLanguageModel`. Its types are structural, so the SDK is no dependency.
import type { Searcher } from '../runtime/searcher.js';
import type { Replacement, Rewriter } from '../runtime/types.js';
import { requireBoolean, requireKnownOptions } from '../support/options.js';
import {
  DEFAULT_REPLACEMENT,
  type Editor,
  editText,
  editValue,
  isObject,
  MatchEditor,
  REDACT_OPTIONS,
  type RedactOptions,
  rewriteWhole,
} from './editor.js';
import { type Content, JsonRewriter } from './json-rewriter.js';

export interface RedactionMiddlewareOptions<Data = unknown> extends RedactOptions<Data> {
  /** Redacts what is sent to the model too. Default false. */
  prompt?: boolean;
}

/** A `LanguageModelMiddleware` of the AI SDK. */
export interface ModelMiddleware {
  readonly specificationVersion: 'v3';
  transformParams<Params extends { prompt: object[] }>(call: { params: Params }): Promise<Params>;
  wrapGenerate<Result extends { content: object[] }>(call: {
    doGenerate(): PromiseLike<Result>;
    params: { responseFormat?: { type: string } };
  }): Promise<Result>;
  wrapStream<Result extends { stream: ReadableStream<object> }>(call: {
    doStream(): PromiseLike<Result>;
    params: { responseFormat?: { type: string } };
  }): Promise<Result>;
}

type Part = Record<string, unknown>;
type EditText = (text: string) => string;

/** The fields of a message or a part that are words or data, and not ids, names or bytes. */
const WORDS = ['text', 'input', 'result', 'reason', 'filename', 'title'];
const STREAMED = /^(text|reasoning|tool-input)-(start|delta|end)$/;

/**
 * Redacts a model's text, reasoning and tool calls, streamed or not.
 *
 * @example wrapLanguageModel({ model, middleware: redactionMiddleware(names, '[name]', { prompt: true }) })
 */
export function redactionMiddleware<Data>(
  searcher: Searcher<Data>,
  replacement: Replacement<Data> = DEFAULT_REPLACEMENT,
  options: RedactionMiddlewareOptions<Data> = {},
): ModelMiddleware {
  requireKnownOptions(options, { ...REDACT_OPTIONS, prompt: true });
  const { prompt, ...search } = options;
  const editor = new MatchEditor(searcher, replacement, search);
  return editingMiddleware(
    editor,
    requireBoolean('prompt', prompt) ? (text) => editText(editor, text) : undefined,
  );
}

export function editingMiddleware(reply: Editor, editPrompt: EditText | undefined): ModelMiddleware {
  return {
    specificationVersion: 'v3',
    async transformParams({ params }) {
      if (!editPrompt) return params;
      return { ...params, prompt: params.prompt.map((message) => editPart(message as Part, editPrompt)) };
    },
    async wrapGenerate({ doGenerate, params }) {
      const result = await doGenerate();
      const rewriter = new ReplyRewriter(reply, params.responseFormat?.type);
      const { response } = result as Part;
      return {
        ...withoutLogprobs(result),
        content: result.content.map((part) => rewriter.editWhole(part as Part)),
        // The body is the provider's answer as it came.
        ...(isObject(response) && { response: { ...response, body: undefined } }),
      };
    },
    async wrapStream({ doStream, params }) {
      const result = await doStream();
      const rewriter = new ReplyRewriter(reply, params.responseFormat?.type);
      const edit = new TransformStream<object, Part>({
        transform(part, output) {
          for (const edited of rewriter.push(part as Part)) output.enqueue(edited);
        },
        flush(output) {
          for (const edited of rewriter.flush()) output.enqueue(edited);
        },
      });
      return { ...result, stream: result.stream.pipeThrough(edit) };
    },
  };
}

/** For a message, a part, or a tool's output. */
function editPart(part: Part, edit: EditText): Part {
  const edited = { ...part };
  const editParts = (parts: unknown) => (parts as Part[]).map((each) => editPart(each, edit));
  for (const name of WORDS) if (name in part) edited[name] = editValue(part[name], edit);
  if ('content' in part)
    edited.content = typeof part.content === 'string' ? edit(part.content) : editParts(part.content);
  if ('value' in part)
    edited.value = part.type === 'content' ? editParts(part.value) : editValue(part.value, edit);
  if (isObject(part.output)) edited.output = editPart(part.output, edit);
  if (part.type === 'source' && typeof part.url === 'string') edited.url = edit(part.url);
  return edited;
}

/** They spell the text out, token by token. */
function withoutLogprobs<Holder extends object>(holder: Holder): Holder {
  const { providerMetadata } = holder as Part;
  if (!isObject(providerMetadata)) return holder;
  const providers = Object.entries(providerMetadata).map(([provider, metadata]) => {
    const { logprobs: _, ...rest } = metadata as Part;
    return [provider, rest];
  });
  return { ...holder, providerMetadata: Object.fromEntries(providers) };
}

class ReplyRewriter {
  readonly #editor: Editor;
  readonly #text: Content;
  /** The parts that are still arriving, by kind and id. */
  readonly #open = new Map<string, { kind: string; id: unknown; rewriter: Rewriter }>();
  /** Each tool's streamed input, so that its call says the same even if the list or the replacement has changed. */
  readonly #inputs = new Map<unknown, { given: string; edited: string }>();
  /** No text has come since the last error. */
  #hasFailed = false;

  constructor(editor: Editor, responseFormat: string | undefined) {
    this.#editor = editor;
    this.#text = responseFormat === 'json' ? 'arguments' : 'text';
  }

  *push(part: Part): Generator<Part> {
    const [, kind, stage] = STREAMED.exec(String(part.type)) ?? [];
    if (stage === 'delta') {
      this.#hasFailed = false;
      const delta = this.#note(
        kind,
        part.id,
        part.delta as string,
        this.#rewriterOf(kind, part).push(part.delta as string),
      );
      // An empty delta may carry a signature.
      if (delta !== '' || part.providerMetadata) yield { ...withoutLogprobs(part), delta };
      return;
    }
    if (stage === 'start') this.#rewriterOf(kind, part);
    else if (stage === 'end') yield* this.#close(`${kind} ${part.id}`);
    else if (part.type === 'tool-call') yield* this.#close(`tool-input ${part.toolCallId}`);
    else if (part.type === 'finish') yield* this.flush();
    else if (part.type === 'error') this.#hasFailed = true;
    // A raw part is the provider's chunk as it came.
    if (part.type !== 'raw') yield this.editWhole(part);
  }

  *flush(): Generator<Part> {
    for (const key of this.#open.keys()) yield* this.#close(key);
  }

  editWhole(given: Part): Part {
    const part = withoutLogprobs(given);
    const { type, text, input } = part;
    if (type === 'tool-call' && typeof input === 'string') {
      const streamed = this.#inputs.get(part.toolCallId);
      this.#inputs.delete(part.toolCallId);
      return {
        ...part,
        input: streamed?.given === input ? streamed.edited : this.#editAs('arguments', input),
      };
    }
    if (typeof text === 'string')
      return { ...part, text: this.#editAs(type === 'text' ? this.#text : 'text', text) };
    return editPart(part, (each) => editText(this.#editor, each));
  }

  #editAs(content: Content, text: string): string {
    return rewriteWhole(new JsonRewriter(this.#editor, content), text);
  }

  #rewriterOf(kind: string, { id, inputEncoding }: Part): Rewriter {
    const key = `${kind} ${id}`;
    const isArguments = kind === 'tool-input' && inputEncoding !== 'text';
    const content = isArguments ? 'arguments' : kind === 'text' ? this.#text : 'text';
    const open = this.#open.get(key) ?? { kind, id, rewriter: new JsonRewriter(this.#editor, content) };
    this.#open.set(key, open);
    return open.rewriter;
  }

  *#close(key: string): Generator<Part> {
    const open = this.#open.get(key);
    if (!open) return;
    this.#open.delete(key);
    // What a failure has cut short may be the start of a match, and is not let out.
    if (this.#hasFailed) return;
    const { kind, id, rewriter } = open;
    const delta = this.#note(kind, id, '', rewriter.flush());
    if (delta !== '') yield { type: `${kind}-delta`, id, delta };
  }

  #note(kind: string, id: unknown, given: string, edited: string): string {
    if (kind === 'tool-input') {
      const input = this.#inputs.get(id) ?? { given: '', edited: '' };
      this.#inputs.set(id, { given: input.given + given, edited: input.edited + edited });
    }
    return edited;
  }
}

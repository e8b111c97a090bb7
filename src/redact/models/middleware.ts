// Middleware for the AI SDK's `wrapLanguageModel`. Its types are structural, so the SDK is no dependency.
import type { Searcher } from '../../runtime/searcher.js';
import type { Replacement } from '../../runtime/types.js';
import { requireBoolean, requireKnownOptions } from '../../support/options.js';
import { DEFAULT_REPLACEMENT, MatchEditor, REDACT_OPTIONS, type RedactOptions } from '../match-editor.js';
import { SdkPartsEditor } from '../streams/sdk-parts.js';
import { type Fields, isObject } from '../value.js';
import { BodyEditor } from './body-editor.js';
import { SDK_CALL, SDK_JSON_PART, SDK_PART, sdkResult } from './sdk-shapes.js';
import { SignedReasoning, signatureOf } from './signed-reasoning.js';
import { redactingTraffic, type Traffic } from './traffic.js';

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

/**
 * Redacts all that a model gives back, streamed or not.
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
  return editingMiddleware(redactingTraffic(editor), requireBoolean('prompt', prompt));
}

export function editingMiddleware(traffic: Traffic, editsPrompt: boolean): ModelMiddleware {
  const signed = new SignedReasoning();

  /** An error quotes the provider's answer, and what was sent. The caller's own reason to abort stays itself. */
  function editFailure(error: unknown, params: object): unknown {
    const { abortSignal } = params as { abortSignal?: AbortSignal };
    if (abortSignal?.aborted && error === abortSignal.reason) return error;
    return new BodyEditor(traffic, 'error').edit(error, 'data');
  }

  async function call<Result>(model: () => PromiseLike<Result>, params: object): Promise<Result> {
    try {
      const result = await model();
      const { request } = result as Fields;
      // A result carries the request, which has the names if the prompt was not edited.
      if (editsPrompt || !request) return result;
      return { ...result, request: new BodyEditor(traffic, 'error').edit(request, { body: 'data' }) };
    } catch (error) {
      throw editFailure(error, params);
    }
  }

  return {
    specificationVersion: 'v3',
    async transformParams({ params }) {
      if (editsPrompt) return new BodyEditor(traffic, 'request', signed).edit(params, SDK_CALL);
      return { ...params, prompt: params.prompt.map((message) => withOriginalReasoning(message, signed)) };
    },
    async wrapGenerate({ doGenerate, params }) {
      const shape = sdkResult(params.responseFormat?.type === 'json' ? SDK_JSON_PART : SDK_PART);
      return new BodyEditor(traffic, 'reply', signed).edit(await call(doGenerate, params), shape);
    },
    async wrapStream({ doStream, params }) {
      const result = await call(doStream, params);
      const kind = params.responseFormat?.type === 'json' ? 'json' : 'prose';
      const editor = new SdkPartsEditor(new BodyEditor(traffic, 'reply', signed), kind);
      return { ...result, stream: editParts(result.stream, editor, (error) => editFailure(error, params)) };
    },
  };
}

/** A TransformStream could not edit the error with which its source fails. */
function editParts(
  parts: ReadableStream<object>,
  editor: SdkPartsEditor,
  editFailure: (error: unknown) => unknown,
): ReadableStream<Fields> {
  const reader = parts.getReader();
  return new ReadableStream({
    async pull(output) {
      for (let edited: Fields[] = []; edited.length === 0; ) {
        const { done, value } = await reader.read().catch((error) => Promise.reject(editFailure(error)));
        try {
          edited = [...(done ? editor.end() : editor.push(value as Fields))];
        } catch (error) {
          await reader.cancel(error);
          throw error;
        }
        for (const part of edited) output.enqueue(part);
        if (done) return output.close();
      }
    },
    cancel: (reason) => reader.cancel(reason),
  });
}

function withOriginalReasoning(message: object, signed: SignedReasoning): object {
  const { content } = message as Fields;
  if (!Array.isArray(content)) return message;
  const parts = content.map((part) => {
    const signature = isObject(part) && part.type === 'reasoning' && signatureOf(part);
    return signature ? { ...part, text: signed.originalOf(signature, part.text as string) } : part;
  });
  return { ...message, content: parts };
}

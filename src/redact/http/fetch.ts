// A `fetch` that edits what goes to a model's provider and what comes back.
import type { Searcher } from '../../runtime/searcher.js';
import type { CheckOptions, Replacement } from '../../runtime/types.js';
import {
  type OptionNames,
  requireBoolean,
  requireKnownOptions,
  requireTypes,
} from '../../support/options.js';
import { NO_EDITS } from '../editor.js';
import { DEFAULT_REPLACEMENT, MatchEditor, REDACT_OPTIONS, type RedactOptions } from '../match-editor.js';
import { BodyEditor } from '../models/body-editor.js';
import { Refusal } from '../models/refusal.js';
import { SignedReasoning } from '../models/signed-reasoning.js';
import { guardedTraffic, redactingTraffic, type Traffic } from '../models/traffic.js';
import { editReply } from './reply.js';
import { editRequest } from './request.js';

export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;

export interface FetchOptions {
  /** The one to wrap. Default: the global `fetch`. */
  fetch?(input: string | URL | Request, init?: RequestInit): Promise<Response>;
  /** Refuses a request, and ends a reply, at a match whose action under the list's policy is `block`. */
  enforce?: boolean;
  /** For the policy's rules, as `check` takes it. */
  context?: CheckOptions['context'];
  /** Lets a body that cannot be searched, such as an upload or audio, pass as it is. */
  allowUnsearched?: boolean;
  /** Leaves reasoning that can be signed unredacted in the reply, so that any process can send it back. */
  keepSignedReasoning?: boolean;
}

export interface RedactingFetchOptions<Data = unknown> extends RedactOptions<Data>, FetchOptions {}

export const FETCH_OPTIONS: OptionNames<FetchOptions> = {
  fetch: true,
  enforce: true,
  context: true,
  allowUnsearched: true,
  keepSignedReasoning: true,
};

/**
 * Redacts the requests and replies of Chat Completions, Responses and Anthropic's Messages, streamed or not.
 *
 * @example new OpenAI({ fetch: redactingFetch(names, '[name]', { wholeWord: 'auto' }) })
 */
export function redactingFetch<Data>(
  searcher: Searcher<Data>,
  replacement: Replacement<Data> = DEFAULT_REPLACEMENT,
  options: RedactingFetchOptions<Data> = {},
): Fetch {
  requireKnownOptions(options, { ...REDACT_OPTIONS, ...FETCH_OPTIONS });
  const { fetch, enforce, context, allowUnsearched, keepSignedReasoning, ...search } = options;
  return editingFetch(
    redactingTraffic(new MatchEditor(searcher, replacement, search)),
    searcher,
    search,
    options,
  );
}

export function editingFetch<Data>(
  given: Traffic,
  searcher: Searcher<Data>,
  search: RedactOptions<Data>,
  { fetch: wrapped, enforce, context, allowUnsearched, keepSignedReasoning }: FetchOptions,
): Fetch {
  requireTypes('function', { fetch: wrapped });
  const passes = requireBoolean('allowUnsearched', allowUnsearched);
  let traffic = given;
  if (requireBoolean('keepSignedReasoning', keepSignedReasoning))
    traffic = { ...traffic, reply: { ...traffic.reply, reasoning: NO_EDITS } };
  if (requireBoolean('enforce', enforce)) {
    const guard = new MatchEditor(searcher, '', search, searcher.onAction(refuseBlocked, context));
    traffic = guardedTraffic(traffic, guard);
  }
  const signed = new SignedReasoning();

  return async (input, init) => {
    try {
      const edited = await editRequest(input, init, new BodyEditor(traffic, 'request', signed), passes);
      const reply = await (wrapped ?? fetch)(...edited);
      return await editReply(reply, new BodyEditor(traffic, reply.ok ? 'reply' : 'error', signed), passes);
    } catch (error) {
      // Clients try again after a fetch that throws, and never after a 400.
      const refusal = Refusal.of(error);
      if (!refusal) throw error;
      return Response.json(refusal, { status: 400 });
    }
  };
}

function refuseBlocked(action: string): void {
  if (action === 'block') throw new Refusal('blocked', "the text has a match that the list's policy blocks");
}

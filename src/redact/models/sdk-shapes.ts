// The structure of what the AI SDK gives to a model and gets from it.
import { PART, SETTINGS } from './provider-shapes.js';
import { each, JSON_SCHEMA, type Shape, typeOf } from './shape.js';

/** The options or metadata of one provider. */
const PROVIDER: Shape = {
  ...each(
    `type itemId responseId previousResponseId fileId containerId conversation serviceTier reasoningEffort effort
     reasoningSummary textVerbosity include truncation imageDetail phase promptCacheRetention anthropicBeta`,
    'token',
  ),
  ...each(
    'signature thoughtSignature redactedData reasoningEncryptedContent encryptedContent encryptedIndex',
    'opaque',
  ),
  ...each('usage usageMetadata thinking thinkingConfig reasoning cacheControl container caller', SETTINGS),
  ...each('reasoning_details annotations citations', PART),
  mcpServers: { type: 'token', name: 'token', authorizationToken: 'opaque' },
  logprobs: 'omitted',
};

const STRUCTURE: Shape = {
  ...each('type role id toolCallId toolName approvalId mediaType sourceType modelId inputEncoding', 'token'),
  ...each('providerOptions providerMetadata', { '*': PROVIDER }),
  usage: SETTINGS,
  finishReason: each('unified raw', 'token'),
  timestamp: 'opaque',
};

/** A message, a part of one or of a stream, or a tool's output. */
export const SDK_PART: Shape = {
  ...STRUCTURE,
  text: (holder) => (typeOf(holder) === 'reasoning' ? 'reasoning' : 'prose'),
  input: 'json',
  result: 'data',
  data: 'file',
  url: 'url',
  fileId: 'opaque',
  value: (holder) => (typeOf(holder) === 'content' ? SDK_PART : 'data'),
  ...each('content output', () => SDK_PART),
};

/** Structured output is JSON from its first character. */
export const SDK_JSON_PART: Shape = {
  ...SDK_PART,
  text: (holder) => (typeOf(holder) === 'reasoning' ? 'reasoning' : 'json'),
};

const TOOL: Shape = {
  ...STRUCTURE,
  name: 'token',
  description: 'prose',
  ...each('inputSchema schema', JSON_SCHEMA),
  inputExamples: { input: 'data' },
  args: { authorization: 'opaque', ...each('serverLabel vectorStoreIds container', 'token') },
};

export const SDK_CALL: Shape = {
  ...STRUCTURE,
  prompt: SDK_PART,
  ...each('tools toolChoice responseFormat', TOOL),
  ...each('abortSignal headers', 'opaque'),
};

export function sdkResult(part: Shape): Shape {
  return {
    ...STRUCTURE,
    content: part,
    warnings: SETTINGS,
    // The body is the provider's answer as it came, with its log probabilities.
    response: { ...STRUCTURE, headers: 'opaque', body: 'omitted' },
    ...each('request stream', 'opaque'),
  };
}

export { redactChatStream } from './redact/chat-stream.js';
export type { RedactOptions } from './redact/editor.js';
export { redactJson } from './redact/json.js';
export {
  type ModelMiddleware,
  type RedactionMiddlewareOptions,
  redactionMiddleware,
} from './redact/middleware.js';
export { createPseudonyms, type PseudonymOptions, type Pseudonyms } from './redact/pseudonyms.js';

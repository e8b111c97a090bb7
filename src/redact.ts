export { type Fetch, type RedactingFetchOptions, redactingFetch } from './redact/http/fetch.js';
export { redactJson } from './redact/json/redact-json.js';
export type { RedactOptions } from './redact/match-editor.js';
export {
  type ModelMiddleware,
  type RedactionMiddlewareOptions,
  redactionMiddleware,
} from './redact/models/middleware.js';
export { createPseudonyms, type PseudonymOptions, type Pseudonyms } from './redact/pseudonyms/pseudonyms.js';
export { redactChatStream } from './redact/streams/chat.js';
export { redactValue } from './redact/value.js';

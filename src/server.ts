export { createHandler } from './server/http.js';
export type { HandlerOptions, RequestRecord, ServerOptions } from './server/options.js';

export { createHandler } from './server/http.js';
export type { HandlerOptions, ServerOptions } from './server/options.js';

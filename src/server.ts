export type { Person } from './server/access/people.js';
export { createHandler } from './server/http.js';
export type { HandlerOptions, RequestRecord, ServerOptions } from './server/options.js';

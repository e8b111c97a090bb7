export type { Person } from './server/access/people.js';
export { createGrpcServer } from './server/grpc.js';
export type { RequestRecord, ServerOptions } from './server/options.js';

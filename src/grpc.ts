export { createGrpcServer } from './server/grpc.js';
export type { ServerOptions } from './server/options.js';

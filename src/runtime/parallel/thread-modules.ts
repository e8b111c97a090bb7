// In a thread's bundle this stands for the loaders of the WebAssembly modules, which come compiled with the first job.
import type { Job } from './job.js';

export const received = {} as NonNullable<Job['modules']>;

export const loadEngineModule = (): WebAssembly.Module => received.engine;
export const loadFoldModule = (): WebAssembly.Module => received.folds;

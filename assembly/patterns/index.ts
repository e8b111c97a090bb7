// What the host can call. Each is described where it is defined, and the build writes their types.
export { outputWords } from './report';
export { listEnds, resumeRun } from './run';
export { beginWindow, pause, searchWhole, searchWindow } from './search';
export { input, output, placeWorkspace, text, useWorkspace } from './workspace';

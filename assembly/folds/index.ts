// The folding half of the engine. It is a module of its own, so that a program without folds does not carry it,
// and it works in a scanning instance's memory. Each name is described where it is defined.
export { findFolded } from './find';
export { output, placeWorkspace, prepareWorkspace, source, status } from './workspace';

// What the host can call. Each is described where it is defined, and the build writes their types.
export { failure } from './build/arena';
export { beginBuild, builtIds, builtImage, continueBuild, resetBuilder } from './build/build';
export { addBucket } from './build/chunks';
export { addKeywords, longest, stage, unitTotal } from './build/records';
export { checksumFinish, checksumStripes } from './checksum';
export { isPlausible } from './header';
export { FILTER_TRAILER_BYTES } from './image';
export { isKeywordId, listIds, lookUp, spell, spellBatch } from './scan/keywords';
export { admitPatch } from './scan/patch';
export { matches, placeBuffers, spare } from './scan/results';
export { filterWindow, pendingLength, scanCandidates, scanWindow } from './scan/scan';
export { decodeWindow, mayRespellHost, measureWindow } from './text/window';

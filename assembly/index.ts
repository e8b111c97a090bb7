// What the host can call. Each is described where it is defined, and the build writes their types.
import { Image } from './image';

export { failure } from './build/arena';
export { beginBuild, builtIds, builtImage, continueBuild } from './build/build';
export { addBucket } from './build/chunks';
export { addKeywords, longest, stage, unitTotal } from './build/records';
export { checksumFinish, checksumStripes } from './checksum';
export { openBase, patchAddress, setPatch, setRemoved } from './scan/installed';
export { admitToFilter, listIds, lookUp, spell, spellBatch } from './scan/keywords';
export { matches, spare } from './scan/results';
export { pendingLength, scanWindow } from './scan/scan';
export { decodeWindow, measureWindow } from './text/window';

export function imageByteLength(image: usize): u32 {
  return changetype<Image>(image).byteLength;
}

export function imageKeywordCount(image: usize): u32 {
  return changetype<Image>(image).keywordCount;
}

export function imageLongestKeyword(image: usize): u32 {
  return changetype<Image>(image).longestKeyword;
}

export function imageCellCount(image: usize): u32 {
  return changetype<Image>(image).cellCount;
}

export function imageIsCaseSensitive(image: usize): bool {
  return changetype<Image>(image).caseSensitive !== 0;
}

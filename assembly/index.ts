// What the host sees. src/runtime/engine/wasm.ts declares the same names.
import { Image } from './image';

export { failure } from './build/arena';
export { beginBuild, builtIds, builtImage, continueBuild } from './build/build';
export { addBucket } from './build/chunks';
export { addKeywords, longest, stage, unitTotal } from './build/records';
export { checksumFinish, checksumStripes } from './checksum';
export { ENGINE_REVISION } from './image';
export { CARRY, CASE_DIRECTORY, CASE_PAGES, OFFSETS, RAW_TEXT, UTF8_INPUT } from './layout';
export { BASE_IMAGE, openBase, patchAddress, setPatch, setRemoved } from './scan/installed';
export { admitToFilter, IDS, LENGTHS, listIds, lookUp, spell, spellBatch } from './scan/keywords';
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

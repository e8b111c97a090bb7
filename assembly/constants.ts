// The constants that the host needs. The build writes their values to src/runtime/engine/interface.generated.ts.
export { NO_MEMORY, TOO_LARGE } from './build/arena';
export { NOT_CANONICAL, TOO_MANY, UNSORTED } from './build/chunks';
export { STRIPE_BYTES } from './checksum';
export { ENGINE_REVISION } from './image';
export {
  CARRY,
  CASE_DIRECTORY,
  CASE_PAGES,
  FILLER_UNIT,
  OFFSETS,
  RAW,
  RAW_TEXT,
  TEXT_START,
  UTF8_INPUT,
  WINDOW_UNITS,
} from './layout';
export { BASE_IMAGE, MAX_KEYWORD_UNITS, MAX_PATCH_KEYWORD_UNITS, OUT_OF_MEMORY } from './scan/installed';
export { ID_BATCH, IDS, LENGTHS } from './scan/keywords';

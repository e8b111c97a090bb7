// The constants that the host needs. The build writes their values to src/runtime/engine/interface.generated.ts.
export { NO_MEMORY, TOO_LARGE } from './build/arena';
export { NOT_CANONICAL, TOO_MANY, UNSORTED } from './build/chunks';
export { STRIPE_BYTES } from './checksum';
export {
  AFTER_PUNCTUATION,
  BARE,
  CHECKED_GROUPS,
  FORM_HEADER_BYTES,
  LEXICON_HEADER_BYTES,
  MAX_ANCHORS,
  MAX_GAP,
  MAX_GROUP_LETTERS,
  MAX_OWN_GAP,
  MAX_STRETCH,
  OWN_GAP_SHIFT,
  PINNED,
  READING_MASK,
  STARTS_GROUP,
} from './folds/lexicon';
export { WORD_END, WORD_START } from './folds/report';
export {
  COMPOSES,
  ENTRIES,
  FIRST_KANA,
  HAS_ATTACHED,
  READS_DIGITS,
  TABLE_BYTES,
  TABLE_FLAGS,
  VARIANT_SHIFT,
  VARIANTS,
  VOICED_FORMS,
} from './folds/table';
export * from './folds/tokens';
export {
  GAP_FIELD,
  LETTER_END_FIELD,
  LETTER_FIELDS,
  LETTER_START_FIELD,
  SKIPPED_SHIFT,
  TOKEN_FIELD,
} from './folds/workspace';
export {
  BYTE_LENGTH_FIELD,
  CASE_SENSITIVE_FIELD,
  CELL_COUNT_FIELD,
  FILTER_BITS_FIELD,
  FILTER_OFFSET_FIELD,
  KEYWORD_COUNT_FIELD,
  LONGEST_KEYWORD_FIELD,
  MAX_KEYWORD_UNITS,
  MAX_NESTED,
} from './header';
export { ENGINE_REVISION } from './image';
export {
  CARRY,
  CASE_DIRECTORY,
  CASE_PAGES,
  FILLER_UNIT,
  FIXED_END,
  HOST_SCRATCH,
  OFFSETS,
  RAW,
  RAW_TEXT,
  TEXT_START,
  WINDOW_UNITS,
} from './layout';
export * from './rules';
export { ID_BATCH, IDS, LENGTHS } from './scan/keywords';
export { MAX_PATCH_KEYWORD_UNITS, PATCH_HEADER_BYTES } from './scan/patch';
export { END_FIELD, ID_FIELD, LENGTH_FIELD, MATCH_FIELDS } from './scan/results';

// The constants that the host needs. The build writes their values to src/runtime/engine/interface.generated.ts.
export { NO_MEMORY, TOO_LARGE } from './build/arena';
export { NOT_CANONICAL, TOO_MANY, UNSORTED } from './build/chunks';
export { STRIPE_BYTES } from './checksum';
export {
  AFTER_PUNCTUATION,
  AS_WRITTEN,
  ASIDE_PASS,
  BARE,
  BARE_ID_SHIFT,
  CASE_READINGS,
  CHECKED_GROUPS,
  FIRST_UNIT,
  FORM_HEADER_BYTES,
  GRAM_FACTOR,
  HAS_EXTRAS,
  HAS_LEET,
  IN_ANY_CASE,
  IS_NATIVE,
  KEEPS_LETTER,
  LETTER_READINGS,
  LEXICON_HEADER_BYTES,
  MAIN_PASS,
  MAX_GAP,
  MAX_GROUP_LETTERS,
  MAX_OWN_GAP,
  MAX_STARRED_LETTERS,
  MAX_START_GRAM,
  MIN_STARRED_LETTERS,
  MIN_START_SLOTS,
  ONE_LETTER_FORM,
  OWN_GAP_SHIFT,
  PASS_BYTES,
  PINNED,
  SEARCH_EDGES,
  STARTS_GROUP,
  TAKES_NO_STAR,
} from './folds/lexicon';
export {
  ATTACHES_MARKS,
  COMPOSES,
  ENTRIES,
  FINDS_JOINS,
  KINDS,
  MERGES_COPIES,
  MERGES_SPACES,
  READS_DIGITS,
  READS_LOOK_ALIKES,
  READS_STARS,
  TABLE_BYTES,
  TABLE_FLAGS,
} from './folds/read/table';
export * from './folds/read/tokens';
export {
  ENDS_AT_JOIN,
  ENDS_IN_HANGUL,
  ENDS_INSIDE,
  NEEDS_CHAIN,
  PASS_SHIFT,
  STARTS_AT_JOIN,
  STARTS_INSIDE,
} from './folds/report';
export { CONTEXT_UNITS } from './folds/verify/context';
export {
  CORE_END,
  CORE_START,
  COUNT_SHIFT,
  FINDS_SOME,
  IS_NOTABLE,
  IS_PUNCTUATION,
  MAY_HAVE_ESCAPES,
  NOT_PLAIN,
  OCCURRENCE_END,
  OCCURRENCE_FIELDS,
  OCCURRENCE_FLAGS,
  OCCURRENCE_ID,
  OCCURRENCE_START,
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

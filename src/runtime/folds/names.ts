// The folds by name alone, so that the command can check its flags without loading their tables.

/** The order in which folds apply, whatever order they are given in. */
export const FOLD_ORDER = [
  'invisibles',
  'compatibility',
  'case',
  'vowel-marks',
  'accents',
  'kana',
  'han',
  'look-alikes',
  'leet',
  'censored',
  'typography',
  'emphasis',
  'separators',
  'repeats',
] as const;

export const GROUP_NAMES = ['spelling', 'moderation', 'all'] as const;

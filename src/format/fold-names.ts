// The folds by name alone, as a policy stores them. Checking a name loads no table.

/** In the order in which folds apply, whatever order they are given in. */
export const FOLD_NAMES = [
  'escapes',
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
  'joins',
  'inflections',
] as const;

export const GROUP_NAMES = ['spelling', 'moderation', 'all'] as const;

// The regular inflections of an English keyword. Only its last word takes them.

/** Shorter words are not inflected: "as" must not match "ases", nor "be" "bed". */
const LAST_WORD = /(?<![\p{L}\p{M}\d])[a-z]{3,64}$/iu;
const LONGEST_WORD = 64;

function plurals(word: string): string[] {
  if (/(?:[sxz]|[cs]h)$/.test(word)) return [`${word}es`, ...(/[aeiou]z$/.test(word) ? [`${word}zes`] : [])];
  if (/[^aeiou]y$/.test(word)) return [`${word.slice(0, -1)}ies`];
  return /[^aeiou]o$/.test(word) ? [`${word}s`, `${word}es`] : [`${word}s`];
}

function tenses(word: string): string[] {
  const stem = word.slice(0, -1);
  if (word.endsWith('ie')) return [`${word}d`, `${word.slice(0, -2)}ying`];
  if (word.endsWith('e')) return [`${word}d`, /[eoy]e$/.test(word) ? `${word}ing` : `${stem}ing`];
  if (/[^aeiou]y$/.test(word)) return [`${stem}ied`, `${word}ing`];
  // One syllable always doubles its last consonant, so "rap" never gives "raped". In more, that depends on the stress.
  const mayDouble = /(?:[^aeiou]|qu)[aeiou][^aeiouhwxy]$/.test(word);
  const mustDouble = mayDouble && /^(?:[^aeiou]|qu)*[aeiou].$/.test(word);
  const doubled = word + (word.endsWith('c') ? 'k' : word.slice(-1));
  return [...(mustDouble ? [] : [word]), ...(mayDouble ? [doubled] : [])].flatMap((each) => [
    `${each}ed`,
    `${each}ing`,
  ]);
}

export function inflectionsOf(keyword: string): string[] {
  const written = LAST_WORD.exec(keyword.slice(-LONGEST_WORD - 1))?.[0];
  if (written === undefined) return [];
  const word = written.toLowerCase();
  return [...plurals(word), ...tenses(word)].flatMap((form) => {
    let kept = 0;
    while (kept < word.length && form[kept] === word[kept]) kept++;
    const stem = keyword.slice(0, keyword.length - word.length + kept);
    const ending = form.slice(kept);
    // A case-sensitive word in capitals may have its ending in either case: "IEDs", "IEDS".
    return /[A-Z]$/.test(written) ? [stem + ending, stem + ending.toUpperCase()] : [stem + ending];
  });
}

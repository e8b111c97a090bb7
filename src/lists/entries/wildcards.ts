// The four forms of a keyword in Discord's AutoMod: `scam`, `scam*`, `*scam` and `*scam*`.
import type { Entry, WholeWord } from '../../format/entry.js';
import { trimWhiteSpace } from '../../format/keyword.js';
import { quote } from '../problems.js';
import { patternEntry } from './columns.js';

/** A group's name keeps the patterns of one keyword's forms apart. */
const FORM_PATTERN = /^\(\?<form_\w+>/;

export function readWildcards(entry: Entry): Entry {
  const written = trimWhiteSpace(entry.keyword);
  const [opens, closes] = [written.startsWith('*'), written.endsWith('*')];
  if (!opens && !closes) return { ...entry, wholeWord: entry.wholeWord ?? 'auto' };
  const keyword = withoutWildcards(written);
  const wholeWord = opens && closes ? false : opens ? 'suffix' : 'prefix';
  if ((entry.wholeWord ?? wholeWord) !== wholeWord) {
    throw new RangeError(`the wildcard ${quote(written)} contradicts its whole_word`);
  }
  return { ...entry, keyword, wholeWord };
}

export function withoutWildcards(written: string): string {
  const keyword = trimWhiteSpace(trimWhiteSpace(written).replace(/^\*|\*$/g, ''));
  if (keyword === '') throw new RangeError(`the wildcard ${quote(written)} would match every text`);
  return keyword;
}

/**
 * What takes the place of each form of one keyword, which can have only one boundary rule. A form that adds no
 * match to another gives way to it. Of those that remain, all but the first become patterns.
 */
export function settleForms(forms: Entry[]): (Entry | undefined)[] {
  const detailsOf = ({ keyword, wholeWord, ...details }: Entry) => JSON.stringify(details);
  const needed = forms.filter(
    (form) =>
      !forms.some((other) => covers(other.wholeWord, form.wholeWord) && detailsOf(other) === detailsOf(form)),
  );
  return forms.map((form) => {
    if (!needed.includes(form)) return undefined;
    if (form === needed[0]) return form;
    const { keyword, ...details } = form;
    const literal = keyword.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
    return Object.assign(patternEntry(`(?<form_${form.wholeWord || 'anywhere'}>${literal})`), details);
  });
}

export function isFormPattern({ pattern = '' }: Entry): boolean {
  return FORM_PATTERN.test(pattern);
}

function covers(wide: WholeWord | undefined, narrow: WholeWord | undefined): boolean {
  return wide === false ? narrow !== false : (wide === 'prefix' || wide === 'suffix') && narrow === 'auto';
}

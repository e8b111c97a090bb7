// What the console of 0.1.0 kept in a browser in another form than today's. The rest of it opens as it is.
import type { Policy, WholeWord } from 'acor-wasm';
import { linesOf } from '../../shared/lines.js';
import { KEY_PREFIX, kept } from './kept.js';

/** The options of its Try screen, whose place the policy has taken. */
export interface EarlierOptions {
  wholeWord: WholeWord;
  folds: string[];
  allow: string;
  mask: string;
}

/** It kept all of a dictionary's unsaved forms under one key, where one tab overwrote another's. */
export function splitEarlierForms(place: string): void {
  const key = `${KEY_PREFIX}${place} forms`;
  for (const [name, form] of Object.entries(JSON.parse(localStorage.getItem(key) ?? '{}'))) {
    kept<unknown>(`${place} form ${name}`, undefined).value = form;
  }
  localStorage.removeItem(key);
}

/** Its Try screen masked every match. */
export function policyOfOptions({ wholeWord, folds, allow, mask }: EarlierOptions): Policy {
  return {
    wholeWord,
    otherwise: 'mask',
    ...(folds.length > 0 && { folds }),
    ...(allow.trim() !== '' && { allow: linesOf(allow) }),
    ...(mask !== '*' && { rules: [{ name: 'mask', action: 'mask', replacement: mask }] }),
  };
}

import { damagedFile } from '../../format/snapshot-file.js';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import { AcorError } from '../../support/errors.js';
import type { DictionaryOptions } from '../types.js';

/** What the caller asked of a matcher that comes from a snapshot file. What is left out, the file decides. */
export type Wanted = Pick<DictionaryOptions, 'caseSensitive' | 'preset'>;

export function requireLoadedAs(matcher: Matcher, version: string, wanted: Wanted): void {
  if (matcher.version !== version) throw damagedFile(`is not that of version ${version}`);
  const { caseSensitive } = matcher;
  if ((wanted.caseSensitive ?? caseSensitive) !== caseSensitive) {
    const message = `The dictionary was compiled with caseSensitive: ${caseSensitive}`;
    throw new AcorError('CASE_POLICY', `${message}. Leave the option out to adopt that`);
  }
}

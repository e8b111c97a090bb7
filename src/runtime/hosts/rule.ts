// `wholeWord: 'domain'`: whether an occurrence is the last labels of the host that a browser would go to. In doubt, it is.
import { toLowercase } from '../../format/keyword.js';
import { isWhiteSpace, isWordCharacter } from '../../format/unicode.js';
import type { FoldChoice } from '../folds/fold-choice.js';
import { decodeAll } from '../plan/view.js';
import { Boundaries, type WordCharTest } from '../search/boundaries.js';
import { TextHistory } from '../search/history.js';
import { decodePercent, HOSTS, NEIGHBOURS, spellingsOfHost } from './spelling.js';

/** How far from an occurrence its URL is looked for, and its neighbours. */
export const URL_REACH = 2048;
const NEIGHBOUR_REACH = 64;

const PLAIN_HOST = /^[\p{L}\p{M}\d_-]+(?:\.[\p{L}\p{M}\d_-]+)+$/u;
const SCHEME_END = /[a-z\d](?::|%(?:25)*3a)(?:\/|%(?:25)*2f){2,}/gi;
/** After one of these, a name is in a query or a fragment, or the URL may have ended. */
const LEAVES_PATH = /[?#&\\、，]|%(?:25)*(?:3f|2[36])|\/.*[\u4e00-\u9fff]。?$/i;
const ENDS_AUTHORITY = /[@/?#\\\s"'`<>()[\]{}]/;
const ENDS_ENCODED_AUTHORITY = /[@/?#&\\\s"'`<>()[\]{}]|%(?:25)*(?:2[0236f]|3f|40|5c)/i;
/** More text could make these the start of a longer host. */
const UNDECIDED_END = /^\.?[-_]*(?:%[%\da-f]*)?$/i;

function endsUrl(codePoint: number): boolean {
  return isWhiteSpace(codePoint) || (codePoint < 0x80 && '"\'`<>'.includes(String.fromCharCode(codePoint)));
}

function hasUnmatchedBracket(text: string): boolean {
  let depth = 0;
  for (const [bracket] of text.matchAll(/[()[\]{}]/g)) {
    depth += '([{'.includes(bracket) ? 1 : -1;
    if (depth < 0) break;
  }
  return depth !== 0;
}

/** Whether an ASCII label goes on across the position. */
export function isInsideLabel(history: TextHistory, position: number): boolean {
  return /^[\w-]{2}$/.test(history.slice(Math.max(0, position - 1), position + 1));
}

/** Folds read `google.com` as the listed `gogle.com`, but a name that is a host in its own right is that host. */
export function isAnotherHost(written: string, listed: string): boolean {
  const host = toLowercase(decodeAll(HOSTS, written));
  return PLAIN_HOST.test(host) && !spellingsOfHost(listed).some((spelling) => toLowercase(spelling) === host);
}

export class HostRule {
  readonly #history: TextHistory;
  /** The neighbours of one occurrence, in one reading. */
  readonly #scratch = new TextHistory();
  readonly #boundaries = new Boundaries(this.#scratch);

  constructor(history: TextHistory) {
    this.#history = history;
  }

  /** Undefined while that depends on text to come. */
  fits(
    start: number,
    end: number,
    isEnd: boolean,
    folds: FoldChoice | undefined,
    isWordChar: WordCharTest | undefined,
  ): boolean | undefined {
    const history = this.#history;
    const escapes = folds?.decoding;
    this.#boundaries.isWordChar = isWordChar ?? folds?.table.isWordChar ?? isWordCharacter;
    this.#boundaries.isCustom = isWordChar !== undefined;
    const before = history.slice(Math.max(0, start - NEIGHBOUR_REACH), start);
    const after = history.slice(end, Math.min(history.end, end + NEIGHBOUR_REACH));
    const name =
      history.slice(start, Math.min(end, start + NEIGHBOUR_REACH)) +
      history.slice(Math.max(start, end - NEIGHBOUR_REACH), end);
    const read = [before, name, after].map((text) =>
      decodeAll(NEIGHBOURS, escapes ? decodeAll(escapes, text) : text),
    );
    if (
      !isEnd &&
      after.length < NEIGHBOUR_REACH &&
      (UNDECIDED_END.test(read[2]) || escapes?.unfinished.test(after))
    )
      return undefined;
    const isBounded = this.#isBounded(read);
    // Outside a URL, a character that a browser would drop or map may as well be punctuation.
    if (!isBounded && !this.#isBounded([before, name, after])) return false;

    let runStart = start;
    while (runStart > Math.max(0, start - URL_REACH) && !endsUrl(history.characterBefore(runStart)))
      runStart--;
    const run = history.slice(runStart, start);
    const scheme = [...run.matchAll(SCHEME_END)].at(-1);
    if (!scheme) return true;
    const isEncoded = scheme[0].includes('%');
    const rest = run.slice(scheme.index + scheme[0].length);
    const isInPath = /\//.test(isEncoded ? decodePercent(rest) : rest);
    if (LEAVES_PATH.test(rest) || hasUnmatchedBracket(rest)) return true;
    if (isInPath || !isBounded) return false;

    const following = history.slice(end, Math.min(history.end, end + URL_REACH));
    const ending = (isEncoded ? ENDS_ENCODED_AUTHORITY : ENDS_AUTHORITY).exec(name + following)?.[0];
    if (ending === undefined && !isEnd && following.length < URL_REACH) return undefined;
    return ending !== '@' && !ending?.endsWith('40');
  }

  #isBounded([before, name, after]: string[]): boolean {
    const text = before + name + after;
    this.#scratch.clear();
    this.#scratch.record(text, 0, text.length);
    return (
      this.#boundaries.mayStartAt('domain', before.length) &&
      this.#boundaries.mayEndAt('domain', before.length + name.length, true) === true
    );
  }
}

// A host name as a browser reads it (UTS #46), a character at a time, and its labels in and out of punycode.
import { WINDOW_UNITS } from '../engine/interface.generated.js';
import { sharedScanner } from '../engine/wasm/program.js';
import { type Decoding, decodeAll } from '../plan/view.js';

/** Only the escapes of what a host can hold: `-`, `.`, digits, letters, `_`, and UTF-8. */
const HOST_ESCAPE = '%(?:25){0,3}(?:2[de]|3\\d|[46][1-9a-f]|[57][\\da]|5f)';
const UTF8_ESCAPE = '%(?:25){0,3}[c-f][\\da-f](?:%(?:25){0,3}[89ab][\\da-f]){1,3}';
const OTHER_ESCAPE = '%(?:25){0,3}[0-7][\\da-f]';
const NOT_ASCII = '[\\ud800-\\udbff][\\udc00-\\udfff]|[^\\0-\\x7f]';
const DEFANGED_DOT = '[[({](?:\\.|dot)[\\])}]';
const IGNORED = /\p{Default_Ignorable_Code_Point}/gu;

export function decodePercent(escaped: string): string {
  try {
    return decodeURIComponent(escaped.replace(/%(?:25){1,3}(?=[\da-f]{2})/gi, '%'));
  } catch {
    return escaped;
  }
}

/** Characters are decomposed, so that none has to wait for its marks. `starts` finds quickly where an edit may be. */
function hostDecoding(starts: RegExp, ...kinds: string[]): Decoding {
  const edits = new RegExp([...kinds, UTF8_ESCAPE, NOT_ASCII, '(?<=xn)--'].join('|'), 'iy');
  return {
    unfinished: /%[%\da-f]*$|[[({](?:\.|d|do|dot)?$/i,
    nextEdit(text, from) {
      for (starts.lastIndex = from; starts.test(text); ) {
        const start = starts.lastIndex - (text[starts.lastIndex - 1] === '-' ? 2 : 1);
        edits.lastIndex = start;
        const written = edits.exec(text)?.[0];
        if (written === undefined) continue;
        const read = /^[[({]/.test(written)
          ? '.'
          : decodePercent(written).normalize('NFKD').replace(IGNORED, '').replace('。', '.');
        return { start, end: edits.lastIndex, ...(read !== written && { text: read }) };
      }
      return undefined;
    },
  };
}

/** The engine looks at a text many times faster than a regular expression does. */
export function mayRespellHosts(text: string, from: number): boolean {
  const { window, exports } = sharedScanner();
  // Windows overlap by a unit, so that none parts two hyphens.
  for (let at = from; at < text.length; at += WINDOW_UNITS - 1) {
    window.fill(text, at, Math.min(at + WINDOW_UNITS, text.length));
    if (exports.mayRespellHost(window.length)) return true;
  }
  return false;
}

export const HOSTS: Decoding = /* @__PURE__ */ hostDecoding(/[%\x80-\uffff]|--/g, HOST_ESCAPE);
/** With `[.]` and `(dot)`. */
export const DEFANGED_HOSTS: Decoding = /* @__PURE__ */ hostDecoding(
  /[%[({\x80-\uffff]|--/g,
  HOST_ESCAPE,
  DEFANGED_DOT,
);
/** For what stands beside a host, where an escape may be the slash that ends it. */
export const NEIGHBOURS: Decoding = /* @__PURE__ */ hostDecoding(/[%\x80-\uffff]/g, OTHER_ESCAPE);

/** RFC 3492, section 6.2. `URL` only encodes. */
function fromPunycode(label: string): string {
  const digitsAt = label.lastIndexOf('-') + 1;
  const codePoints = Array.from(label.slice('xn--'.length, digitsAt - 1), (basic) => basic.charCodeAt(0));
  for (let at = digitsAt, codePoint = 128, place = 0, bias = 72; at < label.length; ) {
    const before = place;
    for (let weight = 1, k = 36; ; k += 36) {
      const digit = (Number.parseInt(label[at++], 36) + 26) % 36;
      const threshold = Math.min(Math.max(k - bias, 1), 26);
      place += digit * weight;
      if (!(digit >= threshold)) break;
      weight *= 36 - threshold;
    }
    const length = codePoints.length + 1;
    let delta = Math.floor((place - before) / (before === 0 ? 700 : 2));
    delta += Math.floor(delta / length);
    for (bias = 0; delta > 455; bias += 36) delta = Math.floor(delta / 35);
    bias += Math.floor((36 * delta) / (delta + 38));
    codePoint += Math.floor(place / length);
    place %= length;
    codePoints.splice(place++, 0, codePoint);
  }
  return String.fromCodePoint(...codePoints);
}

function spellingsOfLabel(label: string): string[] {
  try {
    if (label.length > 255) return [label];
    if (/^xn--[a-z\d-]+$/i.test(label)) return [label, decodeAll(HOSTS, fromPunycode(label))];
    return /[^\0-\x7f]/.test(label)
      ? [label, new URL(`http://${label}.a`).hostname.slice(0, -'.a'.length)]
      : [label];
  } catch {
    // No browser could go there.
    return [label];
  }
}

/** Past this many, a host's further labels are taken only as they are listed. */
const MAX_SPELLINGS = 16;

/** How a listed host can appear in a text that HOSTS has decoded. */
export function spellingsOfHost(keyword: string): string[] {
  const [first, ...labels] = decodeAll(HOSTS, keyword).replace(/\.$/, '').split('.').map(spellingsOfLabel);
  return labels.reduce(
    (hosts, forms) =>
      hosts.flatMap((host) =>
        forms.slice(0, hosts.length < MAX_SPELLINGS ? 2 : 1).map((form) => `${host}.${form}`),
      ),
    first,
  );
}

// The way from names to placeholders, and the way back.
import { type Editor, type Output, Spans } from '../editor.js';
import type { Key } from '../key.js';
import type { Placeholders } from './placeholders.js';
import { LOOK_BACK, possiblePlaceholdersIn } from './spellings.js';

/** For a user's text that would be restored, since a name has that placeholder already. */
const LITERAL_LABEL = 'TEXT';
const MAY_HOLD_PLACEHOLDER = /[_ ]\d/;

/** `names` gives out the placeholders. Nothing is settled before the text ends, and only requests are hidden. */
export function hidingEditor(names: Editor, placeholders: Placeholders): Editor {
  function keepLiterals(text: string, output: Output): void {
    let at = 0;
    for (const { start, end, placeholder } of placeholders.spellings.in(text)) {
      if (placeholders.textOf(placeholder) === undefined) continue;
      output.keep(start - at);
      output.replace(end - start, () => placeholders.placeholderFor(text.slice(start, end), LITERAL_LABEL));
      at = end;
    }
    output.keep(text.length - at);
  }

  function hide(text: string, key: Key | undefined, output: Output): void {
    const spans = Spans.in(names, text, key);
    // A placeholder's brackets end the words beside it, so each stretch between two names is read alone.
    const between = [...spans, { start: text.length }].map(({ start }, i) =>
      text.slice(spans[i - 1]?.end, start),
    );
    for (const stretch of between)
      for (const written of possiblePlaceholdersIn(stretch)) placeholders.reserve(written);
    for (const [i, { start, end, replacement }] of spans.entries()) {
      keepLiterals(between[i], output);
      output.replace(end - start, replacement);
    }
    keepLiterals(between[spans.length], output);
  }

  return {
    mayEdit: (text, key) => MAY_HOLD_PLACEHOLDER.test(text) || names.mayEdit(text, key),
    open(output, key) {
      let text = '';
      return {
        read(piece, isLast) {
          text += piece;
          if (isLast) hide(text, key, output);
        },
      };
    },
  };
}

export function restoringEditor(placeholders: Placeholders): Editor {
  return {
    mayEdit: (text) => MAY_HOLD_PLACEHOLDER.test(text),
    open(output) {
      /** What is not yet settled, from `at`, after the few characters that a spelling looks back at. */
      let text = '';
      let at = 0;
      return {
        read(piece, isLast) {
          const { spellings } = placeholders;
          text += piece;
          let settled = isLast ? text.length : spellings.undecidedFrom(text, at);
          for (const { start, end, placeholder, marks } of spellings.in(text, at)) {
            if (start >= settled) break;
            const original = placeholders.textOf(placeholder);
            output.keep((original === undefined ? end : start) - at);
            if (original !== undefined) output.replace(end - start, () => marks.join(original));
            at = end;
            settled = Math.max(settled, end);
          }
          output.keep(settled - at);
          at = Math.min(settled, LOOK_BACK);
          text = text.slice(settled - at);
        },
      };
    },
  };
}

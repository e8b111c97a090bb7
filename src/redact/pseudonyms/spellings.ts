// How a model may write the placeholder `[NAME_1]`: in another case, with Markdown's escapes or emphasis, with a
// space, or without its brackets. Without them it must start with a capital, since `name_1` is ordinary code.

const { raw } = String;

const JOINT = raw`\\?_`;
const NUMBER = raw`\d{1,9}(?:\.\d{1,9})?`;
const EMPHASIS = raw`(?:\*{1,3}|\x60)?`;
const WORD_START = raw`(?<![A-Za-z\d]|[A-Za-z\d]${JOINT})`;
const WORD_END = raw`(?!(?:${JOINT}){0,3}[A-Za-z\d])`;

/** No spelling is longer. */
export const MAX_SPELLING = 128;
/** How far a spelling looks back. */
export const LOOK_BACK = 3;

export interface Spelling {
  start: number;
  end: number;
  /** As `hide` writes it. */
  placeholder: string;
  /** The emphasis that stood inside the brackets. */
  marks: [string, string];
}

function bracketed(label: string): string {
  return raw`(?<escape>\\?)\[(?<open>${EMPHASIS})(?<inside>(?:${label})(?:${JOINT}| )${NUMBER})(?<close>${EMPHASIS})\k<escape>\]`;
}

function bare(label: string): string {
  return `${WORD_START}(?=[A-Z])(?<bare>(?:${label})${JOINT}${NUMBER})${WORD_END}`;
}

function placeholderOf({ groups = {} }: RegExpMatchArray): string {
  return `[${(groups.inside ?? groups.bare).toUpperCase().replaceAll('\\', '').replaceAll(' ', '_')}]`;
}

/** Each look-ahead is tried at every position, so a long candidate hides no shorter one. */
const UNDER_ANY_LABEL = [
  bracketed(raw`[A-Za-z](?:[A-Za-z\d ]|${JOINT}){0,39}`),
  bare(raw`[A-Z](?:[A-Za-z\d]|${JOINT}){0,39}`),
].map((spelling) => new RegExp(`(?=${spelling})`, 'g'));

/** The placeholders that parts of this text would be read as, if their labels came into use. */
export function possiblePlaceholdersIn(text: string): string[] {
  if (!/[_ ]\d/.test(text)) return [];
  return UNDER_ANY_LABEL.flatMap((pattern) => Array.from(text.matchAll(pattern), placeholderOf));
}

/** Finds the spellings of placeholders with the given labels. */
export class Spellings {
  readonly #whole: RegExp;
  readonly #cut: RegExp;

  constructor(labels: Iterable<string>) {
    const spell = (label: string, joint: string) =>
      Array.from(label, (char) => (char === '_' ? joint : `[${char}${char.toLowerCase()}]`));
    const anyOf = (joint: string, join: (steps: string[]) => string) =>
      Array.from(labels, (label) => join(spell(label, joint))).join('|') || '(?!)';
    const whole = (steps: string[]) => steps.join('');
    this.#whole = new RegExp(
      `${bracketed(anyOf(`(?:${JOINT}| )`, whole))}|${bare(anyOf(JOINT, whole))}`,
      'g',
    );

    // The start of a spelling, or a whole one whose end is not yet known.
    const started = (joint: string, end: string) =>
      anyOf(joint, (steps) => [...steps, joint, end].reduceRight((rest, step) => `${step}(?:${rest})?`));
    const inBrackets = started(raw`(?:${JOINT}|[\\ ])`, raw`[\d.]{1,19}[*\x60]{0,3}\\?`);
    const alone = started(raw`(?:${JOINT}|\\)`, raw`[\d.]{1,20}[\\_]{0,6}`);
    this.#cut = new RegExp(
      raw`(?:\\|\\?\[[*\x60]{0,3}(?:${inBrackets})?|${WORD_START}(?=[A-Z])(?:${alone}))$`,
      'g',
    );
  }

  *in(text: string, from = 0): Generator<Spelling> {
    for (let at = from; ; ) {
      this.#whole.lastIndex = at;
      const match = this.#whole.exec(text);
      if (!match) return;
      at = this.#whole.lastIndex;
      const { open = '', close = '' } = match.groups ?? {};
      yield { start: match.index, end: at, placeholder: placeholderOf(match), marks: [open, close] };
    }
  }

  /** Where the end of the text may be the start of a spelling, or else its length. */
  undecidedFrom(text: string, from: number): number {
    this.#cut.lastIndex = Math.max(from, text.length - MAX_SPELLING);
    return this.#cut.exec(text)?.index ?? text.length;
  }
}

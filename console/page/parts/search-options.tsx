// How text is searched. These are the options of a program that searches, and are not stored with the list.
import type { Signal } from '@preact/signals';
import type { Fold } from 'acor-wasm';
import type { JSX } from 'preact';
import type { SearchOptions } from '../../model.js';
import { kept } from '../kept.js';
import { BOUNDARIES, boundaryOf, DISGUISE_FOLDS, SPELLING_FOLDS } from '../words.js';
import { Choice, Switch, TextArea, TextField } from './fields.js';

const DEFAULTS: SearchOptions = { wholeWord: 'auto', folds: [], allow: '', mask: '*', merge: false };

export function keptOptions(place: string): Signal<SearchOptions> {
  return kept(`${place} options`, DEFAULTS);
}

export function problemsOf({ mask, allow }: SearchOptions): { mask?: string; allow?: string } {
  const broken = allow.split('\n').findIndex((line) => /\p{Surrogate}/u.test(line));
  return {
    ...(/^[\p{M}\p{Default_Ignorable_Code_Point}]*$/u.test(mask) && {
      mask: 'Enter a mask that can be seen.',
    }),
    ...(broken >= 0 && { allow: `Line ${broken + 1} holds half of a character.` }),
  };
}

export function staleBecause(options: SearchOptions): string | undefined {
  return Object.keys(problemsOf(options)).length > 0
    ? 'One of the options of the Try screen has an error.'
    : undefined;
}

export function OptionsPanel({ place }: { place: string }): JSX.Element {
  const options = keptOptions(place);
  const { wholeWord, folds, allow, mask, merge } = options.value;
  const problems = problemsOf(options.value);
  const set = (change: Partial<SearchOptions>): void => {
    options.value = { ...options.value, ...change };
  };
  const setFolds = (names: Fold['name'][], isOn: boolean): void =>
    set({ folds: [...folds.filter((name) => !names.includes(name)), ...(isOn ? names : [])] });
  const group = (legend: string, described: typeof SPELLING_FOLDS): JSX.Element => {
    const names = Object.keys(described) as Fold['name'][];
    const areAllOn = names.every((name) => folds.includes(name));
    return (
      <fieldset>
        <legend>{legend}</legend>
        <button type="button" class="link" onClick={() => setFolds(names, !areAllOn)}>
          {areAllOn ? 'Switch all off' : 'Switch all on'}
        </button>
        {Object.entries(described).map(([name, { label, example }]) => (
          <Switch
            key={name}
            label={label}
            hint={example}
            value={folds.includes(name as Fold['name'])}
            onChange={(isOn) => setFolds([name as Fold['name']], isOn)}
          />
        ))}
      </fieldset>
    );
  };
  return (
    <section class="card" aria-labelledby="options">
      <h2 id="options">Options</h2>
      <p class="hint">
        Each program that searches chooses these for itself. They are not published with the list.
      </p>
      <Choice
        label="Where keywords are found"
        hint={`${boundaryOf(wholeWord).example} An entry’s own rule comes first.`}
        choices={BOUNDARIES}
        value={wholeWord}
        onChange={(wholeWord) => set({ wholeWord })}
      />
      {group('See through other spellings', SPELLING_FOLDS)}
      {group('See through disguises', DISGUISE_FOLDS)}
      <TextArea
        label="Allowed phrases"
        hint="One a line. With “spam filter” here, “spam” is not flagged inside it."
        rows={3}
        value={allow}
        error={problems.allow}
        onChange={(allow) => set({ allow })}
      />
      <TextField
        label="Mask"
        hint="One symbol, such as * or ❤️, covers each letter. More, such as [redacted], replace the whole match."
        maxLength={100}
        value={mask}
        error={problems.mask}
        onChange={(mask) => set({ mask })}
      />
      <Switch
        label="Mask overlapping matches as one"
        hint="With “gift card” and “card number”, all of “gift card number” is masked."
        value={merge}
        onChange={(merge) => set({ merge })}
      />
    </section>
  );
}

// What `check` is given beside a message, and what it says.
import type { Policy } from 'acor-wasm';
import type { JSX } from 'preact';
import type { Context, ContextVariant, Outcome, Segment } from '../../shared/model.js';
import { readValues } from '../../shared/values.js';
import { quoted } from '../../shared/words.js';
import { testForms } from '../forms/rule-form.js';
import { kept } from '../state/kept.js';
import type { Open } from '../state/session.js';
import { TextField } from './fields.js';
import { ActionChip } from './policy.js';

const NAMED_ENTRIES = 5;
/** Of the values of a field that is left empty, for the draft's preview to try. */
const MAX_VARIANTS = 20;

/** The fields that the rules test, each with the values that they name. Names ignore case. */
export function contextFieldsOf(policies: (Policy | undefined)[]): Map<string, string[]> {
  const fields = new Map<string, string[]>();
  const tests = policies.flatMap((policy) => policy?.rules ?? []).flatMap((rule) => testForms(rule.context));
  for (const { field, values } of tests) {
    const name = [...fields.keys()].find((known) => known.toLowerCase() === field.toLowerCase()) ?? field;
    fields.set(name, [...new Set([...(fields.get(name) ?? []), ...readValues(values).map(String)])]);
  }
  return fields;
}

/** One context serves Try, the draft's preview and the code to take away. A field left empty is not passed. */
export function contextOf({ overview, place }: Open): {
  context: Context;
  variants: ContextVariant[];
  fields: JSX.Element | null;
} {
  const typed = kept<Record<string, string>>(`${place} context`, {});
  const tested = [...contextFieldsOf([overview.policy, overview.livePolicy])];
  const textOf = (name: string): string => (Object.hasOwn(typed.value, name) ? typed.value[name] : '');
  const given = tested.flatMap(([name]) => {
    const values = readValues(textOf(name));
    return values.length === 0 ? [] : [[name, values.length === 1 ? values[0] : values]];
  });
  const variants = tested
    .filter(([name]) => readValues(textOf(name)).length === 0)
    .flatMap(([field, values]) => [
      { field },
      ...values.slice(0, MAX_VARIANTS).map((value) => ({ field, value })),
    ]);
  const set = (name: string, text: string): void => {
    typed.value = { ...typed.value, [name]: text };
  };
  const fields = (
    <fieldset>
      <legend>Where it was sent</legend>
      <div class="grid tight">
        {tested.map(([name, values]) => (
          <TextField
            key={name}
            label={name}
            suggestions={values}
            value={textOf(name)}
            onChange={(text) => set(name, text)}
          />
        ))}
      </div>
      <p class="hint">Programs pass this with each message. A field left empty fits every rule.</p>
    </fieldset>
  );
  return { context: Object.fromEntries(given), variants, fields: tested.length > 0 ? fields : null };
}

export function byRules(rules: string[]): string {
  return rules.length === 0
    ? 'no rule of its own'
    : `${rules.length === 1 ? 'rule' : 'rules'} ${quoted(rules)}`;
}

export function Grounds({ outcome: { reasons, logged } }: { outcome: Outcome }): JSX.Element {
  const named = reasons.slice(0, NAMED_ENTRIES).map(({ name, rules }) => `“${name}” (${byRules(rules)})`);
  const more = reasons.length > NAMED_ENTRIES ? ` and ${reasons.length - NAMED_ENTRIES} more` : '';
  return (
    <bdi>
      {reasons.length > 0 && `Because of ${named.join(', ')}${more}. `}
      {logged.length > 0 && `Logged: ${quoted(logged)}.`}
    </bdi>
  );
}

export function OutcomeLine({ outcome, showsText }: { outcome: Outcome; showsText: boolean }): JSX.Element {
  return (
    <>
      <ActionChip action={outcome.action} /> {showsText && <bdi>{outcome.text}</bdi>}
      <div class="hint">
        <Grounds outcome={outcome} />
      </div>
    </>
  );
}

export function Highlighted({ segments }: { segments: Segment[] }): JSX.Element {
  return (
    <>
      {segments.map(({ text, action }, i) =>
        action ? (
          <mark key={i} class={action}>
            {text}
          </mark>
        ) : (
          text
        ),
      )}
    </>
  );
}

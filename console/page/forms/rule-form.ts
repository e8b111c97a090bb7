// A policy's rule as the fields of a form, and back. Both ways together keep its meaning.
import type { Action, FieldTest, PolicyRule } from 'acor-wasm';
import { linesOf } from '../../shared/lines.js';
import { readValues, writeValues } from '../../shared/values.js';

export const COMPARISONS = { is: 'is', not: 'is not', atLeast: 'is at least', atMost: 'is at most' };

export interface TestForm {
  field: string;
  comparison: keyof typeof COMPARISONS;
  values: string;
}

export interface RuleForm {
  name: string;
  action: Action;
  when: TestForm[];
  context: TestForm[];
  /** Null for stars. It may be empty, to cut a match out. */
  replacement: string | null;
  allow: string;
  /** In this browser's time zone, as a date field has it. */
  until: string;
  enabled: boolean;
}

export type RuleProblems = Partial<Record<'name' | 'when' | 'context', string>>;

export const NEW_TEST: TestForm = { field: '', comparison: 'is', values: '' };

export function testForms(tests: PolicyRule['when'] = {}): TestForm[] {
  return Object.entries(tests).flatMap(([field, test]) => {
    const byComparison =
      typeof test === 'object' && test !== null && !Array.isArray(test) ? test : { is: test };
    return Object.entries(byComparison).map(([comparison, values]) => ({
      field,
      comparison: comparison as TestForm['comparison'],
      values: writeValues([values].flat()),
    }));
  });
}

function localTime(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function toForm(rule: PolicyRule = { name: '', action: 'block' }): RuleForm {
  return {
    name: rule.name,
    action: rule.action,
    when: rule.name === '' ? [NEW_TEST] : testForms(rule.when),
    context: testForms(rule.context),
    replacement: rule.replacement ?? null,
    allow: rule.allow?.join('\n') ?? '',
    until: rule.until ? localTime(rule.until) : '',
    enabled: rule.enabled !== false,
  };
}

const isBound = ({ comparison }: TestForm): boolean => comparison === 'atLeast' || comparison === 'atMost';

/** An empty row is refused, since leaving it out would make the rule apply more widely than was meant. */
function problemOf(tests: TestForm[]): string | undefined {
  for (const [i, test] of tests.entries()) {
    const field = test.field.trim();
    if (field === '' || readValues(test.values).length === 0)
      return 'Give each test a name and a value, or remove it.';
    if (isBound(test) && !Number.isFinite(Number(test.values))) return `“${field}” needs one number.`;
    for (const other of tests.slice(0, i).filter((one) => one.field.trim() === field)) {
      if (!isBound(test) || !isBound(other) || other.comparison === test.comparison) {
        return `“${field}” is tested twice. Put its values in one test, between commas.`;
      }
      const [least, most] = test.comparison === 'atLeast' ? [test, other] : [other, test];
      if (Number(least.values) > Number(most.values)) return `No “${field}” lies between those numbers.`;
    }
  }
  return undefined;
}

export function problemsOf(form: RuleForm): RuleProblems {
  const name = form.name.trim() === '' ? 'Enter a name.' : undefined;
  return { name, when: problemOf(form.when), context: problemOf(form.context) };
}

function toTests(forms: TestForm[]): PolicyRule['when'] {
  const tests = new Map<string, unknown>();
  for (const form of forms) {
    const [field, all] = [form.field.trim(), readValues(form.values)];
    const values = all.length === 1 ? all[0] : all;
    if (isBound(form))
      tests.set(field, { ...(tests.get(field) as object), [form.comparison]: Number(form.values) });
    else tests.set(field, form.comparison === 'not' ? { not: values } : values);
  }
  return tests.size === 0 ? undefined : (Object.fromEntries(tests) as Record<string, FieldTest>);
}

/** What was not touched is given back as `original` has it, to the second and the line break. */
export function toRule(form: RuleForm, original: PolicyRule | undefined): PolicyRule {
  const shown = toForm(original);
  const unlessUntouched = <Field extends keyof RuleForm>(
    field: Field,
    typed: PolicyRule[Field],
  ): PolicyRule[Field] =>
    original && JSON.stringify(form[field]) === JSON.stringify(shown[field]) ? original[field] : typed;
  const allow = linesOf(form.allow);
  return {
    name: unlessUntouched('name', form.name.trim()),
    action: form.action,
    when: unlessUntouched('when', toTests(form.when)),
    context: unlessUntouched('context', toTests(form.context)),
    replacement: form.replacement ?? undefined,
    allow: unlessUntouched('allow', allow.length > 0 ? allow : undefined),
    until: unlessUntouched('until', form.until ? new Date(form.until).toISOString() : undefined),
    enabled: unlessUntouched('enabled', form.enabled ? undefined : false),
  };
}

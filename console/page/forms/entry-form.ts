// An entry as the fields of a form, and back. Both ways together change nothing.
import type { WholeWord } from 'acor-wasm';
import { type Condition, conditionsOf, type Entry, nameOf } from '../../shared/entries.js';
import { linesOf } from '../../shared/lines.js';
import { type DataField, fieldsOf, readValue } from '../../shared/values.js';

export interface ConditionForm {
  kind: 'near' | 'unless';
  phrases: string;
  patterns: string;
  within: string;
}

export interface EntryForm {
  isPattern: boolean;
  /** Or the pattern. */
  keyword: string;
  flags: string;
  wholeWord: WholeWord | null;
  /** It differs from its list in whether capitals count. */
  caseSensitive: boolean;
  isExact: boolean;
  except: string;
  conditions: ConditionForm[];
  check: string;
  minEntropy: string;
  data: DataField[];
}

export type EntryProblems = Partial<Record<'keyword' | 'conditions' | 'minEntropy' | 'data', string>>;

export const NEW_CONDITION: ConditionForm = { kind: 'near', phrases: '', patterns: '', within: '50' };
const MAX_WITHIN = 1000;

function conditionForm(kind: ConditionForm['kind'], { any, within }: Condition): ConditionForm {
  const phrases = any.filter((item) => typeof item === 'string').join('\n');
  const patterns = any.flatMap((item) => (typeof item === 'string' ? [] : item.pattern)).join('\n');
  return { kind, phrases, patterns, within: String(within) };
}

export function toForm(entry: Entry = { keyword: '' }): EntryForm {
  return {
    isPattern: entry.pattern !== undefined,
    keyword: nameOf(entry),
    flags: entry.flags ?? '',
    wholeWord: entry.wholeWord ?? null,
    caseSensitive: entry.caseSensitive !== undefined,
    isExact: entry.folds === false,
    except: entry.except?.join('\n') ?? '',
    conditions: (['near', 'unless'] as const).flatMap((kind) =>
      conditionsOf(entry[kind]).map((condition) => conditionForm(kind, condition)),
    ),
    check: entry.check ?? '',
    minEntropy: String(entry.minEntropy ?? ''),
    data: fieldsOf(entry.data),
  };
}

function filled(fields: DataField[]): DataField[] {
  return fields
    .map(({ name, value }) => ({ name: name.trim(), value }))
    .filter(({ name, value }) => name + value !== '');
}

export function problemsOf(form: EntryForm): EntryProblems {
  const names = filled(form.data).map(({ name }) => name);
  const twice = names.find((name, i) => names.indexOf(name) !== i);
  const isDistance = ({ within }: ConditionForm): boolean =>
    /^\d+$/.test(within.trim()) && Number(within) <= MAX_WITHIN;
  return {
    ...(form.keyword.trim() === '' && { keyword: form.isPattern ? 'Enter a pattern.' : 'Enter a keyword.' }),
    ...(!form.conditions.every(isDistance) && {
      conditions: 'A distance is a whole number from 0 to 1,000.',
    }),
    ...(form.conditions.some(({ phrases, patterns }) => (phrases + patterns).trim() === '') && {
      conditions: 'Give each condition a phrase or a pattern, or remove it.',
    }),
    ...(form.isPattern && !(Number(form.minEntropy) >= 0) && { minEntropy: 'Enter a number, such as 3.5.' }),
    ...(twice !== undefined && { data: `“${twice}” stands twice. Give each value its own name.` }),
    ...(names.length > 1 && names.includes('') && { data: 'Give each value a name.' }),
  };
}

/** A pattern that the entry had keeps its flags, which the form does not show. It is never trimmed. */
function toCondition(form: ConditionForm, originals: Condition[]): Condition {
  const within = Number(form.within);
  const untouched = originals.find((one) => {
    const { phrases, patterns } = conditionForm(form.kind, one);
    return phrases === form.phrases && patterns === form.patterns;
  });
  const known = originals.flatMap(({ any }) => any).filter((item) => typeof item !== 'string');
  const patterns = form.patterns
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((pattern) => known.find((one) => one.pattern === pattern) ?? { pattern });
  return { any: untouched?.any ?? [...linesOf(form.phrases), ...patterns], within };
}

/** `original` gives back its phrases where they were not touched, since one may hold a line break. */
export function toEntry(form: EntryForm, original: Entry | undefined, isListCaseSensitive: boolean): Entry {
  const fields = filled(form.data).map(({ name, value }) => [name, readValue(value)] as const);
  const originals = [original?.near, original?.unless].flatMap(conditionsOf);
  const conditions = (kind: ConditionForm['kind']): Condition[] =>
    form.conditions.filter((one) => one.kind === kind).map((one) => toCondition(one, originals));
  const { isPattern, keyword, flags, check, minEntropy } = form;
  // Only a pattern can ignore case in a list that does not.
  const differsInCase = form.caseSensitive && (isPattern || !isListCaseSensitive);
  return {
    ...(isPattern
      ? { pattern: keyword, flags, check: check || undefined, minEntropy: Number(minEntropy) }
      : { keyword }),
    wholeWord: form.wholeWord ?? undefined,
    caseSensitive: differsInCase ? !isListCaseSensitive : undefined,
    except: form.except === toForm(original).except ? original?.except : linesOf(form.except),
    folds: !form.isExact,
    near: conditions('near'),
    unless: conditions('unless'),
    data: fields.length === 0 ? undefined : fields[0][0] === '' ? fields[0][1] : Object.fromEntries(fields),
  };
}

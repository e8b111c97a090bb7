// An entry as the fields of a form, and back. Both ways together change nothing.
import type { Entry, WholeWord } from 'acor-wasm';
import { linesOf } from '../lines.js';

export interface EntryForm {
  keyword: string;
  wholeWord: WholeWord | null;
  caseSensitive: boolean;
  isExact: boolean;
  except: string;
  /** Data that is not an object is one field with no name. */
  data: DataField[];
}

export interface DataField {
  name: string;
  value: string;
}

/** A number that would not come back as it was typed, such as a long id or `1.10`, stays text. */
function readValue(text: string): unknown {
  try {
    const value = JSON.parse(text);
    return typeof value === 'number' && String(value) !== text.trim() ? text : value;
  } catch {
    return text;
  }
}

function writeValue(value: unknown): string {
  const isPlain = typeof value === 'string' && readValue(value) === value && /^[^\r\n]+$/.test(value);
  return isPlain ? value : JSON.stringify(value);
}

export function fieldsOf(data: unknown): DataField[] {
  if (data === undefined) return [];
  const fields = typeof data === 'object' && !Array.isArray(data) ? Object.entries(data ?? {}) : [];
  if (fields.length === 0 || fields.some(([name]) => name === '' || name !== name.trim())) {
    return [{ name: '', value: writeValue(data) }];
  }
  return fields.map(([name, value]) => ({ name, value: writeValue(value) }));
}

export function toForm(entry: Entry | undefined): EntryForm {
  return {
    keyword: entry?.keyword ?? '',
    wholeWord: entry?.wholeWord ?? null,
    caseSensitive: entry?.caseSensitive === true,
    isExact: entry?.folds === false,
    except: entry?.except?.join('\n') ?? '',
    data: fieldsOf(entry?.data),
  };
}

function filled(fields: DataField[]): DataField[] {
  return fields
    .map(({ name, value }) => ({ name: name.trim(), value }))
    .filter(({ name, value }) => name + value !== '');
}

export function problemsOf(form: EntryForm): { keyword?: string; data?: string } {
  const names = filled(form.data).map(({ name }) => name);
  const twice = names.find((name, i) => names.indexOf(name) !== i);
  return {
    ...(form.keyword.trim() === '' && { keyword: 'Enter a keyword.' }),
    ...(twice !== undefined && { data: `“${twice}” stands twice. Give each value its own name.` }),
    ...(names.length > 1 && names.includes('') && { data: 'Give each value a name.' }),
  };
}

/** `original` gives back its phrases where they were not touched, since one may hold a line break. */
export function toEntry(form: EntryForm, original: Entry | undefined): Entry {
  const fields = filled(form.data).map(({ name, value }) => [name, readValue(value)] as const);
  return {
    keyword: form.keyword,
    wholeWord: form.wholeWord ?? undefined,
    caseSensitive: form.caseSensitive || undefined,
    except: form.except === toForm(original).except ? original?.except : linesOf(form.except),
    folds: !form.isExact,
    data: fields.length === 0 ? undefined : fields[0][0] === '' ? fields[0][1] : Object.fromEntries(fields),
  };
}

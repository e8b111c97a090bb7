// JSON values as a person types them. Writing a value and reading it back changes nothing.

export interface DataField {
  name: string;
  value: string;
}

/** A number that would not come back as it was typed, such as a long id or `1.10`, stays text. */
export function readValue(text: string): unknown {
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

/** Values between commas. One that holds a comma stands in double quotes. */
export function readValues(text: string): unknown[] {
  const items = text.match(/\s*"(?:[^"\\]|\\.)*"\s*(?=,|$)|[^,]+/g) ?? [];
  return items.flatMap((item) => (item.trim() === '' ? [] : [readValue(item.trim())]));
}

export function writeValues(values: unknown[]): string {
  const needsQuotes = (value: unknown): boolean => typeof value === 'string' && /[,"]|^\s|\s$/.test(value);
  return values.map((value) => (needsQuotes(value) ? JSON.stringify(value) : writeValue(value))).join(', ');
}

/** Data that is not an object is one field with no name. */
export function fieldsOf(data: unknown): DataField[] {
  if (data === undefined) return [];
  const fields = typeof data === 'object' && !Array.isArray(data) ? Object.entries(data ?? {}) : [];
  if (fields.length === 0 || fields.some(([name]) => name === '' || name !== name.trim())) {
    return [{ name: '', value: writeValue(data) }];
  }
  return fields.map(([name, value]) => ({ name, value: writeValue(value) }));
}

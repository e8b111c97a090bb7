// What a person types or drops is kept in the browser at once, so that no reload, error or change of screen loses it.
import { type Signal, signal } from '@preact/signals';
import { FILES, openDatabase } from '../database.js';

export interface KeptFile<Settings> {
  id: number;
  name: string;
  /** A copy, since a browser refuses to read a file again once it has changed on disk. */
  content: Blob;
  settings: Settings;
}

/** The browser refused to keep something. */
export const isUnkept = signal(false);

const values = new Map<string, Signal<unknown>>();

addEventListener('storage', ({ key, newValue }) => {
  const value = values.get(key as string);
  if (value && newValue !== null) value.value = JSON.parse(newValue);
});

function remembered<Value>(key: string, create: () => Signal<Value>): Signal<Value> {
  if (!values.has(key)) values.set(key, create());
  return values.get(key) as Signal<Value>;
}

function onChange<Value>(value: Signal<Value>, save: (value: Value) => Promise<unknown>): void {
  let last = value.peek();
  value.subscribe((next) => {
    if (next === last) return;
    last = next;
    save(next).catch(() => {
      isUnkept.value = true;
    });
  });
}

export function kept<Value>(name: string, initial: Value): Signal<Value> {
  const key = `acor-console ${name}`;
  return remembered(key, () => {
    const value = signal<Value>(JSON.parse(localStorage.getItem(key) ?? 'null') ?? initial);
    onChange(value, async (next) => localStorage.setItem(key, JSON.stringify(next)));
    return value;
  });
}

/** The props that tie a field to a kept value. */
export function bound<Value>(kept: Signal<Value>): { value: Value; onChange(value: Value): void } {
  return {
    value: kept.value,
    onChange(value) {
      kept.value = value;
    },
  };
}

export function keptFiles<Settings>(name: string): Signal<KeptFile<Settings>[]> {
  return remembered(`files ${name}`, () => {
    const files = signal<KeptFile<Settings>[]>([]);
    const read = openDatabase().then(async (database) => {
      const earlier = await database.get(FILES, name);
      if (earlier) files.value = [...earlier, ...files.value];
      return database;
    });
    onChange(files, async () => (await read).put(FILES, files.value, name));
    return files;
  });
}

export async function keepFile<Settings>(
  files: Signal<KeptFile<Settings>[]>,
  file: File,
  settings: Settings,
): Promise<void> {
  const content = new Blob([await file.arrayBuffer()]);
  files.value = [...files.value, { id: Math.random(), name: file.name, content, settings }];
}

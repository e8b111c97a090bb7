// What a person types or drops is kept in the browser at once, so that no reload, error or change of screen loses it.
// Each tab owns its values. The newest of any tab is kept too, and is what a new tab starts from.
import { type ReadonlySignal, type Signal, signal } from '@preact/signals';
import { FILES, openDatabase } from '../../shared/database.js';

export const KEY_PREFIX = 'acor-console ';

export interface KeptFile<Settings> {
  id: number;
  name: string;
  /** A copy, since a browser refuses to read a file again once it has changed on disk. */
  content: Blob;
  settings: Settings;
}

/** The browser refused to keep the last thing that it was given. */
export const isUnkept = signal(false);

const owners = new Map<string, unknown>();

function owned<Owner>(key: string, create: () => Owner): Owner {
  if (!owners.has(key)) owners.set(key, create());
  return owners.get(key) as Owner;
}

async function keep(save: () => unknown): Promise<void> {
  try {
    await save();
    isUnkept.value = false;
  } catch {
    isUnkept.value = true;
  }
}

export function kept<Value>(name: string, initial: Value): Signal<Value> {
  const key = KEY_PREFIX + name;
  return owned(key, () => {
    let last: Value =
      JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? 'null') ?? initial;
    const value = signal(last);
    value.subscribe((next) => {
      if (next === last) return;
      last = next;
      keep(() => {
        sessionStorage.setItem(key, JSON.stringify(next ?? null));
        if (next === undefined) localStorage.removeItem(key);
        else localStorage.setItem(key, JSON.stringify(next));
      });
    });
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

/** Each change is made to this tab's files and to the stored ones apart, so that another tab's files stay. */
class KeptFiles<Settings> {
  readonly #name: string;
  readonly #files = signal<KeptFile<Settings>[]>([]);
  readonly #read: Promise<void>;

  constructor(name: string) {
    this.#name = name;
    this.#read = keep(async () => {
      const earlier = await (await openDatabase()).get(FILES, name);
      if (earlier) this.#files.value = earlier;
    });
  }

  get all(): ReadonlySignal<KeptFile<Settings>[]> {
    return this.#files;
  }

  async add(file: File, settings: Settings): Promise<void> {
    const added = {
      id: Math.random(),
      name: file.name,
      content: new Blob([await file.arrayBuffer()]),
      settings,
    };
    await this.#read;
    return this.#change((files) => [...files, added]);
  }

  set(id: number, settings: Settings): Promise<void> {
    return this.#change((files) => files.map((file) => (file.id === id ? { ...file, settings } : file)));
  }

  remove(id: number): Promise<void> {
    return this.#change((files) => files.filter((file) => file.id !== id));
  }

  #change(changed: (files: KeptFile<Settings>[]) => KeptFile<Settings>[]): Promise<void> {
    this.#files.value = changed(this.#files.value);
    return keep(async () => {
      const { store, done } = (await openDatabase()).transaction(FILES, 'readwrite');
      await Promise.all([store.put(changed((await store.get(this.#name)) ?? []), this.#name), done]);
    });
  }
}

export function keptFiles<Settings>(name: string): KeptFiles<Settings> {
  return owned(`files ${name}`, () => new KeptFiles<Settings>(name));
}

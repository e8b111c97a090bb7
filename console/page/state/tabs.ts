// This browser's other tabs. Those that have the same dictionary open share its draft.
import { signal } from '@preact/signals';

interface News {
  tab: number;
  /** The dictionary that it has open, if any. */
  place: string | undefined;
  kind: 'asking' | 'present' | 'changed';
}

const tab = Math.random();
const channel = new BroadcastChannel('acor-console');
const others = signal<Record<number, string | undefined>>({});
let place: string | undefined;

const tell = (kind: News['kind']): void => channel.postMessage({ tab, place, kind } satisfies News);

/** Asks afresh who else is there, since a tab that crashed did not say that it left. */
export function enter(entered: string | undefined): void {
  place = entered;
  others.value = {};
  tell('asking');
}

export function tellOfChange(): void {
  tell('changed');
}

export function isOpenElsewhere(place: string): boolean {
  return Object.values(others.value).includes(place);
}

export function listenToTabs(onChange: () => void): void {
  channel.addEventListener('message', ({ data }: MessageEvent<News>) => {
    others.value = { ...others.value, [data.tab]: data.place };
    if (data.kind === 'asking') tell('present');
    if (data.kind === 'changed' && data.place === place) onChange();
  });
  addEventListener('pagehide', () =>
    channel.postMessage({ tab, place: undefined, kind: 'present' } satisfies News),
  );
  addEventListener('pageshow', () => enter(place));
}

// The connection to the dictionaries, and the one that is open.
import { signal } from '@preact/signals';
import { proxy, type Remote, releaseProxy, wrap } from 'comlink';
import { type Catalog, type Home, type Overview, type Progress, SIGNED_OUT } from '../model.js';
import type { Service } from '../worker/main.js';
import type { Workspace } from '../worker/workspace.js';
import { kept } from './kept.js';

/** What every screen is given. */
export interface Open {
  overview: Overview;
  workspace: Remote<Workspace>;
  isReadOnly: boolean;
  /** Starts the names under which this dictionary's forms are kept. */
  place: string;
}

const TOKEN = 'acor-console token';
const REFRESH_MS = 4000;

const worker = new Worker('worker.js', { type: 'module' });
const service = wrap<Service>(worker);

export const home = signal<Home | undefined>(undefined);
export const catalog = signal<Catalog | undefined>(undefined);
export const chosenName = signal<string | undefined>(undefined);
export const open = signal<Open | undefined>(undefined);
export const progress = signal<Progress | undefined>(undefined);
export const isSignedOut = signal(false);
/** Why what is shown may be out of date. */
export const trouble = signal<string | undefined>(undefined);

let current: { workspace: Remote<Workspace>; isRefreshing: boolean } | undefined;

worker.addEventListener('error', () => {
  trouble.value = 'The page could not load all of itself. Reload it.';
});

/** The token of a link moves out of the address, so that it stays out of bookmarks and the history. */
export async function start(): Promise<void> {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (token !== null) history.replaceState(null, '', location.pathname);
  try {
    home.value ??= await (await fetch('home.json')).json();
    await signIn(token ?? sessionStorage.getItem(TOKEN) ?? '');
  } catch (error) {
    report(error as Error);
  }
}

export async function signIn(token: string): Promise<void> {
  const { kind, name } = home.value as Home;
  if (token === '' && kind !== 'browser')
    throw Object.assign(new Error('Enter the token.'), { name: SIGNED_OUT });
  catalog.value = await service.connect(home.value as Home, token);
  sessionStorage.setItem(TOKEN, token);
  isSignedOut.value = false;
  trouble.value = undefined;
  const { names } = catalog.value;
  const last = lastName().value;
  const first = chosenName.value ?? (names.includes(last) ? last : (name ?? names[0]));
  if (first !== undefined) void choose(first);
}

export async function choose(name: string): Promise<void> {
  const previous = current;
  current = undefined;
  previous?.workspace[releaseProxy]();
  chosenName.value = lastName().value = name;
  open.value = progress.value = trouble.value = undefined;
  const isCurrent = (): boolean => current?.workspace === workspace;
  const onOverview = (overview: Overview): void => {
    const isReadOnly = catalog.value?.isReadOnly === true;
    if (isCurrent()) open.value = { overview, workspace, isReadOnly, place: `${home.value?.id} ${name}` };
  };
  const onProgress = (next: Progress | undefined): void => {
    if (isCurrent()) progress.value = next;
  };
  const workspace = (await service.open(name, proxy(onOverview), proxy(onProgress))) as Remote<Workspace>;
  if (chosenName.value !== name) return;
  current = { workspace, isRefreshing: false };
  await refresh();
}

export async function create(name: string, caseSensitive: boolean): Promise<void> {
  catalog.value = await service.list();
  if (catalog.value.names.includes(name)) throw new Error('There is a dictionary of that name already.');
  await service.create(name, caseSensitive);
  catalog.value = await service.list();
  void choose(name);
}

async function refresh(): Promise<void> {
  const own = current;
  if (!own || own.isRefreshing || isSignedOut.value) return;
  own.isRefreshing = true;
  try {
    await own.workspace.refresh();
    if (own === current) trouble.value = undefined;
  } catch (error) {
    if (own === current) report(error as Error);
  } finally {
    own.isRefreshing = false;
  }
}

function report({ name, message }: Error): void {
  if (name === SIGNED_OUT) isSignedOut.value = true;
  else trouble.value = message;
}

function lastName() {
  return kept(`${home.value?.id} dictionary`, '');
}

setInterval(() => document.hidden || refresh(), REFRESH_MS);
addEventListener('focus', refresh);

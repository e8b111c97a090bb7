// The connection to the dictionaries, and the one that is open. One loop takes whatever step is missing, from the
// first request on, so the page recovers from a failure at any point in the same way.
import { signal } from '@preact/signals';
import { proxy, type Remote, releaseProxy, wrap } from 'comlink';
import {
  type Home,
  OUTAGE,
  type Overview,
  type Person,
  type Progress,
  SIGNED_OUT,
} from '../../shared/model.js';
import type { Service } from '../../worker/main.js';
import type { Workspace } from '../../worker/workspace.js';
import { splitEarlierForms } from './earlier.js';
import { kept } from './kept.js';
import { enter, listenToTabs, tellOfChange } from './tabs.js';

/** What every screen is given. */
export interface Open {
  overview: Overview;
  workspace: Remote<Workspace>;
  isReadOnly: boolean;
  /** Starts the names under which this dictionary's draft and forms are kept. */
  place: string;
}

const TOKEN = 'acor-console token';
const POLL_MS = 4000;

const worker = new Worker('worker.js', { type: 'module' });
const service = wrap<Service>(worker);

export const home = signal<Home | undefined>(undefined);
export const person = signal<Person | undefined>(undefined);
export const names = signal<string[] | undefined>(undefined);
export const chosenName = signal<string | undefined>(undefined);
export const open = signal<Open | undefined>(undefined);
export const progress = signal<Progress | undefined>(undefined);
export const isSignedOut = signal(false);
/** Why what is shown may be out of date. */
export const trouble = signal<string | undefined>(undefined);
/** Grows each time that a trouble ends. */
export const recoveries = signal(0);

/** The chosen dictionary's workspace, and the poll of it that is under way. */
let chosen: { workspace?: Promise<Remote<Workspace>>; polling?: Promise<void> } = {};

export function start(): void {
  takeTokenFromLink();
  worker.addEventListener('error', () => {
    trouble.value = 'The page could not load all of itself. Reload it.';
  });
  listenToTabs(() => open.value?.workspace.rereadDraft().then(poll, noteFailure));
  addEventListener('hashchange', () => takeTokenFromLink() && location.reload());
  for (const type of ['focus', 'online']) addEventListener(type, poll);
  setInterval(() => document.hidden || poll(), POLL_MS);
  poll();
}

/** It moves out of the address, so that it stays out of bookmarks and the history. */
function takeTokenFromLink(): boolean {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (token === null) return false;
  sessionStorage.setItem(TOKEN, token);
  history.replaceState(null, '', location.pathname);
  return true;
}

export async function signIn(token: string): Promise<void> {
  person.value = await service.connect(home.value as Home, token);
  sessionStorage.setItem(TOKEN, token);
  names.value = undefined;
  isSignedOut.value = false;
  choose(chosenName.value);
}

/** The page is loaded afresh, so that nothing of the lists stays in its memory. */
export function signOut(): void {
  sessionStorage.removeItem(TOKEN);
  const { signOutUrl } = person.value as Person;
  if (signOutUrl) location.assign(signOutUrl);
  else location.reload();
}

export function choose(name: string | undefined): void {
  chosen.workspace?.then((workspace) => workspace[releaseProxy]());
  chosen = {};
  chosenName.value = name;
  open.value = progress.value = undefined;
  poll();
}

export async function create(name: string, caseSensitive: boolean): Promise<void> {
  if ((await service.list()).includes(name)) throw new Error('There is a dictionary of that name already.');
  await service.create(name, caseSensitive);
  names.value = await service.list();
  choose(name);
}

/** Every request that fails comes here, so that the page as a whole knows of an outage or a lapsed token. */
export function noteFailure({ name, message }: Error): void {
  if (name === SIGNED_OUT) isSignedOut.value = true;
  if (name === OUTAGE) trouble.value = message;
}

function poll(): void {
  const own = chosen;
  if (isSignedOut.value) return;
  own.polling ??= catchUp(own)
    .then(
      () => {
        if (own !== chosen || trouble.value === undefined) return;
        trouble.value = undefined;
        recoveries.value++;
      },
      (error: Error) => {
        if (own !== chosen) return;
        noteFailure(error);
        if (error.name !== SIGNED_OUT) trouble.value = error.message;
      },
    )
    .finally(() => {
      own.polling = undefined;
    });
}

async function catchUp(own: typeof chosen): Promise<void> {
  home.value ??= await readHome();
  const { id, name: preferred } = home.value;
  // After a trouble the server may be another one, with other dictionaries and roles.
  if (!names.value?.length || trouble.value) {
    person.value = await service.connect(home.value, sessionStorage.getItem(TOKEN) ?? '');
    names.value = await service.list();
  }
  if (own !== chosen) return;
  const last = kept(`${id} dictionary`, '');
  chosenName.value ??= names.value.includes(last.value) ? last.value : (preferred ?? names.value[0]);
  if (chosenName.value === undefined) return;
  last.value = chosenName.value;
  const isReadOnly = person.value?.role !== 'publish';
  if (open.value && open.value.isReadOnly !== isReadOnly) return choose(chosenName.value);
  own.workspace ??= openWorkspace(own, chosenName.value, `${id} ${chosenName.value}`, isReadOnly);
  await (await own.workspace).refresh();
}

async function readHome(): Promise<Home> {
  try {
    return await (await fetch('home.json')).json();
  } catch {
    throw new Error('The server cannot be reached.');
  }
}

async function openWorkspace(
  own: typeof chosen,
  name: string,
  place: string,
  isReadOnly: boolean,
): Promise<Remote<Workspace>> {
  splitEarlierForms(place);
  enter(place);
  const listeners = {
    async onOverview(overview: Overview): Promise<void> {
      if (own !== chosen) return;
      open.value = { overview, workspace, isReadOnly, place };
      tellOfChange();
    },
    onProgress(next: Progress | undefined): void {
      if (own === chosen) progress.value = next;
    },
  };
  const workspace = (await service.open(name, place, isReadOnly, proxy(listeners))) as Remote<Workspace>;
  return workspace;
}

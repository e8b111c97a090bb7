// The worker's entry. Lists are read, built and searched here, so that the page never stalls.
import { expose, proxy } from 'comlink';
import type { Home, Person } from '../shared/model.js';
import { Desk, type Listeners } from './desk.js';
import { Draft } from './list/draft.js';
import { overHttp, type Send } from './server/requests.js';
import { createDictionary, DictionaryRoutes, listDictionaries, whoAmI } from './server/routes.js';
import { Workspace } from './workspace.js';

let send: Send;

const service = {
  async connect(home: Home, token: string): Promise<Person> {
    if (home.kind === 'browser') send ??= (await import('./server/browser-home.js')).browserHome();
    else send = overHttp(token);
    return whoAmI(send);
  },
  list: (): Promise<string[]> => listDictionaries(send),
  create: (name: string, caseSensitive: boolean): Promise<void> =>
    createDictionary(send, name, caseSensitive),
  /** The draft is kept under `place`. */
  open(name: string, place: string, isReadOnly: boolean, listeners: Listeners) {
    const routes = new DictionaryRoutes(send, name);
    return proxy(new Workspace(new Desk(name, routes, new Draft(place), !isReadOnly, listeners), routes));
  },
};

export type Service = typeof service;
expose(service);

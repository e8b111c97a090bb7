// The worker's entry. Lists are read, built and searched here, so that the page never stalls.
import { expose, proxy } from 'comlink';
import type { Catalog, Home } from '../model.js';
import { createDictionary, listDictionaries, overHttp, type Send } from './routes.js';
import { type Listeners, Workspace } from './workspace.js';

let send: Send;
let homeId: string;

const service = {
  async connect(home: Home, token: string): Promise<Catalog> {
    homeId = home.id;
    send = home.kind === 'browser' ? (await import('./browser-home.js')).browserHome() : overHttp(token);
    return listDictionaries(send);
  },
  list: (): Promise<Catalog> => listDictionaries(send),
  create: (name: string, caseSensitive: boolean): Promise<void> =>
    createDictionary(send, name, caseSensitive),
  open: (name: string, onOverview: Listeners['onOverview'], onProgress: Listeners['onProgress']) =>
    proxy(new Workspace(send, homeId, name, { onOverview, onProgress })),
};

export type Service = typeof service;
expose(service);

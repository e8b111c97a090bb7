// The server, inside the worker, for the static page. Its store is in memory, so each write is also kept in the
// browser and made again at the next start.
import { dictionaryPool, memoryStore } from 'acor-wasm';
import { createHandler } from 'acor-wasm/server';
import sample from '../sample.json';
import { Log } from './log.js';
import type { Send } from './routes.js';
import { inTurns } from './turns.js';

interface Write {
  path: string;
  body: Body;
  time: string;
  /** Versions get new ids at each start, so a rollback names the write that made its version. */
  restores?: number;
}

type Body = { version?: string; [field: string]: unknown };

const IS_WRITE = /\/(create|update|rollback)$/;
const NO_LIMIT = 2 ** 31 - 1;

class BrowserServer {
  readonly #journal = new Log<Write>('journal');
  readonly #pool = dictionaryPool({ store: memoryStore() });
  readonly #handle = createHandler({
    pool: this.#pool,
    allowEmpty: true,
    maxBodyBytes: NO_LIMIT,
    maxReplyBytes: NO_LIMIT,
    timeoutMs: NO_LIMIT,
  });
  readonly #made: { version: string; time: string }[] = [];

  async answer(path: string, body?: Body): Promise<Response> {
    await this.#catchUp();
    if (this.#made.length < 2) await this.#createSample();
    if (IS_WRITE.test(path)) return this.#write(path, body as Body);
    const response = await this.#send(path, body);
    return response.ok && path.endsWith('/history') ? this.#withFirstTimes(response) : response;
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  async #createSample(): Promise<void> {
    const { name, ...update } = sample;
    if (this.#made.length === 0) await this.#write('v1/dictionaries/create', { name });
    await this.#write(`dictionaries/${name}/v1/versioned/update`, update);
  }

  async #catchUp(): Promise<void> {
    for (const { path, body, time, restores } of (await this.#journal.readNew()).records) {
      const version = restores === undefined ? undefined : this.#made[restores].version;
      const response = await this.#send(path, { ...body, version });
      const reply = await response.json();
      if (!response.ok) throw new Error(`The work kept in this browser cannot be read: ${reply.error}`);
      this.#made.push({ version: reply.version, time });
    }
  }

  async #write(path: string, request: Body): Promise<Response> {
    const response = await this.#send(path, request);
    if (!response.ok) return response;
    const { expected_version: _, version, ...body } = request;
    const restores = version ? this.#made.findIndex((made) => made.version === version) : undefined;
    const time = new Date().toISOString();
    if (!(await this.#journal.appendIfCurrent({ path, body, time, restores }))) {
      throw new Error('Another tab saved at the same moment. Try again.');
    }
    this.#made.push({ version: (await response.clone().json()).version, time });
    return response;
  }

  async #withFirstTimes(response: Response): Promise<Response> {
    const history = await response.json();
    for (const commit of history.commits) {
      commit.time = this.#made.find(({ version }) => version === commit.version)?.time;
    }
    return Response.json(history);
  }

  #send(path: string, body?: object): Promise<Response> {
    const url = new URL(path, location.origin);
    return this.#handle(new Request(url, body && { method: 'POST', body: JSON.stringify(body) }));
  }
}

export function browserHome(): Send {
  const inTurn = inTurns();
  let server = new BrowserServer();
  return (path, body) =>
    inTurn(() =>
      server.answer(path, body).catch(async (error) => {
        // Memory may hold a write that was not kept, so it is made again from what was.
        await server.close();
        server = new BrowserServer();
        throw error;
      }),
    );
}

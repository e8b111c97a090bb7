// The server, inside the worker, for the static page. Its store is in memory, so each write is also kept in the
// browser and made again at the next start.
import { dictionaryPool, memoryStore } from 'acor-wasm';
import { createHandler } from 'acor-wasm/server';
import sample from '../../sample.json';
import { Log } from '../log.js';
import { inTurns } from '../turns.js';
import { type Message, requestOf, type Send } from './requests.js';

interface Write {
  path: string;
  /** 0.1.0 named it in the path. */
  dictionary?: string;
  body: Body;
  time: string;
  /** Versions get new ids at each start, so a rollback or an undo names the write that made its version. */
  restores?: number;
}

type Body = { version?: string; [field: string]: unknown };

const IS_WRITE = /\/(create|update|rollback|undo)$/;
const HAS_COMMITS = /\/(history|preview-\w+)$/;
const NO_LIMIT = 2 ** 31 - 1;

class BrowserServer {
  readonly #journal = new Log<Write>('journal');
  readonly #pool = dictionaryPool({ store: memoryStore(), allowEmpty: true });
  readonly #handle = createHandler({
    pool: this.#pool,
    token: false,
    allowEmpty: true,
    maxBodyBytes: NO_LIMIT,
    maxReplyBytes: NO_LIMIT,
    timeoutMs: NO_LIMIT,
  });
  readonly #made: { version: string; time: string }[] = [];

  async answer(path: string, message: Message): Promise<Response> {
    await this.#catchUp();
    if (this.#made.length < 2) await this.#createSample();
    if (IS_WRITE.test(path)) return this.#write(path, message);
    const response = await this.#send(path, message);
    return response.ok && HAS_COMMITS.test(path) ? this.#withFirstTimes(response) : response;
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  async #createSample(): Promise<void> {
    const { name, ...update } = sample;
    if (this.#made.length === 0) await this.#write('v1/dictionaries/create', { body: { name } });
    await this.#write('v1/versioned/update', { dictionary: name, body: update });
  }

  async #catchUp(): Promise<void> {
    for (const { path, dictionary, body, time, restores } of (await this.#journal.readNew()).records) {
      const version = restores === undefined ? undefined : this.#made[restores].version;
      const response = await this.#send(path, { dictionary, body: { ...body, version } });
      const reply = await response.json();
      if (!response.ok) throw new Error(`The work kept in this browser cannot be read: ${reply.error}`);
      this.#made.push({ version: reply.version, time });
    }
  }

  async #write(path: string, { dictionary, body: request }: Message): Promise<Response> {
    const response = await this.#send(path, { dictionary, body: request });
    if (!response.ok) return response;
    const { expected_version: _, version, ...body } = request as Body;
    const restores = version ? this.#made.findIndex((made) => made.version === version) : undefined;
    const time = new Date().toISOString();
    if (!(await this.#journal.appendIfCurrent({ path, dictionary, body, time, restores }))) {
      throw new Error('Another tab saved at the same moment. Try again.');
    }
    this.#made.push({ version: (await response.clone().json()).version, time });
    return response;
  }

  async #withFirstTimes(response: Response): Promise<Response> {
    const reply = await response.json();
    for (const commit of reply.commits) {
      commit.time = this.#made.find(({ version }) => version === commit.version)?.time;
    }
    return Response.json(reply);
  }

  /** With no time limit, since there is no network to fall silent. */
  #send(path: string, { dictionary, body }: Message): Promise<Response> {
    return this.#handle(requestOf(`/${path}`, { dictionary, body }));
  }
}

export function browserHome(): Send {
  const inTurn = inTurns();
  let server = new BrowserServer();
  return (path, message) =>
    inTurn(() =>
      server.answer(path, message).catch(async (error) => {
        // Memory may hold a write that was not kept, so it is made again from what was.
        await server.close();
        server = new BrowserServer();
        throw error;
      }),
    );
}

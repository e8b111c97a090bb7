// The one owner of an open dictionary's state: its live version, its draft, and the proposal that they make together.
import type { Overview, Progress, Reversal, Signature } from '../shared/model.js';
import { type Draft, type Edit, NO_EDITS } from './list/draft.js';
import { Proposal } from './list/proposal.js';
import { type Live, readLive } from './server/live.js';
import { ifAbsent, Refusal } from './server/requests.js';
import type { DictionaryRoutes } from './server/routes.js';
import { inTurns } from './turns.js';

export interface Listeners {
  onOverview(overview: Overview): Promise<void>;
  onProgress(progress: Progress | undefined): void;
}

const PUBLISH_ATTEMPTS = 10;

const isConflict = (error: unknown): boolean => error instanceof Refusal && error.code === 'CONFLICT';

function newOperationId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
    byte.toString(16).padStart(2, '0'),
  ).join('');
}

export class Desk {
  readonly #name: string;
  readonly #routes: DictionaryRoutes;
  readonly #draft: Draft;
  readonly #showsDraft: boolean;
  readonly #listeners: Listeners;
  // Two queues, so that the draft can be edited while the network is slow. Work that needs both takes this one first.
  readonly #withServer = inTurns();
  readonly #withDraft = inTurns();
  #live: Live | undefined;
  /** The last version for which it was asked whether an attempt to publish had taken effect. */
  #settled: Live | undefined;
  /** Set before the page is told that the dictionary is open. */
  proposal!: Proposal;

  constructor(
    name: string,
    routes: DictionaryRoutes,
    draft: Draft,
    showsDraft: boolean,
    listeners: Listeners,
  ) {
    this.#name = name;
    this.#routes = routes;
    this.#draft = draft;
    this.#showsDraft = showsDraft;
    this.#listeners = listeners;
  }

  /** Follows what others have published. It throws if the list may be out of date. */
  refresh(): Promise<void> {
    return this.#withServer(async () => {
      const status = await this.#routes.status().catch(ifAbsent);
      // A server that is behind its store still gives a status. Asking the store itself shows the cause.
      if (!status || (status.reason && !(await this.#routes.isStored()))) {
        throw new Error(`There is no dictionary “${this.#name}” here. It may have been deleted.`);
      }
      if (status.activeVersion !== this.#live?.version) await this.showing(undefined, () => this.#readLive());
      if (this.#settled !== this.#live) await this.#withDraft(() => this.#settleAndPropose());
      if (status.reason) throw new Error(`The server reports that ${status.reason}.`);
    });
  }

  /** Saves the edits that `make` gives for the draft as it is by then. With none, it follows other tabs. */
  edit<Made extends { edits: Edit[] }>(make: (proposal: Proposal) => Made | Promise<Made>): Promise<Made> {
    return this.#withDraft(async () => {
      await this.#propose();
      const made = await make(this.proposal);
      await this.#draft.save(made.edits);
      await this.#propose();
      return made;
    });
  }

  discard(): Promise<void> {
    return this.#withDraft(async () => {
      await this.#draft.discard();
      await this.#propose();
    });
  }

  /** Lays the draft over whatever is live by then. It stops at anything that both have changed. */
  publish(signature: Signature): Promise<void> {
    const reviewed = this.proposal.edits;
    const attempts = async (): Promise<void> => {
      for (let attempt = 1; ; attempt++) {
        await this.#propose();
        if (this.proposal.edits !== reviewed)
          throw new Error('The draft has just changed. Look at it again.');
        if (await this.#attempt(signature, attempt === PUBLISH_ATTEMPTS)) return;
      }
    };
    return this.showing('Publishing', () => this.#withServer(() => this.#withDraft(attempts)));
  }

  /** `expected` is the live version for which the person saw the preview. */
  reverse(reversal: Reversal, expected: string, version: string, signature: Signature): Promise<void> {
    const work = async (): Promise<void> => {
      const isDone = await this.#write(reversal, expected, { version, ...signature });
      await this.#readAfterWrite();
      await this.#withDraft(() => this.#propose());
      if (!isDone) throw new Error('Nothing was changed. Someone has just published, so look at it again.');
    };
    return this.showing('Publishing', () => this.#withServer(work));
  }

  /** The page shows the label, and any progress that is reported, until the work ends. */
  async showing<Result>(label: string | undefined, work: () => Promise<Result>): Promise<Result> {
    if (label) this.report({ label });
    return work().finally(() => this.#listeners.onProgress(undefined));
  }

  readonly report = (progress: Progress): void => void this.#listeners.onProgress(progress);

  /** False if someone else published first, and their version has been read. */
  async #attempt(signature: Signature, isLast: boolean): Promise<boolean> {
    const { proposal } = this;
    if (proposal.conflicts.length > 0) {
      throw new Error('Nothing was published. Someone else has changed what your draft changes too.');
    }
    if (proposal.keys.length === 0) return true;
    const operationId = newOperationId();
    await this.#draft.noteAttempt(operationId);
    const body = { ...proposal.toUpdate(), ...signature, operation_id: operationId };
    if (!(await this.#write('update', proposal.version, body))) {
      if (isLast) throw new Error('Nothing was published, since others keep publishing first. Try again.');
      await this.#readLive();
      await this.#settleAndPropose();
      // An earlier attempt, whose reply was lost, may prove to have published it all.
      return this.proposal.keys.length === 0;
    }
    await this.#draft.settleAttempts(async (id) => id === operationId);
    await this.#readAfterWrite();
    await this.#propose();
    return true;
  }

  /** False if `expected` is no longer live. */
  #write(...request: Parameters<DictionaryRoutes['write']>): Promise<boolean> {
    return this.#routes.write(...request).then(
      () => true,
      (error) => (isConflict(error) ? false : Promise.reject(error)),
    );
  }

  async #readLive(): Promise<void> {
    this.#live = await readLive(this.#routes, this.#live, this.report);
  }

  /** The write stands even if this fails, and the next refresh reports the outage. */
  #readAfterWrite(): Promise<void> {
    return this.#readLive().catch(() => {});
  }

  /** A publish whose reply was lost shows as a new live version. */
  async #settleAndPropose(): Promise<void> {
    await this.#draft.read();
    await this.#draft.settleAttempts((id) => this.#routes.tookEffect(id)).finally(() => this.#propose());
    this.#settled = this.#live;
  }

  /** Brings the proposal up to the live version and the saved draft, and tells the page. */
  async #propose(): Promise<void> {
    if (!this.#live) return;
    const { version, contents: live } = this.#live;
    const edits = this.#showsDraft ? await this.#draft.read() : NO_EDITS;
    if (this.proposal?.live === live && this.proposal.edits === edits) return;
    this.proposal = new Proposal(version, live, edits);
    const { counts, conflicts, dormant, contents } = this.proposal;
    await this.#listeners.onOverview({
      ...{ name: this.#name, version, size: live.size, caseSensitive: live.caseSensitive },
      ...{ livePolicy: live.policy, policy: contents.policy },
      ...{ draft: counts, conflicts: conflicts.length, dormant: dormant.length },
    });
  }
}

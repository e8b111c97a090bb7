// One open dictionary: its live version, kept current, and the draft over it.
import { type Entry, loadMatcher } from 'acor-wasm';
import { type ReadListOptions, writeList } from 'acor-wasm/lists';
import {
  type Change,
  type Impact,
  type Overview,
  PAGE_ROWS,
  type Page,
  type Preview,
  type Progress,
  type Row,
  type SearchOptions,
  type Signature,
  type Trial,
} from '../model.js';
import { Contents, hold, keywordOf } from './contents.js';
import { Draft, type Edit, Proposal, withdrawal } from './draft.js';
import { entryEdits, importEdits } from './edits.js';
import { previewFile, problemIn, readFile, readMessages } from './files.js';
import { Conflict, DictionaryRoutes, type Send } from './routes.js';
import { impactOf } from './search.js';
import { tryText } from './trial.js';
import { inTurns } from './turns.js';

export interface Listeners {
  onOverview(overview: Overview): void;
  onProgress(progress: Progress | undefined): void;
}

const PUBLISH_ATTEMPTS = 10;
const HISTORY_ROWS = 20;

export class Workspace {
  readonly #name: string;
  readonly #routes: DictionaryRoutes;
  readonly #draft: Draft;
  readonly #listeners: Listeners;
  readonly #inTurn = inTurns();
  #live: { version: string; contents: Contents } | undefined;
  /** Set before the page is told that the dictionary is open. */
  #proposal!: Proposal;

  constructor(send: Send, homeId: string, name: string, listeners: Listeners) {
    this.#name = name;
    this.#routes = new DictionaryRoutes(send, name);
    this.#draft = new Draft(`${homeId} ${name}`);
    this.#listeners = listeners;
  }

  /** Follows what others have published and what other tabs have drafted. Throws if the list may be out of date. */
  refresh(): Promise<void> {
    return this.#change(undefined, async () => {
      const { activeVersion, reason } = await this.#routes.status();
      if (activeVersion !== this.#live?.version) await this.#readLive();
      if (reason) throw new Error(`The server reports that ${reason}.`);
    });
  }

  /** The draft's new keywords come first, then the live ones. */
  async rows(search: string, page: number): Promise<Page<Row>> {
    const proposal = this.#proposal;
    const wanted = search.toLowerCase();
    const added = proposal.keywords.filter(
      (keyword) =>
        proposal.stateOf(keyword) === 'added' &&
        (wanted === '' || `${keyword}\n${proposal.contents.get(keyword)}`.toLowerCase().includes(wanted)),
    );
    const offset = page * PAGE_ROWS;
    const live = await this.#routes.entries(
      proposal.version,
      search,
      Math.max(offset - added.length, 0),
      PAGE_ROWS,
    );
    const keywords = [...added.slice(offset, offset + PAGE_ROWS), ...new Set(live.entries.map(keywordOf))];
    const items = keywords.slice(0, PAGE_ROWS).flatMap((keyword) => {
      const state = proposal.stateOf(keyword);
      const side = state === 'removed' ? proposal.live : proposal.contents;
      return side.entriesOf(keyword).map((entry) => ({ entry, state, keyword }));
    });
    return { items, total: added.length + live.total };
  }

  saveEntry(shown: Entry | undefined, typed: Entry | undefined): Promise<void> {
    return this.#edit((proposal) => entryEdits(proposal, shown, typed));
  }

  preview(file: Blob, options: ReadListOptions): Promise<Preview> {
    return previewFile(file, { ...options, caseSensitive: this.#proposal.live.caseSensitive });
  }

  async importFile(
    file: Blob,
    options: ReadListOptions,
    isReplacement: boolean,
  ): Promise<Pick<Preview, 'problem'> & { rows?: number; edits?: number; warnings?: Preview['warnings'] }> {
    return this.#change(`Reading ${options.name ?? 'the list'}`, async () => {
      const { caseSensitive } = this.#proposal.live;
      const { entries, warnings } = await readFile(file, { ...options, caseSensitive });
      if (entries.length === 0) throw new Error('There is no keyword in it.');
      this.#listeners.onProgress({ label: 'Saving the draft' });
      const edits = importEdits(this.#proposal, entries, isReplacement);
      await this.#draft.save(edits);
      return { rows: entries.length, edits: edits.length, warnings };
    }).catch(problemIn);
  }

  /** Conflicts come first. */
  changes(page: number): Page<Change> {
    const proposal = this.#proposal;
    const keywords =
      proposal.conflicts.length > 0
        ? [...new Set([...proposal.conflicts, ...proposal.keywords])]
        : proposal.keywords;
    const items = keywords
      .slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS)
      .map((one) => proposal.changeOf(one));
    return { items, total: keywords.length };
  }

  withdraw(keyword: string): Promise<void> {
    return this.#edit(() => [withdrawal(keyword)]);
  }

  /** Decides the conflict on one keyword, or on all. */
  decide(keep: 'mine' | 'theirs', keyword?: string): Promise<void> {
    return this.#edit(({ live, contents, conflicts }) =>
      (keyword === undefined ? conflicts : [keyword]).map((one) =>
        keep === 'mine' ? [one, live.get(one), contents.get(one)] : withdrawal(one),
      ),
    );
  }

  discard(): Promise<void> {
    return this.#change('Discarding the draft', () => this.#draft.discard());
  }

  /** Lays the draft over whatever is live by then. It stops at a keyword that both have changed. */
  publish(signature: Signature): Promise<void> {
    const reviewed = this.#proposal.edits;
    return this.#change('Publishing', async () => {
      if (this.#proposal.edits !== reviewed) throw new Error('The draft has just changed. Look at it again.');
      for (let attempt = 1; this.#proposal.edits.size > 0; attempt++) {
        const proposal = this.#proposal;
        if (proposal.conflicts.length > 0) {
          throw new Error(
            'Nothing was published. Someone else has changed keywords that your draft changes too.',
          );
        }
        const isPublished = await this.#routes.update(proposal.version, proposal.toUpdate(), signature).then(
          () => true,
          (error) =>
            error instanceof Conflict && attempt < PUBLISH_ATTEMPTS ? false : Promise.reject(error),
        );
        // Taken back now, since by the next read someone else may have changed the same keywords again.
        if (isPublished) await this.#draft.discard();
        await this.#readLive();
        await this.#propose();
        if (isPublished) return;
      }
    });
  }

  /** `expected` is the live version with which the person compared `version`. */
  rollback(expected: string, version: string, signature: Signature): Promise<void> {
    return this.#change('Rolling back', async () => {
      try {
        await this.#routes.rollback(expected, version, signature);
      } catch (error) {
        if (!(error instanceof Conflict)) throw error;
        await this.#readLive();
        throw new Error('Nothing was rolled back. Someone has just published, so look at the changes again.');
      }
      await this.#readLive();
    });
  }

  history(before: number): ReturnType<DictionaryRoutes['history']> {
    return this.#routes.history(before, HISTORY_ROWS);
  }

  compare(from: string, to: string): ReturnType<DictionaryRoutes['compare']> {
    return this.#routes.compare(from, to, 4 * PAGE_ROWS);
  }

  tryText(text: string, options: SearchOptions, withDraft: boolean): Promise<Trial> {
    return tryText(withDraft ? this.#proposal.contents : this.#proposal.live, text, options);
  }

  async impact(samples: { name: string; content: Blob }[], options: SearchOptions): Promise<Impact> {
    const messages = await Promise.all(samples.map(({ name, content }) => readMessages(name, content)));
    return impactOf(this.#proposal, messages.flat(), options);
  }

  /** The live version, as a file. */
  download(format: 'csv' | 'json' | 'acor'): Promise<Blob> {
    return this.#change('Writing the file', async () => {
      const { version, live } = this.#proposal;
      if (format === 'acor') return this.#snapshot(version);
      return new Blob([writeList(live.entries(), { format, caseSensitive: live.caseSensitive })]);
    });
  }

  #edit(editsOf: (proposal: Proposal) => Edit[]): Promise<void> {
    return this.#change(undefined, () => this.#draft.save(editsOf(this.#proposal)));
  }

  #change<Result>(label: string | undefined, work: () => Promise<Result>): Promise<Result> {
    return this.#inTurn(async () => {
      try {
        if (label) this.#listeners.onProgress({ label });
        await this.#propose();
        return await work();
      } finally {
        await this.#propose().finally(() => this.#listeners.onProgress(undefined));
      }
    });
  }

  /** Brings the proposal up to the live version and the saved draft, and tells the page. */
  async #propose(): Promise<void> {
    if (!this.#live) return;
    const { version, contents } = this.#live;
    await this.#draft.catchUp();
    if (this.#proposal?.live === contents && this.#proposal.edits === this.#draft.edits) return;
    await this.#draft.settle(contents);
    this.#proposal = new Proposal(version, contents, this.#draft.edits);
    const { counts: draft, conflicts } = this.#proposal;
    const { size, caseSensitive } = contents;
    this.#listeners.onOverview({
      name: this.#name,
      version,
      size,
      caseSensitive,
      draft,
      conflicts: conflicts.length,
    });
  }

  /** Reads the changes where they are few and the old version is still stored, and else the whole list. */
  async #readLive(): Promise<void> {
    const live = this.#live;
    const comparison = live && (await this.#routes.compare(live.version).catch(() => undefined));
    if (live && comparison?.to === live.version) return;
    if (live && comparison && !comparison.truncated) {
      const contents = live.contents.with(
        comparison.changes.map(({ keyword, after }) => [keyword, hold(after)]),
      );
      this.#live = { version: comparison.to, contents };
      return;
    }
    const file = await this.#snapshot(comparison?.to);
    this.#listeners.onProgress({ label: 'Opening the list' });
    const matcher = await loadMatcher(await file.arrayBuffer());
    this.#live = { version: matcher.version as string, contents: Contents.of(matcher) };
  }

  #snapshot(version: string | undefined): Promise<Blob> {
    const onShare = (share?: number): void =>
      this.#listeners.onProgress({ label: 'Downloading the list', share });
    onShare();
    return this.#routes.snapshot(onShare, version);
  }
}

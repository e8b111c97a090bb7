// Everything that the page can ask of one open dictionary.
import { type Policy, type PolicyRule, unusedRules } from 'acor-wasm';
import { type ReadListOptions, writeList } from 'acor-wasm/lists';
import type { Entry } from '../shared/entries.js';
import {
  type Change,
  type Context,
  type ContextVariant,
  type Difference,
  type EntryRow,
  type Examination,
  type FilePreview,
  type Hits,
  type HitsQuery,
  type Impact,
  type Page,
  type PolicyRow,
  pageOf,
  type Reversal,
  type ReversalPreview,
  type Signature,
  type Trial,
} from '../shared/model.js';
import type { FoldGroups } from '../shared/policy.js';
import type { Desk } from './desk.js';
import { problemIn, readFile, readMessages } from './files.js';
import { type Edit, withdrawal } from './list/draft.js';
import { currentEntry, entryEdits, partEdits, policyEdits } from './list/edits.js';
import { asInput, unhold } from './list/held.js';
import { importEdits, importedOf } from './list/importing.js';
import type { Proposal } from './list/proposal.js';
import { rowsOf, suggestionsOf } from './list/table.js';
import { examine } from './preview/examples.js';
import { entriesFitting } from './preview/fitting.js';
import { impactOf } from './preview/impact.js';
import { FOLD_GROUPS } from './preview/reasons.js';
import { type TrialRequest, tryText } from './preview/trial.js';
import { differenceOf } from './server/differences.js';
import { download } from './server/live.js';
import type { DictionaryRoutes } from './server/routes.js';

const HISTORY_ROWS = 20;
const PREVIEW_ROWS = 10;

export type Imported = Pick<FilePreview, 'problem'> & {
  rows?: number;
  edits?: number;
  warnings?: FilePreview['warnings'];
};

export class Workspace {
  readonly #desk: Desk;
  readonly #routes: DictionaryRoutes;

  constructor(desk: Desk, routes: DictionaryRoutes) {
    this.#desk = desk;
    this.#routes = routes;
  }

  refresh(): Promise<void> {
    return this.#desk.refresh();
  }

  /** Follows what other tabs have drafted. */
  async rereadDraft(): Promise<void> {
    await this.#edit(() => []);
  }

  rows(search: string, page: number): Page<EntryRow> {
    return rowsOf(this.#proposal, search, page);
  }

  currentEntry(entry: Entry): Entry | undefined {
    return currentEntry(this.#proposal.contents, entry);
  }

  examine(entry: Entry, examples: string[]): Promise<Examination> {
    return examine(this.#proposal.contents, entry, examples);
  }

  suggestions(): Map<string, string[]> {
    return suggestionsOf(this.#proposal.contents);
  }

  async saveEntry(shown: Entry | undefined, typed: Entry | undefined): Promise<Entry | undefined> {
    return (await this.#desk.edit((proposal) => entryEdits(proposal, shown, typed))).saved;
  }

  /** The rules that the draft removes are among them. */
  policyRows(): { rows: PolicyRow[]; foldGroups: FoldGroups } {
    const proposal = this.#proposal;
    const keys = new Set([...proposal.live.parts.keys(), ...proposal.contents.parts.keys()]);
    const rows = [...keys].map((key) => ({
      key,
      part: proposal.shownOf(key).part as Policy,
      state: proposal.stateOf(key),
    }));
    return { rows, foldGroups: FOLD_GROUPS };
  }

  /** The draft's rules that are for no entry. */
  async unusedRules(): Promise<string[]> {
    const { contents } = this.#proposal;
    return contents.policy?.rules ? unusedRules(await contents.matcher()) : [];
  }

  entriesFitting(when: NonNullable<PolicyRule['when']>): Promise<Page<string>> {
    return entriesFitting(this.#proposal.contents, when);
  }

  async savePart(key: string | undefined, shown?: Policy, typed?: Policy): Promise<Policy | undefined> {
    return (await this.#desk.edit((proposal) => partEdits(proposal, key, shown, typed))).saved;
  }

  addToPolicy(policy: Policy): Promise<void> {
    return this.#edit((proposal) => policyEdits(proposal, policy, false));
  }

  async preview(file: Blob, options: ReadListOptions): Promise<FilePreview> {
    const { contents } = this.#proposal;
    try {
      const list = await readFile(file, {
        ...options,
        caseSensitive: contents.caseSensitive,
        limit: PREVIEW_ROWS,
      });
      const entries: Entry[] = [];
      // Row by row, since a matcher gives its entries in no set order.
      for (const row of list.entries) {
        for (const [key, held] of await importedOf(contents, { ...list, entries: [row] }, false))
          entries.push(...unhold(key, held));
      }
      return { ...list, entries };
    } catch (error) {
      return { entries: [], truncated: false, warnings: [], ...problemIn(error) };
    }
  }

  importFile(file: Blob, options: ReadListOptions, isReplacement: boolean): Promise<Imported> {
    const work = async (): Promise<Imported> => {
      const list = await readFile(file, { ...options, caseSensitive: this.#proposal.live.caseSensitive });
      if (list.entries.length === 0 && !list.policy) throw new Error('There is no keyword in it.');
      this.#desk.report({ label: 'Saving the draft' });
      const { edits } = await this.#desk.edit(async (proposal) => ({
        edits: await importEdits(proposal, list, isReplacement),
      }));
      return { rows: list.entries.length, edits: edits.length, warnings: list.warnings };
    };
    return this.#desk.showing(`Reading ${options.name ?? 'the list'}`, work).catch(problemIn);
  }

  changes(page: number): Page<Change> {
    const { items, total } = pageOf(this.#proposal.keys, page);
    return { items: items.map((key) => this.#proposal.changeOf(key)), total };
  }

  withdraw(key: string): Promise<void> {
    return this.#edit(() => [withdrawal(key)]);
  }

  restore(key: string): Promise<void> {
    return this.#edit((proposal) =>
      proposal.stateOf(key) === 'removed' ? [proposal.restorationOf(key)] : [],
    );
  }

  forgetDormant(): Promise<void> {
    return this.#edit(({ dormant }) => dormant.map(withdrawal));
  }

  /** Decides the conflict on one key, or on all. */
  decide(keep: 'mine' | 'theirs', key?: string): Promise<void> {
    return this.#edit(({ live, contents, conflicts }) =>
      (key === undefined ? conflicts : [key]).map((one) =>
        keep === 'mine' ? [one, live.get(one), contents.get(one)] : withdrawal(one),
      ),
    );
  }

  discard(): Promise<void> {
    return this.#desk.discard();
  }

  publish(signature: Signature): Promise<void> {
    return this.#desk.publish(signature);
  }

  history(before: number): ReturnType<DictionaryRoutes['history']> {
    return this.#routes.history(before, HISTORY_ROWS);
  }

  async compare(from: string, to: string): Promise<Difference> {
    return differenceOf(await this.#routes.compare(from, to));
  }

  previewReversal(reversal: Reversal, version: string): Promise<ReversalPreview> {
    return this.#routes.preview(reversal, version);
  }

  reverse(reversal: Reversal, expected: string, version: string, signature: Signature): Promise<void> {
    return this.#desk.reverse(reversal, expected, version, signature);
  }

  hits(query: HitsQuery): Promise<Hits> {
    return this.#routes.hits(query);
  }

  tryText(request: TrialRequest, withDraft: boolean): Promise<Trial> {
    return tryText(withDraft ? this.#proposal.contents : this.#proposal.live, request);
  }

  async impact(
    samples: { name: string; content: Blob }[],
    context: Context,
    variants: ContextVariant[],
  ): Promise<Impact> {
    const messages = await Promise.all(samples.map(({ name, content }) => readMessages(name, content)));
    return impactOf(this.#proposal, messages.flat(), context, variants);
  }

  /** The live version, as a file. */
  download(format: 'csv' | 'json' | 'acor'): Promise<Blob> {
    const { version, live } = this.#proposal;
    const { caseSensitive, policy } = live;
    return this.#desk.showing('Writing the file', async () =>
      format === 'acor'
        ? download(this.#routes, version, this.#desk.report)
        : new Blob([writeList(asInput([...live.entries()]), { format, caseSensitive, policy })]),
    );
  }

  get #proposal(): Proposal {
    return this.#desk.proposal;
  }

  async #edit(editsOf: (proposal: Proposal) => Edit[] | Promise<Edit[]>): Promise<void> {
    await this.#desk.edit(async (proposal) => ({ edits: await editsOf(proposal) }));
  }
}

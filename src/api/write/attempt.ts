// One write, attempt by attempt: draft, stage, commit, release.
import type { CollectionWriter, Commit, LooseValue, Records, Refusal } from '../../adapters/store.js';
import { NO_ROOT, rootTally } from '../../format/v3/details-index.js';
import { LEDGER_KEY, LOG_LENGTH, logKey, receiptKey } from '../../format/v3/keys.js';
import {
  decodeLedger,
  encodeLedger,
  type Ledger,
  type RootSpan,
  withRootSpan,
} from '../../format/v3/ledger.js';
import { encodeLogRecord, type LogRecord } from '../../format/v3/log.js';
import type { Generation } from '../../format/v3/manifest.js';
import { decodeReceipt, encodeReceipt } from '../../format/v3/receipt.js';
import { dictionaryIdOf, newVersion, randomId } from '../../format/version.js';
import { abortable } from '../../support/abort.js';
import { AcorError } from '../../support/errors.js';
import { within, withRetries } from '../../support/tasks.js';
import { CommitLog } from '../history/commit-log.js';
import type { Task } from '../read/contents.js';
import { withCorrectedDetails } from '../read/inherited-details.js';
import type { StoredDictionary } from '../read/stored-dictionary.js';
import type { Drafter } from './draft/drafts.js';
import { headroomAfter } from './draft/engine-limits.js';
import { patternSizeAfter } from './draft/pattern-limits.js';
import { RuleCheck } from './draft/rule-fits.js';
import type { Lease } from './lease.js';
import type { Plan } from './plans.js';
import { accepted } from './refusals.js';
import { Staging } from './staging.js';
import type { RepairOptions, WriteResult } from './types.js';

/** A commit that has a receipt returns it, so sending one again is how a lost reply is recovered. */
const COMMIT_RETRY_DELAYS_MS = [20, 200];
const RECEIPT_WAIT_MS = 2000;

export type WriteTask = RepairOptions & Task & Pick<LogRecord, 'restoredVersion' | 'undoneVersion'>;

type Remarks = Pick<WriteResult, 'warnings' | 'skipped'>;

export class Write {
  readonly #storedDictionary: StoredDictionary;
  readonly #writer: CollectionWriter;
  readonly #plan: Plan;
  readonly #task: WriteTask;
  readonly #operationId: string;
  readonly #staging: Staging;
  readonly #ruleCheck = new RuleCheck();
  #planned: { dictionaryId: string; caseSensitive: boolean; drafter: Drafter } | undefined;
  /** Go's version on which the last attempt was made. The next looks only at what Go has done since. */
  #corrected: Generation | undefined;
  #announced: Promise<unknown> | undefined;

  constructor(storedDictionary: StoredDictionary, plan: Plan, task: WriteTask) {
    this.#storedDictionary = storedDictionary;
    this.#writer = storedDictionary.writer as CollectionWriter;
    this.#plan = plan;
    this.#task = task;
    this.#operationId = task.operationId ?? randomId();
    this.#staging = new Staging(storedDictionary);
  }

  /** Checks the input, once for each dictionary that has had this name. */
  async planFor(version: string): Promise<{ caseSensitive: boolean; drafter: Drafter }> {
    const head = await this.#storedDictionary.headFor(version, this.#task.signal);
    const { caseSensitive } = head;
    const dictionaryId = dictionaryIdOf(head.version);
    if (this.#planned?.dictionaryId !== dictionaryId) {
      this.#planned = { dictionaryId, caseSensitive, drafter: await this.#plan(caseSensitive, this.#task) };
    }
    return this.#planned;
  }

  /** Releases the lease, whatever happens. `held` is a generation in memory, whose parts need not be read again. */
  async attempt(lease: Lease, held: Generation | undefined): Promise<WriteResult> {
    const { signal, onProgress, onOperationId } = this.#task;
    try {
      const [commit, remarks] = await this.#prepare(lease, held);
      await abortable(
        () => (this.#announced ??= Promise.resolve(onOperationId?.(this.#operationId))),
        signal,
      );
      onProgress?.({ phase: 'commit', completed: 0, total: 1 });
      signal.throwIfAborted();
      const receipt = decodeReceipt(accepted(await this.#commit(lease, commit)), this.#operationId);
      // An id that was used before gives the receipt of another draft.
      return receipt.version === commit.version ? { ...receipt, ...remarks } : receipt;
    } catch (error) {
      throw await lease.explain(error, signal);
    } finally {
      await lease.release();
    }
  }

  async #prepare(lease: Lease, held: Generation | undefined): Promise<[Commit, Remarks]> {
    const storedDictionary = this.#storedDictionary;
    const task = this.#task;
    const { caseSensitive, drafter } = await this.planFor(lease.name.version);
    const previous = await this.#readPrevious(lease, held);
    const ledger = decodeLedger(lease.ledger, previous.version);
    const leased = { storedDictionary, generation: previous };
    const draft = await drafter(leased, task);
    const { summary, skipped } = draft;
    const rules = await this.#ruleCheck.run({ ...leased, ledger }, draft, task.signal);
    const warnings = [...(draft.warnings ?? []), ...rules.warnings];
    const remarks = { ...(warnings.length > 0 && { warnings }), ...(skipped?.length && { skipped }) };
    const toCommit = ({ version, sequence, shards, namesDetails }: Generation, records: Records): Commit => {
      const operationId = this.#operationId;
      const receipt = encodeReceipt({
        ...summary,
        policyChanged: summary.policy !== undefined,
        previousVersion: previous.version,
        version,
        operationId,
      });
      const shardCount = shards.length;
      return {
        lease: lease.name,
        version,
        sequence,
        shardCount,
        operationId,
        receipt,
        namesDetails,
        ...records,
      };
    };
    if (!draft.fromScratch && draft.buckets.size === 0)
      return [toCommit(previous, toRecords(previous, [])), remarks];

    const { generation, objects } = await this.#staging.apply(draft);
    const version = newVersion(dictionaryIdOf(previous.version));
    const sequence = previous.sequence + 1;
    const roots = rootsAfter(previous, ledger, generation.details.root as string);
    const next = { ...generation, version, sequence, namesDetails: roots.length > 0 };
    const headroom = await headroomAfter({ ...leased, ledger, caseSensitive }, draft, next, task);
    const patternSize = await patternSizeAfter(
      { ...leased, ledger, caseSensitive },
      draft,
      next,
      task.signal,
    );
    const missed = await this.#recordsOfOthers(previous, ledger);
    await this.#staging.store(lease, next, objects, task);

    const { author, message, restoredVersion, undoneVersion } = task;
    const record = {
      version,
      sequence,
      previousVersion: previous.version,
      author,
      message,
      restoredVersion,
      undoneVersion,
      summary,
    };
    const counts = { count: next.count, unlisted: rootTally(next.details)?.unlisted };
    const nextLedger = {
      version,
      sequence,
      ...counts,
      headroom,
      patternSize,
      roots,
      witnesses: rules.witnesses,
    };
    return [toCommit(next, toRecords(record, missed, nextLedger)), remarks];
  }

  /** A repair reads nothing of it but its manifest. */
  async #readPrevious({ name, ledger }: Lease, held: Generation | undefined): Promise<Generation> {
    const storedDictionary = this.#storedDictionary;
    const { signal, repair } = this.#task;
    const like = this.#corrected ?? held;
    const generation = await storedDictionary.readLeased(name.version, ledger, like, signal);
    if (repair) return generation;
    const previous = await withCorrectedDetails({ storedDictionary, generation }, signal, {
      like,
      isForWrite: true,
    });
    this.#corrected = previous.inheritance && previous;
    return previous;
  }

  /** Go and older releases keep no log, and their prunes forget their commits. So each of ours enters those before it. */
  async #recordsOfOthers(previous: Generation, ledger: Ledger | undefined): Promise<LogRecord[]> {
    const { signal } = this.#task;
    if (ledger?.version === previous.version) return [];
    if (!ledger) await abortable(() => this.#writer.recordName({ signal }), signal);
    const oldest = Math.max((ledger?.sequence ?? 0) + 1, previous.sequence + 2 - LOG_LENGTH);
    const found = await new CommitLog(this.#storedDictionary, previous, signal).read(
      previous.sequence,
      oldest,
    );
    return found.filter(({ isLogged }) => !isLogged);
  }

  /** From the first send on, only the store's own answer says what happened. Any failure leaves it open. */
  async #commit(lease: Lease, commit: Commit): Promise<Uint8Array | Refusal> {
    const { signal } = this.#task;
    const { operationId } = commit;
    try {
      const send = (): Promise<Uint8Array | Refusal> =>
        abortable(() => this.#writer.commit(commit, { signal }), signal);
      return await withRetries(send, COMMIT_RETRY_DELAYS_MS, signal);
    } catch (cause) {
      // Without its lease, a commit that is still on its way is refused, so what is read next is final.
      await lease.release();
      const [receipt] =
        (await within(RECEIPT_WAIT_MS, this.#writer.readLatest([receiptKey(operationId)], {}))) ?? [];
      if (receipt) return receipt;
      const message = `The outcome of the commit is unknown: call resolveOperation('${operationId}')`;
      throw new AcorError('COMMIT_UNKNOWN', message, { operationId, cause });
    }
  }
}

export function toRecords(own: LogRecord, others: readonly LogRecord[], ledger?: Ledger): Records {
  const values = others.map(toLogValue);
  return {
    record: toLogValue(own),
    values: ledger ? [...values, { key: LEDGER_KEY, bytes: encodeLedger(ledger) }] : values,
  };
}

export function toLogValue(record: LogRecord): LooseValue {
  return { key: logKey(record.sequence), bytes: encodeLogRecord(record) };
}

/** Empty while the dictionary has never had details: until then, every key that Go knows has Go's bytes. */
function rootsAfter(previous: Generation, ledger: Ledger | undefined, root: string): RootSpan[] {
  const roots = ledger?.roots ?? [];
  const hasHadDetails = roots.length > 0 || previous.namesDetails || previous.details.root === undefined;
  if (!hasHadDetails && root === NO_ROOT) return [];
  return withRootSpan(hasHadDetails ? roots : [[0, NO_ROOT]], previous.sequence + 1, root);
}

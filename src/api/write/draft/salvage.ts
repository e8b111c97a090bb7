// A repair keeps what any replace keeps: details, patterns and the policy. They are stored apart from the keywords, so
// they often survive.
import { type Details, decodeDetailsText, POLICY_KEY } from '../../../format/details.js';
import {
  type Content,
  changesOfContent,
  emptyContent,
  policyBucket,
  toContent,
} from '../../../format/v3/content.js';
import {
  type DetailsRef,
  type DetailsValue,
  decodePage,
  decodeRoot,
  FULL_PAGE_BYTES,
  verifyDetailsValue,
} from '../../../format/v3/details-index.js';
import { objectKey } from '../../../format/v3/keys.js';
import { Pacer } from '../../../support/pacer.js';
import { inRuns } from '../../../support/tasks.js';
import { KEYWORD_WORK, type StoredVersion } from '../../read/contents.js';
import type { StoredDictionary } from '../../read/stored-dictionary.js';
import { type Drafter, repairing } from './drafts.js';
import { replacedContent } from './edits.js';
import type { BucketedInput } from './keyword-input.js';

const LOSS_WARNING =
  'Some details could not be read. Rules, data, patterns or the policy may be lost: write them again';

/** Replaces a version that has lost data. Details that can no longer be read are dropped, with a warning. */
export function repairingWith(target: BucketedInput): Drafter {
  return async (leased, task) => {
    const { details, isWhole } = await salvageDetails(leased, task.signal);
    const old = (bucket: number): Content => toContent(details.get(bucket) ?? new Map());
    const draft = await repairing({
      async *compare() {
        const pacer = new Pacer({ signal: task.signal, background: true });
        for (const bucket of new Set([...target.buckets.keys(), ...details.keys()])) {
          const content = replacedContent(old(bucket), target, bucket);
          yield { bucket, content, changes: changesOfContent(emptyContent(), content) };
          await pacer.spend(KEYWORD_WORK * content.keys.length);
        }
      },
    })(leased, task);
    const [before, after] = [old(policyBucket()).details.get(POLICY_KEY), draft.summary.policy?.after];
    const policy = before === after ? undefined : { keyword: POLICY_KEY, before, after };
    return { ...draft, summary: { ...draft.summary, policy }, warnings: isWhole ? [] : [LOSS_WARNING] };
  };
}

async function salvageDetails(
  { storedDictionary, generation }: StoredVersion,
  signal: AbortSignal,
): Promise<{ details: Map<number, Map<string, Details>>; isWhole: boolean }> {
  const { root } = generation.inheritance ?? generation.details;
  let isWhole = root !== undefined;
  const read = async <Key>(refs: [Key, DetailsRef][]): Promise<[Key, DetailsValue][]> => {
    const sound = await readSound(storedDictionary, refs, signal);
    isWhole &&= sound.length === refs.length;
    return sound;
  };
  const asPage = ({ id }: { id: string }): DetailsRef => ({ id, size: FULL_PAGE_BYTES });
  const roots = await read(root ? [[root, asPage({ id: root })]] : []);
  const pages = await read(
    roots.flatMap(([, value]) =>
      Array.from(decodeRoot(value), ([number, page]): [number, DetailsRef] => [number, asPage(page)]),
    ),
  );
  const chunks = await read(
    pages
      .flatMap(([number, value]) => [...decodePage(value, number)])
      .flatMap(([bucket, refs]) => refs.map((ref): [number, DetailsRef] => [bucket, ref])),
  );
  const details = new Map<number, Map<string, Details>>();
  for (const [bucket, { bytes }] of chunks) {
    details.set(bucket, new Map([...(details.get(bucket) ?? []), ...decodeDetailsText(bytes)]));
  }
  return { details, isWhole };
}

/** From the primary, so that what is absent is lost and not merely late. */
async function readSound<Key>(
  storedDictionary: StoredDictionary,
  refs: [Key, DetailsRef][],
  signal: AbortSignal,
): Promise<[Key, DetailsValue][]> {
  const sound: [Key, DetailsValue][] = [];
  for (const run of inRuns(refs, storedDictionary.batchBytes, ([, { size }]) => size)) {
    const keys = run.map(([, { id }]) => objectKey('detail', id));
    const values = await storedDictionary.readGlobal(keys, signal, true);
    for (const [i, [key, { id }]] of run.entries()) {
      const value = { id, bytes: values[i] ?? new Uint8Array() };
      await verifyDetailsValue(value).then(
        () => sound.push([key, value]),
        () => {},
      );
    }
  }
  return sound;
}

// The live version of a dictionary, as this page has it.
import { loadMatcher } from 'acor-wasm';
import type { Progress } from '../../shared/model.js';
import { Contents } from '../list/contents.js';
import { type Held, hold } from '../list/held.js';
import { changeOf } from './differences.js';
import { ifAbsent } from './requests.js';
import type { DictionaryRoutes } from './routes.js';

export interface Live {
  version: string;
  contents: Contents;
}

type Report = (progress: Progress) => void;

export function download(
  routes: DictionaryRoutes,
  version: string | undefined,
  report: Report,
): Promise<Blob> {
  const onShare = (share?: number): void => report({ label: 'Downloading the list', share });
  onShare();
  return routes.snapshot(onShare, version);
}

/** Reads the changes where they are few and the known version is still stored, and else the whole list. */
export async function readLive(
  routes: DictionaryRoutes,
  known: Live | undefined,
  report: Report,
): Promise<Live> {
  const comparison = known && (await routes.compare(known.version).catch(ifAbsent));
  if (known && comparison?.to === known.version) return known;
  if (known && comparison && !comparison.truncated) {
    const { to: version, changes, policy } = comparison;
    const contents = known.contents
      .with(changes.map(changeOf).map(({ key, after }): [string, Held] => [key, hold(after.entries)]))
      .withPolicy(policy ? (policy.after ?? undefined) : known.contents.policy);
    return { version, contents };
  }
  const file = await download(routes, comparison?.to, report);
  report({ label: 'Opening the list' });
  const matcher = await loadMatcher(await file.arrayBuffer());
  return { version: matcher.version as string, contents: Contents.of(matcher) };
}

// Checks one text as a program would, and explains the verdict.
import type { Searcher, Verdict } from 'acor-wasm';
import { identityOf, nameOf } from '../../shared/entries.js';
import { type Context, type Finding, type Page, pageOf, type Trial } from '../../shared/model.js';
import type { Contents } from '../list/contents.js';
import { keyOf } from '../list/held.js';
import { segmentsOf, VerdictReader } from './outcome.js';
import { Experiment } from './reasons.js';

export interface TrialRequest {
  text: string;
  context: Context;
  foundPage: number;
  droppedPage: number;
}

export async function tryText(contents: Contents, request: TrialRequest): Promise<Trial> {
  const { text, context } = request;
  const matcher = await contents.matcher();
  const verdict = matcher.check(text, { context });
  const matched = findingsIn(matcher, text);
  const reader = new VerdictReader(matcher.policy);
  const { judged, idle } = pairWith(verdict, matched, reader);
  const missed = missedIn(contents, findingsIn(await contents.withoutRules(), text), matched);
  // Past the matches that `check` lists, a match with no action cannot be told from one that was left out.
  const dropped = [...(verdict.truncated ? [] : idle), ...missed].sort(inTextOrder);
  const experiment = (finding: Finding) => new Experiment(contents, text, finding);
  return {
    outcome: reader.outcomeOf(verdict),
    segments: segmentsOf(text, verdict.matches),
    truncated: verdict.truncated,
    found: await explained(pageOf(judged, request.foundPage), async (one) => ({
      folds: await experiment(one).foldsBehind(),
    })),
    dropped: await explained(pageOf(dropped, request.droppedPage), async (one) => ({
      cause: await (idle.has(one) ? experiment(one).causeOfInaction(context) : experiment(one).causeOfMiss()),
    })),
  };
}

async function explained<One, Reason>(
  page: Page<One>,
  explain: (one: One) => Promise<Reason>,
): Promise<Page<One & Reason>> {
  const items: (One & Reason)[] = [];
  for (const one of page.items) items.push({ ...one, ...(await explain(one)) });
  return { items, total: page.total };
}

function inTextOrder(a: Finding, b: Finding): number {
  return a.start - b.start || b.text.length - a.text.length;
}

function findingsIn(searcher: Searcher, text: string): Finding[] {
  const spans = searcher.findSpans(text);
  const findings: Finding[] = [];
  for (let at = 0; at < spans.length; at += 3) {
    const [start, end, id] = spans.subarray(at, at + 3);
    findings.push({ text: text.slice(start, end), start, entry: searcher.entryOf(id) });
  }
  return findings.sort(inTextOrder);
}

/** A verdict's matches name no entry, so each is paired with the finding that has its place, name and data. */
function pairWith(verdict: Verdict, findings: Finding[], reader: VerdictReader) {
  const idOf = (start: number, text: string, name: string, data: unknown): string =>
    JSON.stringify([start, text.length, name, data]);
  const matches = new Map(
    verdict.matches.map((one) => [idOf(one.start, one.text, one.keyword, one.data), one]),
  );
  const idle = new Set<Finding>();
  const judged = findings.flatMap((finding) => {
    const match = matches.get(idOf(finding.start, finding.text, nameOf(finding.entry), finding.entry.data));
    if (!match) {
      idle.add(finding);
      return [];
    }
    const rules = reader.decidingRules(match);
    return {
      ...finding,
      action: match.action,
      rules,
      weaker: match.rules.filter((name) => !rules.includes(name)),
    };
  });
  return { judged, idle };
}

/** The entries that stand in the text where they did not match. Under folds, one occurrence has several spans. */
function missedIn(contents: Contents, candidates: Finding[], matched: Finding[]): Finding[] {
  const covered = new Map<string, Set<number>>();
  /** Notes the finding's place, and says whether its entry had no part of it before. */
  const claim = ({ entry, start, text }: Finding): boolean => {
    const places = covered.get(identityOf(entry)) ?? new Set();
    covered.set(identityOf(entry), places);
    const before = places.size;
    for (let at = start; at < start + text.length; at++) places.add(at);
    return places.size === before + text.length;
  };
  matched.forEach(claim);
  return candidates
    .flatMap((candidate) =>
      contents.entriesOf(keyOf(candidate.entry)).map((entry) => ({ ...candidate, entry })),
    )
    .filter(claim);
}

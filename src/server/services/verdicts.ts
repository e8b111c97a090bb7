// `check`, for one text or a batch.
import { isEntryObject } from '../../format/entry.js';
import type { Verdict } from '../../runtime/policy/verdict.js';
import type { VerdictRecord } from '../options.js';
import { Fields, invalid } from '../wire/fields.js';
import { matchBytes, toWireMatch } from '../wire/matches.js';
import { jsonBytes, ReplyRoom, stringBytes } from '../wire/reply-size.js';
import type { Filter } from './filter.js';
import { boundaryOf } from './searches.js';
import type { OperationOn, Reply } from './service.js';
import { inTurn } from './turns.js';

interface Question {
  input: string;
  context: Record<string, unknown> | undefined;
}

const MAX_INPUTS = 10_000;
/** A verdict's names, action and version in JSON. */
const BYTES_PER_VERDICT = 140;
const QUESTION_FIELDS = ['input', 'context'];

export const VERDICT_OPERATIONS: OperationOn<Filter>[] = [
  {
    rpc: 'VersionedCheck',
    path: '/v1/versioned/check',
    fields: [...QUESTION_FIELDS, 'word_boundary'],
    isStrict: true,
    access: 'memory',
    run: (filter, request) => inTurn(() => answer(filter, request, [questionOf(request)])[0]),
  },
  {
    rpc: 'VersionedCheckMany',
    path: '/v1/versioned/check-many',
    fields: ['inputs', 'context', 'word_boundary'],
    isStrict: true,
    access: 'memory',
    run: (filter, request) => inTurn(() => ({ verdicts: answer(filter, request, questionsOf(request)) })),
  },
];

/** A missing text is refused, since a verdict on the empty text is a pass. */
function questionOf(request: Fields): Question {
  if (request.get('input') === undefined) throw invalid('input', 'given');
  return { input: request.string('input'), context: request.object('context') };
}

/** An input's own context adds to the batch's, field by field. */
function questionsOf(request: Fields): Question[] {
  const inputs = request.get('inputs');
  if (!Array.isArray(inputs) || inputs.length > MAX_INPUTS)
    throw invalid('inputs', `an array of at most ${MAX_INPUTS} texts`);
  const shared = request.object('context');
  return inputs.map((item, index) => {
    if (typeof item === 'string') return { input: item, context: shared };
    if (!isEntryObject(item)) throw invalid(`inputs[${index}]`, 'a string, or { input, context }');
    const fields = new Fields(item);
    fields.refuseUnknown(QUESTION_FIELDS);
    const { input, context } = questionOf(fields);
    return { input, context: context ? merged(shared, context) : shared };
  });
}

/** A policy's tests ignore the case of field names, so `Channel` must take the place of `channel`. */
function merged(...contexts: Question['context'][]): Question['context'] {
  const fields = contexts.flatMap((context) => Object.entries(context ?? {}));
  return Object.fromEntries(fields.map(([name, value]) => [name.toLowerCase(), value]));
}

/**
 * Nothing is awaited, so a batch is judged by one version. A sender must not be able to make it fail by sending
 * many matches, so the texts get room first, and the lists of matches are cut to what is left.
 */
function answer(filter: Filter, request: Fields, questions: Question[]): Reply[] {
  const options = {
    ...filter.options,
    wholeWord: boundaryOf(filter, request),
    offsets: 'codePoint',
  } as const;
  const [textRoom, matchRoom] = [new ReplyRoom(filter.ceilings), new ReplyRoom(filter.ceilings)];
  let matchesLeft = filter.ceilings.maxMatches;
  // Once the reply is full, the matches that it cannot hold are not even built.
  let isFull = false;
  const bytesOf = (match: Verdict['matches'][number]) =>
    matchBytes(match) + jsonBytes({ action: match.action, rules: match.rules });
  const verdicts = questions.map(({ input, context }) => {
    const verdict = filter.searcher.check(input, { ...options, context, maxMatches: isFull ? 1 : undefined });
    textRoom.take(BYTES_PER_VERDICT + stringBytes(verdict.text));
    // Cut at once too, so that the matches of a whole batch are never held.
    const kept = matchRoom.takeFirst(verdict.matches.slice(0, matchesLeft), bytesOf);
    matchesLeft -= kept.length;
    isFull ||= kept.length < verdict.matches.length;
    return {
      ...verdict,
      matches: kept,
      truncated: verdict.truncated || kept.length < verdict.matches.length,
    };
  });
  return verdicts.map(({ action, text, matches, truncated, version = '' }) => {
    const listed = textRoom.takeFirst(matches, bytesOf);
    return {
      ...{ action, text, truncated: truncated || listed.length < matches.length, version },
      matches: listed.map((match) => ({ ...toWireMatch(match), action: match.action, rules: match.rules })),
    };
  });
}

/** Undefined for the reply of any other operation. */
export function verdictsIn(reply: Reply): VerdictRecord[] | undefined {
  const verdicts = (reply.verdicts ?? (reply.action && [reply])) as Verdict[] | undefined;
  return verdicts?.map(({ action, matches }) => ({
    action,
    rules: [...new Set(matches.flatMap(({ rules }) => rules))],
  }));
}

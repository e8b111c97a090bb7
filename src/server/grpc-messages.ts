// Where gRPC's messages differ from the JSON that operations read and write. Protocol buffers have no field that
// is a string or an object, or any JSON value, so those are spelled out.
import { RequestError } from './request-error.js';
import type { Reply } from './services/service.js';

type Message = Record<string, unknown>;

const BOOLEAN_RULES = new Map([
  ['true', true],
  ['false', false],
]);

export function fromGrpcRequest(rpc: string, request: Message): Message {
  if (rpc !== 'VersionedUpdate') return request;
  const { add, remove, replace, add_keywords, remove_keywords, ...rest } = request as Record<string, never[]>;
  const join = (entries: Message[] = [], keywords: string[] = []) =>
    entries.length + keywords.length === 0 ? undefined : [...keywords, ...entries.map(fromGrpcEntry)];
  return {
    ...rest,
    add: join(add, add_keywords),
    remove: join(remove, remove_keywords),
    replace: join(replace),
  };
}

function fromGrpcEntry({ whole_word, data_json, ...rest }: Message, index: number): Message {
  try {
    const data = data_json ? JSON.parse(data_json as string) : undefined;
    return {
      ...rest,
      whole_word: BOOLEAN_RULES.get(whole_word as string) ?? (whole_word || undefined),
      data,
    };
  } catch {
    throw new RequestError('INVALID_ARGUMENT', `data_json of the entry at index ${index} must be JSON`);
  }
}

export function toGrpcReply(reply: Reply): Reply {
  if (reply.matches instanceof Map) {
    const starts = Array.from(reply.matches, ([keyword, positions]) => [keyword, { positions }]);
    return { matches: Object.fromEntries(starts) };
  }
  const { matches, entries, changes, commits } = reply as Record<string, Message[] | undefined>;
  if (matches)
    return {
      ...reply,
      matches: matches.map((match) => (match.data === undefined ? match : toGrpcEntry(match))),
    };
  if (entries) return { ...reply, entries: entries.map(toGrpcEntry) };
  if (changes) return { ...reply, changes: changes.map(toGrpcChange) };
  return commits ? { ...reply, commits: commits.map(toGrpcReply) } : reply;
}

function toGrpcEntry({ whole_word, data, ...rest }: Message): Message {
  return { ...rest, whole_word: whole_word?.toString(), data_json: JSON.stringify(data) };
}

function toGrpcChange(change: Message): Message {
  const { before, after } = change as Record<string, Message[]>;
  return { ...change, before: before.map(toGrpcEntry), after: after.map(toGrpcEntry) };
}

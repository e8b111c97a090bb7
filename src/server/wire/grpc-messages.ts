// Where gRPC's messages differ from the JSON that operations read and write. Protocol buffers have no field that
// is a string or an object, or any JSON value, so those are spelled out.
import type { Reply } from '../services/service.js';
import type { Allowance } from './value-budget.js';

type Message = Record<string, unknown>;

const BOOLEAN_RULES = new Map([
  ['true', true],
  ['false', false],
]);
/** Over gRPC, each of these is a string of JSON, and its name ends in `_json`. */
const JSON_FIELDS = ['data', 'near', 'unless', 'policy', 'context'];
/** Reply fields that hold further messages, alone or in a list. */
const NESTED_FIELDS = [
  'matches',
  'verdicts',
  'entries',
  'commits',
  'changes',
  'before',
  'after',
  'skipped',
  'entry',
  'unmatched',
];

export function fromGrpcRequest(rpc: string, request: Message, allowance: Allowance): Message {
  const toQuestion = (message: Message): Message => ({
    ...fromGrpcMessage(message, allowance),
    input: message.input,
  });
  if (rpc === 'VersionedUpdate') return fromGrpcUpdate(request, allowance);
  if (rpc === 'VersionedCheck') return toQuestion(request);
  if (rpc !== 'VersionedCheckMany') return request;
  return { ...fromGrpcMessage(request, allowance), inputs: (request.inputs as Message[]).map(toQuestion) };
}

function fromGrpcUpdate(request: Message, allowance: Allowance): Message {
  const { add, remove, replace, add_keywords, remove_keywords, ...rest } = request as Record<string, never[]>;
  const toEntry = (message: Message, index: number): Message => {
    const entry = fromGrpcMessage(message, allowance, ` of the entry at index ${index}`);
    if (entry.whole_word)
      entry.whole_word = BOOLEAN_RULES.get(entry.whole_word as string) ?? entry.whole_word;
    return entry;
  };
  const join = (entries: Message[], keywords: string[] = []) =>
    entries.length + keywords.length === 0 ? undefined : [...keywords, ...entries.map(toEntry)];
  return {
    ...fromGrpcMessage(rest, allowance),
    add: join(add, add_keywords),
    remove: join(remove, remove_keywords),
    replace: join(replace),
  };
}

/** Leaves out the empty strings, which proto3 gives for missing ones, and parses the fields of JSON. */
function fromGrpcMessage(message: Message, allowance: Allowance, place = ''): Message {
  const result: Message = {};
  for (const [name, value] of Object.entries(message)) {
    if (value === '') continue;
    if (!name.endsWith('_json')) result[name] = value;
    else result[name.slice(0, -'_json'.length)] = allowance.parseJson(value as string, name + place);
  }
  return result;
}

export function toGrpcReply(reply: Reply): Reply {
  if (!(reply.matches instanceof Map)) return toGrpcMessage(reply);
  const starts = Array.from(reply.matches, ([keyword, positions]) => [keyword, { positions }]);
  return { matches: Object.fromEntries(starts) };
}

/** The encoder ignores the fields that a message's type lacks, so those in JSON's form may stay. */
function toGrpcMessage(message: Message): Message {
  if (typeof message !== 'object') return message;
  const result = { ...message };
  if (message.whole_word !== undefined) result.whole_word = String(message.whole_word);
  for (const name of JSON_FIELDS) {
    if (message[name] !== undefined) result[`${name}_json`] = JSON.stringify(message[name]);
  }
  for (const name of NESTED_FIELDS) {
    const nested = message[name];
    if (nested)
      result[name] = Array.isArray(nested) ? nested.map(toGrpcMessage) : toGrpcMessage(nested as Message);
  }
  return result;
}

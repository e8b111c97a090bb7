// Commands and replies in the JSON of Upstash's REST API.
import type { WireCommand } from '../redis/connection.js';
import type { Outcome, Reply } from '../redis/transport.js';
import { refusal, StoreError } from '../store-error.js';

export interface EncodedCommand {
  readonly name: string;
  readonly json: string;
  /** What it adds to a request's body, the comma included. */
  readonly bytes: number;
}

export const BRACKET_BYTES = 2;

export function encodeCommands(commands: readonly WireCommand[]): EncodedCommand[] {
  const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  const encoder = new TextEncoder();
  return commands.map((command) => {
    const parts = command.map((part) => (typeof part === 'object' ? decoder.decode(part) : String(part)));
    const json = JSON.stringify(parts);
    return { name: command[0].toUpperCase(), json, bytes: encoder.encode(json).length + 1 };
  });
}

/** Keeps the order. A command that alone passes the limit gets a request of its own. */
export function splitIntoRequests(commands: EncodedCommand[], maxBytes: number): EncodedCommand[][] {
  const requests: EncodedCommand[][] = [];
  let room = 0;
  for (const command of commands) {
    if (command.bytes > room) {
      requests.push([]);
      room = maxBytes - BRACKET_BYTES;
    }
    requests[requests.length - 1].push(command);
    room -= command.bytes;
  }
  return requests;
}

export function decodeOutcomes(body: string, commands: EncodedCommand[], label: string): Outcome[] {
  const answers = parseJson(body) as
    | ({ result?: Reply; error?: unknown } | null)[]
    | { error?: unknown }
    | null;
  if (!Array.isArray(answers) && typeof answers?.error === 'string') throw refusal(label, answers.error);
  if (!Array.isArray(answers) || answers.length !== commands.length) throw notUpstash(label);
  return answers.map((answer, index) => {
    if (typeof answer?.error === 'string') return refusal(commands[index].name, answer.error);
    // Anything else must not pass for nil, which would read as a missing key.
    return answer?.result === undefined ? notUpstash(label) : answer.result;
  });
}

/** For the reply to a request that asked for base64. */
export function toBytesOutcome(outcome: Outcome): Outcome<Uint8Array> {
  try {
    return outcome instanceof StoreError ? outcome : decodeBase64Reply(outcome);
  } catch {
    return notUpstash('a request for base64');
  }
}

function decodeBase64Reply(reply: Reply): Reply<Uint8Array> {
  if (Array.isArray(reply)) return reply.map(decodeBase64Reply);
  if (typeof reply !== 'string') return reply;
  // Upstash leaves OK as it is; padded base64 is never two characters long.
  const binary = reply === 'OK' ? reply : atob(reply);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

function parseJson(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return null;
  }
}

function notUpstash(label: string): StoreError {
  return new StoreError(
    'unknown',
    'BAD_RESPONSE',
    `The answer to ${label} is not in Upstash's format; is url the REST URL of the database?`,
  );
}

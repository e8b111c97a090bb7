// What is done with one batch of messages, on whichever thread it falls to.
import { escapeControls } from '../output.js';
import type { Matching } from '../source/matching.js';
import type { TextFlags } from '../source/text-job.js';
import { type Batch, type Message, messagesOf, type RecordFlags } from './records.js';

export interface Task extends TextFlags, RecordFlags {
  command: 'scan' | 'check';
  longest?: boolean;
  count?: boolean;
  quiet?: boolean;
}

export interface Outcome {
  /** A line of JSON for each message that is to be shown. */
  output: Uint8Array<ArrayBuffer>;
  messages: number;
  /** For `scan`, matches. For `check`, actions that are not the expected ones. */
  findings: number;
  /** The lines that could not be read. */
  problems: string[];
}

/** Gives the fields of a message's line, or undefined if it gets none. */
type Judge = (message: Message, outcome: Outcome) => object | undefined;

const NO_LIMITS = { maxInputBytes: Infinity, maxMatches: Infinity, maxCandidates: Infinity };
/** Of what `escapeControls` changes, what `JSON.stringify` leaves. */
const UNESCAPED_CONTROLS = /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

export function prepareTask(matching: Matching, task: Task): (batch: Batch) => Outcome {
  const judge = task.command === 'scan' ? scanner(matching, task) : checker(matching);
  return (batch) => {
    const outcome: Outcome = { output: new Uint8Array(0), messages: 0, findings: 0, problems: [] };
    const opening = batch.file === undefined ? undefined : `{"file":${JSON.stringify(batch.file)},"line":`;
    let lines = '';
    for (const message of messagesOf(batch, task, (problem) => outcome.problems.push(problem))) {
      outcome.messages++;
      const result = judge(message, outcome);
      if (!result) continue;
      const { line, id } = message;
      const place = opening ? `${opening}${line},${id ? `"id":${id.json},` : ''}` : '{';
      lines += `${place}${JSON.stringify(result).slice(1)}\n`;
    }
    outcome.output = new TextEncoder().encode(lines.replace(UNESCAPED_CONTROLS, escapeControls));
    return outcome;
  };
}

function scanner({ searcher, options }: Matching, { longest, count, quiet }: Task): Judge {
  const kind = longest ? 'leftmost-longest' : 'overlapping';
  const settings = { ...options, ...NO_LIMITS, kind, offsets: 'codePoint' } as const;
  return ({ text }, outcome) => {
    if (count || quiet) {
      outcome.findings += searcher.count(text, settings);
      return undefined;
    }
    const { matches } = searcher.scan(text, settings);
    outcome.findings += matches.length;
    return { matches };
  };
}

function checker({ searcher, options: { wholeWord, allow } }: Matching): Judge {
  return ({ text, context, expected }, outcome) => {
    const verdict = searcher.check(text, { wholeWord, allow, context, offsets: 'codePoint' });
    if (expected === undefined) return verdict;
    if (verdict.action === expected) return undefined;
    outcome.findings++;
    return { expected, ...verdict };
  };
}

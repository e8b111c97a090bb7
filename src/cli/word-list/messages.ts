// A list's problems, with their remedies written as flags.
import { describeProblem, ListError, type ListProblem, type Spelling } from '../../lists/problems.js';
import { UsageError } from '../failures.js';

const OPERANDS: Record<string, string> = { column: ' NAME', sheet: ' NAME', rename: ' OLD=NEW' };

/** `renamed` has the flags that are not named as their options are. */
export function flagSpelling(renamed: Record<string, string> = {}): Spelling {
  const name = (option: string) => `--${renamed[option] ?? option}`;
  const toFlag = ([option, value]: [string, unknown]) => {
    if (typeof value === 'boolean') return value ? name(option) : `--no-${option}`;
    return `${name(option)} ${toArgument(String(value))}`;
  };
  return {
    name: (option) => `${name(option)}${OPERANDS[option] ?? ''}`,
    values: (options) => Object.entries(options).map(toFlag).join(' '),
  };
}

/** A heading comes from the file, and must stay one argument when the advice is pasted into a shell. */
function toArgument(value: string): string {
  if (value === '\t') return 'tab';
  return /^[\p{L}\p{N}_.、，；]+$/u.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`;
}

export function describeWithFlags(
  label: string | undefined,
  problem: ListProblem,
  spelling = flagSpelling(),
): string {
  return describeProblem(label, problem, spelling);
}

export function asUsageError(label: string | undefined, error: unknown, spelling?: Spelling): unknown {
  return error instanceof ListError ? new UsageError(describeWithFlags(label, error, spelling)) : error;
}

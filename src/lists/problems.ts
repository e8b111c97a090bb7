// What is wrong or doubtful in a list. The remedy is data, so that a command can name flags and a page can offer buttons.
import type { ReadListOptions } from './options.js';

export { quote } from '../format/fields.js';

export interface ListFix {
  /** What the options would do, to follow "To": `read its host names`. */
  action: string;
  /** To be added to the options of the last attempt. */
  options: ReadListOptions;
}

export interface Remedy {
  /** The option for which only the user can know the value. */
  option?: keyof ReadListOptions;
  /** A sentence on the values that it may have. */
  choices?: string;
  fixes?: ListFix[];
  /** The headings, first cells, JSON fields or sheets that there are to choose from. */
  columns?: string[];
}

export interface ListProblem extends Remedy {
  /** The place, the reason and the remedy. */
  message: string;
  /** The reason alone. It names no option. */
  reason: string;
  /** From 1. */
  line?: number;
  fixes: ListFix[];
}

/** How a message writes options. */
export interface Spelling {
  name(option: string): string;
  values(options: ReadListOptions): string;
}

const AS_CODE: Spelling = {
  name: (option) => `the ${option} option`,
  values: (options) =>
    `{ ${Object.entries(options)
      .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
      .join(', ')} }`,
};
const LISTED_NAMES = 12;

/** A list that cannot be read with the options given, or written in the format asked for. */
export class ListError extends Error implements ListProblem {
  override readonly name = 'ListError';
  declare readonly reason: string;
  declare readonly line?: number;
  declare readonly option?: keyof ReadListOptions;
  declare readonly choices?: string;
  declare readonly fixes: ListFix[];
  declare readonly columns?: string[];

  constructor({ message, ...details }: ListProblem) {
    super(message);
    Object.assign(this, details);
  }
}

export function problemOf(
  label: string | undefined,
  line: number | undefined,
  reason: string,
  remedy?: Remedy,
): ListProblem {
  const problem = { reason, line, fixes: [], ...remedy };
  return { message: describeProblem(label, problem, AS_CODE), ...problem };
}

export function describeProblem(
  label: string | undefined,
  { line, reason, option, choices, fixes }: Omit<ListProblem, 'message'>,
  spelling: Spelling,
): string {
  const place = [label, line && `line ${line}`].filter(Boolean).join(', ');
  return [
    place ? `${place}: ${reason}` : reason,
    ...(option ? [`Choose with ${spelling.name(option)}`] : []),
    ...(choices ? [choices] : []),
    ...fixes.map(({ action, options }) => `To ${action}, pass ${spelling.values(options)}`),
  ].join('. ');
}

/** The first few of what may be a whole file's worth of names. */
export function listSome<Name>(names: Name[], show: (name: Name, index: number) => string): string {
  const more = names.length > LISTED_NAMES ? ` and ${names.length - LISTED_NAMES} more` : '';
  return names.slice(0, LISTED_NAMES).map(show).join(', ') + more;
}

// Go's flag package and ours accept more spellings than Commander does. This rewrites them to its form.
import type { Command, Option } from 'commander';
import { UsageError } from '../failures.js';

/** Anything else that starts with a dash, such as `-5` or `- item`, cannot be a flag and is text. */
const FLAG = /^--?([a-z][a-z0-9-]*)(?:=(.*))?$/is;
const GO_TRUE = /^(1|t|true)$/i;
const GO_FALSE = /^(0|f|false)$/i;

interface Flag {
  /** Absent when no command has it. */
  option?: Option;
  text: string;
}

/** Gives the command's words, then its flags with two dashes, then `--` and its arguments. */
export function toStandardArguments(program: Command, args: string[]): string[] {
  const commands = descendants(program);
  const { words, flags } = separate(args, commands);
  if (words[0] === 'help') flags.push({ text: `--${words.shift()}` });
  if (words.length === 0 && flags.some(({ text }) => text === '--version')) return ['version'];
  const { command, path } = findCommand(program, words);
  const rest = words.slice(path.length);
  if (command.commands.length > 0) {
    const nested = descendants(command).find((candidate) => candidate.name() === rest[0]);
    if (nested) throw new UsageError(`unknown command '${rest[0]}'\n(Did you mean ${pathOf(nested)}?)`);
    // With no flags beside it, a mistyped command gets Commander's suggestion.
    if (rest.length > 0) return [...path, rest[0]];
    // Commander prints the help, or names the flag that nothing takes.
    return [...path, ...flags.filter(({ option }) => !option).map(({ text }) => text)];
  }
  if (flags.some(({ text }) => text === '--help')) return [...path, '--help'];
  for (const { option } of flags) if (option) requireFlagOf(command, option, commands);
  // After a flag that nothing takes, the argument is probably its value, and Commander names the flag.
  const isStray = rest.length > 0 && flags.every(({ option }) => option);
  if (isStray && command.registeredArguments.length === 0 && hasFlag(command, '--words')) {
    throw new UsageError(`${pathOf(command)} takes no arguments. Name a word list with --words FILE`);
  }
  return [...path, ...flags.map(({ text }) => text), '--', ...rest];
}

/** The command is not known yet, so a flag takes a value if it does so for any command. */
function separate(given: string[], commands: Command[]): { words: string[]; flags: Flag[] } {
  const args = [...given];
  const known = new Map<string, Option>();
  for (const option of commands.flatMap(({ options }) => options)) {
    known.set(option.name(), option);
    if (option.short) known.set(option.short.slice(1), option);
  }

  const words: string[] = [];
  let flags: Flag[] = [];
  for (let i = 0; i < args.length; i++) {
    if (args[i] === '--') {
      words.push(...args.slice(i + 1));
      break;
    }
    const [, name, value] = FLAG.exec(args[i]) ?? [];
    const option = known.get(name);
    if (name === undefined) words.push(args[i]);
    else if (!option && args[i] === `-${name}` && [...name].every((letter) => known.has(letter))) {
      // grep's users join short flags: -wc.
      args.splice(i + 1, 0, ...[...name].map((letter) => `-${letter}`));
    } else if (option?.required) {
      if (value === undefined && i + 1 === args.length) throw new UsageError(`${option.long} needs a value`);
      const text = value ?? args[++i];
      flags.push({
        option,
        text: `${option.long}=${option.argChoices ? text.trim().toLowerCase() : text}`,
      });
    } else if (option) {
      flags = flags.filter((earlier) => earlier.option !== option);
      if (isOn(option, value)) flags.push({ option, text: option.long as string });
    } else flags.push({ text: name === 'h' ? '--help' : `${name.length > 1 ? '--' : '-'}${name}` });
  }
  return { words, flags };
}

function descendants(command: Command): Command[] {
  return command.commands.flatMap((child) => [child, ...descendants(child)]);
}

function findCommand(program: Command, words: string[]): { command: Command; path: string[] } {
  let command = program;
  const path: string[] = [];
  for (const word of words) {
    const child = command.commands.find((candidate) => candidate.name() === word);
    if (!child) break;
    command = child;
    path.push(word);
  }
  return { command, path };
}

function isOn(option: Option, value: string | undefined): boolean {
  if (value === undefined || GO_TRUE.test(value)) return true;
  if (GO_FALSE.test(value)) return false;
  throw new UsageError(`${option.long} takes true or false, not ${JSON.stringify(value)}`);
}

function hasFlag({ options }: Command, long: string | undefined): boolean {
  return options.some((option) => option.long === long);
}

function requireFlagOf(command: Command, { long }: Option, commands: Command[]): void {
  if (hasFlag(command, long)) return;
  const takers = commands.filter(({ options }) =>
    options.some((option) => option.long === long && !option.hidden),
  );
  throw new UsageError(
    `${long} is not a flag of ${pathOf(command)}, but of ${takers.map(pathOf).join(', ')}`,
  );
}

function pathOf(command: Command): string {
  return command.parent?.parent ? `${command.parent.name()} ${command.name()}` : command.name();
}

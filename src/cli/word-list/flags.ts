// The flags that say how to read a list. This file loads at every start, so it imports no reader.
import { InvalidArgumentError, Option } from 'commander';
import { DELIMITER, LIST_FORMATS, type ReadListOptions } from '../../lists/options.js';
import { encoding, repeated } from '../flag-values.js';

export interface WordListFlags extends Omit<ReadListOptions, 'name' | 'column' | 'limit'> {
  column?: string | string[];
  /** A file of JSON or YAML. */
  policy?: string;
}

export function wordListFlags(): Option[] {
  return [
    new Option('-f, --words <file>', 'a word list, or - for standard input; may be repeated').argParser(
      repeated,
    ),
    new Option('--policy <file>', 'its policy, in JSON or YAML; a file that holds null clears one'),
    new Option('--format <format>', 'its form (default: by its name and content)').choices(LIST_FORMATS),
    new Option(
      '--column <name|number>',
      "where the keywords are: a table's column, from 1, or a field of JSON; may be repeated",
    ).argParser(repeated),
    new Option('--sheet <name>', "a workbook's sheet"),
    new Option('--header', 'the list starts with a heading'),
    new Option('--no-header', 'it does not'),
    new Option('--delimiter <text>', 'what separates cells (default: what the list uses)').argParser(
      delimiter,
    ),
    new Option('--encoding <label>', 'its encoding (default: utf-8)').argParser(encoding),
    new Option('--comments', 'skip lines that start with # or //'),
    new Option('--no-comments', 'they are keywords'),
    new Option('--entries', 'read patterns and rules such as whole_word, and other columns as data'),
    new Option('--no-entries', 'read keywords alone'),
    new Option('--rename <old=new>', 'rename a column, or with old= leave it out; may be repeated').argParser(
      renaming,
    ),
    new Option('--gather', "make one entry of a keyword's rows, with every value in its data"),
    new Option('--wildcards', 'read scam* as the start of a word, *scam as its end, and scam as all of it'),
    new Option('--no-wildcards', 'an asterisk is itself'),
  ].map((option) => option.helpGroup('Word lists:'));
}

function delimiter(text: string): string {
  if (!DELIMITER.test(text)) throw new InvalidArgumentError('Give a separator such as ; or tab.');
  return text === 'tab' || text === '\\t' ? '\t' : text;
}

function renaming(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const at = text.lastIndexOf('=');
  if (at < 1) throw new InvalidArgumentError('Give old=new, or old= to leave a column out.');
  return { ...earlier, [text.slice(0, at)]: text.slice(at + 1) };
}

// Reads the Unicode Character Database, for the scripts that generate tables from it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** That of Go's lowercasing and word characters. The folds' tables may be newer. */
export const UNICODE_VERSION = '15.0.0';

export const hex = (digits) => Number.parseInt(digits, 16);

export function openDatabase(directory, version = UNICODE_VERSION) {
  const read = (file) => readFileSync(join(directory, file), 'utf8');
  if (!read('PropList.txt').startsWith(`# PropList-${version}.txt`)) {
    throw new Error(`${directory} does not hold Unicode ${version}`);
  }
  const rows = read('UnicodeData.txt')
    .trim()
    .split('\n')
    .map((line) => line.split(';'))
    .map((fields) => ({
      point: hex(fields[0]),
      name: fields[1],
      category: fields[2],
      decomposition: fields[5],
      lower: fields[13],
    }));

  /** The code points to which a property file gives a value. `value` is a regular expression. */
  const having = (file, value) =>
    [...read(file).matchAll(new RegExp(`^(\\w+)(?:\\.\\.(\\w+))? *; ${value}(?: #|$)`, 'gm'))].flatMap(
      ([, first, last = first]) =>
        Array.from({ length: hex(last) - hex(first) + 1 }, (_, i) => hex(first) + i),
    );
  return { rows, having };
}

/** An array literal, wrapped. */
export const formatList = (numbers) => `[\n${numbers.join(', ').replace(/(.{1,104})(?: |$)/g, '  $1\n')}]`;

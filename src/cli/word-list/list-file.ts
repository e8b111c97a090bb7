import { UsageError } from '../failures.js';

export type ListFormat = 'lines' | 'json' | 'csv' | 'tsv';

export interface WordListFlags {
  format?: ListFormat;
  column?: string;
  delimiter?: string;
  header?: boolean;
  encoding?: string;
}

/** A word list's text, and its name in messages. */
export interface ListFile {
  label: string;
  text: string;
}

const LINE_BREAK = /\r\n?|\n/;
const QUOTED_LENGTH = 40;

export function lineAt({ text }: ListFile, offset: number): number {
  return text.slice(0, offset).split(LINE_BREAK).length;
}

export function badLine({ label }: ListFile, line: number, problem: string): UsageError {
  return new UsageError(`${label}, line ${line}: ${problem}`);
}

export function quote(value: string): string {
  return JSON.stringify(value.slice(0, QUOTED_LENGTH)) + (value.length > QUOTED_LENGTH ? '…' : '');
}

// Parsers for the values of flags. Commander names the flag when one throws.
import { InvalidArgumentError } from 'commander';
import { FOLD_NAMES, GROUP_NAMES } from '../format/fold-names.js';
import { isVersion } from '../format/version.js';

const INT32_MAX = 2 ** 31 - 1;
const UNIT_MS: Record<string, number> = {
  ns: 1e-6,
  us: 1e-3,
  µs: 1e-3,
  μs: 1e-3,
  ms: 1,
  s: 1e3,
  m: 6e4,
  h: 36e5,
  d: 864e5,
};
const DURATION_PART = /(\d+\.?\d*|\.\d+)(ns|[uµμ]s|ms|s|m|h|d)/g;

export function wholeNumber(min: number, max = INT32_MAX): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

export function shardCount(text: string): number {
  if (/^(1|2|4|8|16|32|64|128|256)$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a power of two from 1 to 256.');
}

export function version(text: string): string {
  if (isVersion(text)) return text;
  throw new InvalidArgumentError('Give a version, as acor dictionary history prints it.');
}

export function textOfAtMost(maxBytes: number): (text: string) => string {
  return (text) => {
    if (Buffer.byteLength(text) <= maxBytes) return text;
    throw new InvalidArgumentError(`Give at most ${maxBytes} bytes.`);
  };
}

/** A Go duration such as `1m30s`, or days, in milliseconds rounded up. */
export function age(text: string): number {
  if (text === '0') return 0;
  if (text === '' || text.replace(DURATION_PART, '') !== '') {
    throw new InvalidArgumentError('Give a duration such as 500ms, 30s, 1h30m or 7d.');
  }
  let total = 0;
  for (const [, amount, unit] of text.matchAll(DURATION_PART)) total += Number(amount) * UNIT_MS[unit];
  return Math.min(Math.ceil(total), Number.MAX_SAFE_INTEGER);
}

/** An `age` that a timer can hold. A longer timer would fire at once. */
export function duration(text: string): number {
  const milliseconds = age(text);
  if (milliseconds > INT32_MAX) throw new InvalidArgumentError('Give at most 596h.');
  return milliseconds;
}

export function positiveDuration(text: string): number {
  const milliseconds = duration(text);
  if (milliseconds === 0) throw new InvalidArgumentError('Give a duration above 0.');
  return milliseconds;
}

export function encoding(text: string): string {
  try {
    return new TextDecoder(text).encoding;
  } catch {
    throw new InvalidArgumentError(
      'Give a label such as utf-16le, windows-1252, euc-kr, shift_jis or gb18030.',
    );
  }
}

export function oneCharacter(text: string): string {
  if ([...text].length !== 1) throw new InvalidArgumentError('Give exactly one character.');
  return text;
}

export const FOLD_CHOICES = `the groups ${GROUP_NAMES.join(', ')}, or ${FOLD_NAMES.join(', ')}`;

export function foldNames(text: string, earlier: string[] = []): string[] {
  const names = text.split(',').map((name) => name.trim());
  if (names.every((name) => [...GROUP_NAMES, ...FOLD_NAMES].some((known) => known === name)))
    return [...earlier, ...names];
  throw new InvalidArgumentError(`Choose from ${FOLD_CHOICES}.`);
}

const DETECTOR_SETS = ['personal-data', 'secrets'] as const;
export type DetectorSet = (typeof DETECTOR_SETS)[number];

export function detectorSets(text: string, earlier: DetectorSet[] = []): DetectorSet[] {
  const names = text.split(',').map((name) => name.trim()) as DetectorSet[];
  if (names.every((name) => DETECTOR_SETS.includes(name))) return [...new Set([...earlier, ...names])];
  throw new InvalidArgumentError(`Choose from ${DETECTOR_SETS.join(', ')}.`);
}

/** A name that is given twice holds both values. */
export function contextField(text: string, earlier: Record<string, string[]> = {}): Record<string, string[]> {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Give name=value, such as channel=kids.');
  return { ...earlier, [name]: [...(Object.hasOwn(earlier, name) ? earlier[name] : []), value] };
}

/** For a flag whose second value would silently take the place of the first. */
export function once(text: string, earlier?: string): string {
  if (earlier !== undefined) throw new InvalidArgumentError('Give it once.');
  return text;
}

/** For a flag that may be given several times. */
export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

// The guards against a version that has lost too many keywords, as a download that was cut off has.
import { InvalidArgumentError, type Option } from 'commander';
import type { DictionaryOptions } from '../api/types.js';
import { flag } from './flags.js';

/** A fraction needs its sign: `0.5` could mean half, or half of one percent. */
const PERCENT = /^(?:\d+%?|\d+\.\d+%)$/;

/** A smaller list may well be rewritten whole. */
const MIN_GUARDED_SIZE = 100;

export function isGuarded(size: number): boolean {
  return size >= MIN_GUARDED_SIZE;
}

/** The guard for a list that comes straight from a file, where `--max-shrink` sets no other. */
export const acceptHalf: DictionaryOptions['accept'] = ({ size, previousSize }) => {
  if (!isGuarded(previousSize) || size >= previousSize / 2) return true;
  throw new Error('it shrinks by more than half. If that is meant, pass --max-shrink 100%');
};

export function maxShrinkFlag(): Option {
  return flag(
    '--max-shrink <percent>',
    'refuse a version that is smaller by more than this, such as 50%',
    (text) => {
      if (PERCENT.test(text) && Number.parseFloat(text) <= 100) return Number.parseFloat(text);
      throw new InvalidArgumentError('Give a percentage from 0% to 100%.');
    },
  );
}

export function acceptShrink(maxPercent: number | undefined): DictionaryOptions['accept'] {
  if (maxPercent === undefined) return undefined;
  return ({ size, previousSize }) => {
    if ((previousSize - size) * 100 <= previousSize * maxPercent) return true;
    throw new Error(`it shrinks by more than --max-shrink (${maxPercent}%)`);
  };
}

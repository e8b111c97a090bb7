import {
  type OptionNames,
  requireIntegers,
  requireKnownOptions,
  requireTypes,
} from '../../support/options.js';
import type { AbortOptions } from '../types.js';
import type { ListOptions } from './types.js';

const LIST_OPTIONS: OptionNames<ListOptions> = { cursor: true, limit: true, signal: true };

export function readListOptions(options: ListOptions): { cursor: string; limit: number } & AbortOptions {
  requireKnownOptions(options, LIST_OPTIONS);
  const { cursor = '', limit = 1000, signal } = options;
  requireTypes('string', { cursor });
  requireIntegers({ limit }, 1);
  return { cursor, limit, signal };
}

import { requireOneOf } from '../../support/options.js';

/** Trades memory for speed, and never changes a result. */
export type Preset = 'speed' | 'balanced' | 'memory-efficient';

export interface PresetSettings {
  /** The prefilter's table has from `1 << minFilterBits` to `1 << maxFilterBits` bytes. */
  minFilterBits: number;
  maxFilterBits: number;
  /** Within those bounds, the table is sized for one set bit in this many. */
  filterSparsity: number;
  /** The dense automaton is built when it fits in this. A tiny alphabet gets 16 MiB at least, unless this is 0. */
  maxDenseBytes: number;
  /** Matched keywords that are kept as strings. A power of two. */
  cachedKeywords: number;
}

/** A filter above 1 MB does not fit in the L2 cache, which costs more than its fewer false positives save. */
export const PRESETS: Record<Preset, PresetSettings> = {
  speed: {
    minFilterBits: 14,
    maxFilterBits: 20,
    filterSparsity: 48,
    maxDenseBytes: 48 << 20,
    cachedKeywords: 1 << 17,
  },
  balanced: {
    minFilterBits: 14,
    maxFilterBits: 19,
    filterSparsity: 48,
    maxDenseBytes: 1 << 20,
    cachedKeywords: 1 << 17,
  },
  'memory-efficient': {
    minFilterBits: 10,
    maxFilterBits: 16,
    filterSparsity: 8,
    maxDenseBytes: 0,
    cachedKeywords: 1 << 10,
  },
};

export function requirePreset(value: unknown): Preset {
  return requireOneOf<Preset>('preset', value, ['balanced', 'speed', 'memory-efficient']);
}

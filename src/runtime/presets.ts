import { requireOneOf } from './options.js';
import type { Preset } from './types.js';

export interface PresetSettings {
  /** The prefilter's table has from `1 << minFilterBits` to `1 << maxFilterBits` bytes. */
  minFilterBits: number;
  maxFilterBits: number;
  /** Within those bounds, the table is sized for one set bit in this many. */
  filterSparsity: number;
  /** The dense automaton is built when it fits in this, or in 16 times this for a tiny alphabet. */
  maxDenseBytes: number;
  /** Matched keywords that are kept as strings. A power of two. */
  cachedKeywords: number;
}

export const PRESETS: Record<Preset, PresetSettings> = {
  speed: {
    minFilterBits: 14,
    maxFilterBits: 22,
    filterSparsity: 256,
    maxDenseBytes: 8 << 20,
    cachedKeywords: 1 << 19,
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

// One version of a dictionary: an engine, and the patch that this version applies to it.

import type { Pacer } from '../../support/pacer.js';
import { unitsToString } from '../../support/units.js';
import type { TextHistory } from '../search/history.js';
import type { Cursor, SearchIndex } from '../search-index.js';
import { ImageBuilder } from './builder.js';
import { damagedImage, Engine, type Patch } from './engine.js';
import { CARRY, FILLER_UNIT, RAW, TEXT_START, WINDOW_UNITS } from './interface.generated.js';
import type { PresetSettings } from './presets.js';
import type { WindowSource } from './text-window.js';

/** The carry is the automata's states, then the lookback. */
const STATE_UNITS = (RAW - CARRY) >> 1;

const NO_MATCHES = new Int32Array(0);

export interface CompileOptions {
  caseSensitive: boolean;
  /** Take the keywords exactly as they are. */
  areNormalized: boolean;
  settings: PresetSettings;
  pacer: Pacer;
}

export async function compileIndex(
  keywords: Iterable<string>,
  options: CompileOptions,
): Promise<EngineIndex> {
  const { settings, pacer } = options;
  const builder = new ImageBuilder(options.caseSensitive);
  await builder.addKeywords(keywords, options.areNormalized, pacer);
  const { image } = await builder.finish(settings, pacer);
  return new EngineIndex(await Engine.fromImage(image, settings, pacer));
}

export class EngineIndex implements SearchIndex {
  readonly engine: Engine;
  readonly patch: Patch | undefined;
  readonly size: number;
  readonly longestMatch: number;

  constructor(engine: Engine, patch?: Patch) {
    this.engine = engine;
    this.patch = patch;
    this.size = engine.keywordCount + (patch ? patch.added.size - patch.removedIds.size : 0);
    this.longestMatch = engine.longestKeyword;
    for (const { length } of patch?.added.values() ?? [])
      this.longestMatch = Math.max(this.longestMatch, length);
  }

  get memoryBytes(): number {
    return this.engine.memoryBytes + (this.patch?.image?.length ?? 0);
  }

  open(history?: TextHistory): Cursor {
    return new EngineCursor(this, history);
  }

  keyword(id: number): string {
    return id < this.engine.cellCount ? this.engine.keywords.get(id) : this.#addedKeyword(id);
  }

  *keywords(): IterableIterator<string> {
    const { engine, patch } = this;
    for (const ids of engine.ids()) {
      for (const { lengths, units } of engine.spellAll(
        patch ? ids.filter((id) => !patch.removedIds.has(id)) : ids,
      )) {
        // Made in full first: the caller may search between two keywords, which overwrites the batch.
        const batch: string[] = [];
        for (let i = 0, start = 0; i < lengths.length; start += lengths[i++]) {
          batch.push(unitsToString(units, start, lengths[i]));
        }
        yield* batch;
      }
    }
    yield* patch?.added.values() ?? [];
  }

  decode(bytes: Uint8Array): string {
    return this.engine.window.decodeAll(bytes);
  }

  #addedKeyword(id: number): string {
    const keyword = this.patch?.added.get(id);
    if (keyword === undefined) throw damagedImage();
    return keyword;
  }
}

/** Keeps all of a search's state on this side, so that any number of searches can share an engine. */
class EngineCursor implements Cursor {
  matches: Int32Array = NO_MATCHES;
  matchCount = 0;
  origin = 0;
  position = 0;
  readonly #index: EngineIndex;
  readonly #history: TextHistory | undefined;
  /** Undefined for as long as the whole text may fit in one window. */
  #carry: Uint16Array | undefined;
  /** Halves when a window has more matches than the engine's buffers hold, and doubles back. */
  #windowSize = WINDOW_UNITS;

  constructor(index: EngineIndex, history: TextHistory | undefined) {
    this.#index = index;
    this.#history = history;
  }

  read(text: WindowSource, from: number, isLast: boolean): number {
    const { engine, patch } = this.#index;
    const { window } = engine;
    engine.install(patch);
    let next = window.fill(text, from, this.#windowSize);
    const isWholeText = isLast && next === text.length && this.#carry === undefined;
    this.matchCount = isWholeText ? engine.scan(false) : this.#resume();
    if (this.matchCount < 0) next = this.#readLess(text, from);
    this.#history?.record(window, text, from);
    this.matches = engine.matches;
    this.origin = this.position;
    this.position += window.length;
    return next;
  }

  pendingStart(notBefore: number): number {
    if (this.#carry === undefined || notBefore >= this.position) return this.position;
    const { engine, patch, longestMatch } = this.#index;
    engine.install(patch);
    engine.wasm.units.set(this.#carry, CARRY >> 1);
    try {
      return (
        this.position - engine.wasm.exports.pendingLength(Math.min(this.position - notBefore, longestMatch))
      );
    } catch (cause) {
      throw damagedImage(cause);
    }
  }

  /** Scans the window from the carry, and moves the carry past it unless the matches overflow. */
  #resume(): number {
    const { engine } = this.#index;
    this.#carry ??= new Uint16Array(STATE_UNITS + TEXT_START).fill(FILLER_UNIT, STATE_UNITS);
    engine.wasm.units.set(this.#carry, CARRY >> 1);
    const matchCount = engine.scan(true);
    if (matchCount >= 0) this.#saveCarry(this.#carry, matchCount);
    return matchCount;
  }

  #readLess(text: WindowSource, from: number): number {
    // The buffers of a sound image hold all the matches of one code point.
    while (this.#windowSize > 1) {
      this.#windowSize >>= 1;
      const next = this.#index.engine.window.fill(text, from, this.#windowSize);
      this.matchCount = this.#resume();
      if (this.matchCount >= 0) return next;
    }
    throw damagedImage();
  }

  #saveCarry(carry: Uint16Array, matchCount: number): void {
    const { window, wasm } = this.#index.engine;
    const { units } = wasm;
    const states = CARRY >> 1;
    const lookback = states + window.length;
    for (let i = 0; i < STATE_UNITS; i++) carry[i] = units[states + i];
    for (let i = STATE_UNITS; i < carry.length; i++) carry[i] = units[lookback + i];
    if (this.#windowSize < WINDOW_UNITS && matchCount < WINDOW_UNITS / 2) this.#windowSize <<= 1;
  }
}

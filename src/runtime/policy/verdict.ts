// `check`: weighs every match of a text under its list's policy.
import { isPlainObject } from '../../format/fields.js';
import { ACTIONS, type Action } from '../../format/policy.js';
import type { PlacedPart } from '../plan/placed-part.js';
import type { Plan } from '../plan/plan.js';
import { sourceMatch } from '../results/matches.js';
import { maskFor } from '../results/rewrite.js';
import { type SearchOptions, type Surroundings, WEIGHER, type Weigher } from '../search/options.js';
import { Search } from '../search/search.js';
import { asString } from '../search/search-text.js';
import { SpanQueue } from '../search/span-queue.js';
import type { SearchText, SourceMatch } from '../search/types.js';
import { type Ruling, rulingsOn, strongestOf } from './rulebook.js';

export interface VerdictMatch<Data = unknown> extends SourceMatch<Data> {
  /** The strongest of its rules' actions. */
  action: Action;
  /** The names of the rules that apply to it. `otherwise` has no name. */
  rules: string[];
}

export interface Verdict<Data = unknown> {
  /** The strongest action of any match, or `'pass'` if there is none above `'log'`. */
  action: 'pass' | Exclude<Action, 'log'>;
  /** The text, with every match that a `mask` or `block` applies to hidden. */
  text: string;
  /** At most 1,000, by end. */
  matches: VerdictMatch<Data>[];
  /** There were more matches. `action` and `text` take account of all. */
  truncated: boolean;
  /** Of the dictionary. A combination gives its layers', joined by commas. */
  version: string | undefined;
}

const MAX_LISTED = 1000;
/** Beyond this, replacements give way to stars, since no runtime holds a much longer string. */
const MAX_REPLACED_UNITS = 1 << 27;
const PIECES_AT_ONCE = 4096;

/** The stronger, and of equals the same one whatever their order. */
function preferred(a: Ruling, b: Ruling): Ruling {
  const hasReplacement = ({ rule }: Ruling): number => Number(rule.replacement !== undefined);
  const order = a.strength - b.strength || hasReplacement(a) - hasReplacement(b);
  return order > 0 || (order === 0 && a.rule.name <= b.rule.name) ? a : b;
}

function requireContext(context: unknown): void {
  if (context !== undefined && !isPlainObject(context)) throw new TypeError('context must be an object');
}

/** Takes each match as the search finds it, so that memory follows the text and not the number of matches. */
class Tally implements Weigher {
  readonly verdict: Verdict;
  readonly #search: Search;
  readonly #context: unknown;
  readonly #maxListed: number;
  #strength = 0;
  /** The runs that are to be hidden, and for each the rule that says how. */
  #runs: SpanQueue | undefined;
  #hiders: Ruling[] | undefined;

  constructor(verdict: Verdict, search: Search, context: unknown) {
    this.verdict = verdict;
    this.#search = search;
    this.#context = context;
    this.#maxListed = Math.min(search.settings.maxMatches, MAX_LISTED);
  }

  weigh(around: Surroundings, placed: PlacedPart, id: number, start: number, end: number): boolean {
    const { verdict } = this;
    const entry = placed.part.entry(id - placed.firstId);
    const rulings = rulingsOn(around, placed, entry, start, end, this.#context);
    if (rulings.length === 0) return false;
    const rules: string[] = [];
    for (const ruling of rulings) {
      const { name, action } = ruling.rule;
      if (name) rules.push(name);
      if (action === 'mask' || action === 'block') this.#hide(start, end, ruling);
    }
    const strength = strongestOf(rulings);
    if (strength > this.#strength) {
      this.#strength = strength;
      verdict.action = ACTIONS[strength] as Verdict['action'];
    }
    placed.layer.version.countHit?.(entry, rules);
    if (verdict.matches.length === this.#maxListed) verdict.truncated = true;
    else {
      const match = sourceMatch(this.#search, id, start, end, verdict.text.slice(start, end)) as VerdictMatch;
      match.action = ACTIONS[strength];
      match.rules = rules;
      verdict.matches.push(match);
    }
    return false;
  }

  /** Call once, after the last match. */
  hideMatches(): void {
    if (!this.#runs) return;
    const { starts, ends, tail } = this.#runs;
    const source = this.verdict.text;
    let text = '';
    // Pieces are joined in batches, since a chain of millions takes many times the room of its text.
    for (let run = 0; run < tail; ) {
      const pieces: string[] = [];
      for (const last = Math.min(tail, run + PIECES_AT_ONCE); run < last; run++) {
        const replacement =
          text.length < MAX_REPLACED_UNITS ? this.#hiders?.[run].rule.replacement : undefined;
        pieces.push(
          source.slice(run === 0 ? 0 : ends[run - 1], starts[run]),
          replacement ?? maskFor('*', source.slice(starts[run], ends[run])),
        );
      }
      text += pieces.join('');
    }
    this.verdict.text = text + source.slice(ends[tail - 1]);
  }

  /** Matches come by end, so a new one can overlap only the last runs. */
  #hide(start: number, end: number, ruling: Ruling): void {
    this.#runs ??= new SpanQueue();
    this.#hiders ??= [];
    const runs = this.#runs;
    let [first, hider] = [start, ruling];
    while (runs.tail > 0 && runs.ends[runs.tail - 1] > first) {
      first = Math.min(first, runs.starts[--runs.tail]);
      hider = preferred(hider, this.#hiders[runs.tail]);
    }
    this.#hiders[runs.tail] = hider;
    runs.push(first, end, 0);
  }
}

function versionOf({ layers }: Plan): string | undefined {
  if (layers.length === 1) return layers[0].version.name;
  const names = layers.map(({ version }) => version.name);
  return names.some(Boolean) ? names.join() : undefined;
}

export function checkText(plan: Plan, input: SearchText, options: SearchOptions | undefined): Verdict {
  requireContext(options?.context);
  const search = Search.open(plan, options, 0).reportPositions(true);
  const { settings } = search;
  if (Math.min(settings.maxInputBytes, settings.maxCandidates, settings.maxOutputBytes) < Infinity)
    throw new TypeError('check gives a verdict on any text, so maxMatches is the only limit that it takes');
  const verdict: Verdict = {
    action: 'pass',
    text: asString(input),
    matches: [],
    truncated: false,
    version: versionOf(plan),
  };
  const tally = new Tally(verdict, search, options?.context);
  settings.weigh = tally;
  for (let at = 0; at < input.length; ) at = search.read(input, at, true);
  search.close();
  tally.hideMatches();
  return verdict;
}

/** Options by which a search shows each match's action to `keeps`, and drops the match if that returns false. */
export function byAction(keeps: (action: Action) => unknown, context: unknown): object {
  requireContext(context);
  const weigher: Weigher = {
    weigh(around, placed, id, start, end) {
      const rulings = rulingsOn(around, placed, placed.part.entry(id - placed.firstId), start, end, context);
      // A match that no rule applies to is as harmless as one that is logged.
      return keeps(ACTIONS[Math.max(0, strongestOf(rulings))]) !== false;
    },
  };
  return { [WEIGHER]: weigher };
}

// Where a text has characters that variants read otherwise. Only the regions around them are searched again.
import { VARIANTS, variant } from './table';
import { positionOf, readings, regions } from './workspace';

/** Letters of the skeleton, until `locateRegions` makes them positions in the source. */
@unmanaged
export class Region {
  from: u32;
  to: u32;
}

/** Beyond these, the last region grows, and every variant is searched. */
const MAX_REGIONS: u32 = 128;
const MAX_KINDS: u32 = 32;

export let regionCount: u32 = 0;
/** `readings` lists each distinct `differsIn` that the text has. */
let kindCount: u32 = 0;
/** In letters: no form that holds an ambiguous character goes further from it. */
let reach: u32 = 0;

export function clearRegions(longestForm: u32): void {
  regionCount = 0;
  kindCount = 0;
  // Leaving a character out can make one letter of the two beside it.
  reach = longestForm + 2;
}

export function regionAt(index: u32): Region {
  return changetype<Region>(regions + index * offsetof<Region>());
}

export function noteAmbiguity(differsIn: u32, letter: u32, tokenCount: u32): void {
  if (variant !== 0) return;
  let kind: u32 = 0;
  while (kind < kindCount && load<u32>(readings + (kind << 2)) !== differsIn) kind++;
  if (kind === kindCount && kind <= MAX_KINDS) store<u32>(readings + (kindCount++ << 2), differsIn);

  const from = letter > reach ? letter - reach : 0;
  if (regionCount === 0 || (from > regionAt(regionCount - 1).to && regionCount < MAX_REGIONS)) {
    regionAt(regionCount++).from = from;
  }
  regionAt(regionCount - 1).to = letter + tokenCount + reach;
}

export function locateRegions(skeletonLength: u32): void {
  for (let i: u32 = 0; i < regionCount; i++) {
    const region = regionAt(i);
    region.from = region.from === 0 ? 0 : positionOf(region.from);
    region.to = positionOf(min(region.to, skeletonLength));
  }
}

/** A bit for one variant of each set that read this text alike, leaving out variant 0's set. */
export function variantsToSearch(): u32 {
  if (kindCount > MAX_KINDS) return u32.MAX_VALUE - 1;
  let chosen: u32 = 0;
  for (let left = u32.MAX_VALUE >> (32 - VARIANTS); left !== 0; ) {
    const first = left & -left;
    let alike = left;
    for (let kind: u32 = 0; kind < kindCount; kind++) {
      const differsIn = load<u32>(readings + (kind << 2));
      alike &= differsIn & first ? differsIn : ~differsIn;
    }
    chosen |= first;
    left &= ~alike;
  }
  return chosen & ~1;
}

// The passes of a search, and the one that is being searched.
import { Image } from '../image';
import { ANY_EDGES } from '../rules';
import { Lexicon, MAIN_PASS, PASS_BYTES, Pass, SEARCH_EDGES } from './lexicon';
import { reportFor } from './report';
import { IS_CLOSED, MAY_FUSE, verify } from './verify/verify';

let passes: usize = 0;
let searchEdges: u32 = 0;
/** The passes that are wanted: those from `firstPass` to `endPass`, which have one table, with one of these roles. */
export let firstPass: u32 = 0;
export let endPass: u32 = 0;
let roles: u32 = 0;

/** The number of letters that are searched, the separators after them, and what more text can do to the last. */
export let letterCount: u32 = 0;
let lastSeparators: u32 = 0;
let lastOfText: u32 = IS_CLOSED;

export let image: Image = changetype<Image>(0);
export let lexicon: Lexicon = changetype<Lexicon>(0);
/** As `lastOfText`, unless no form of this lexicon crosses so many separators. */
export let lastLetter: u32 = IS_CLOSED;

export function usePasses(address: usize, edges: u32): void {
  passes = address;
  searchEdges = edges;
}

export function passAt(index: u32): Pass {
  return changetype<Pass>(passes + index * PASS_BYTES);
}

export function wantPasses(first: u32, end: u32, wantedRoles: u32): void {
  firstPass = first;
  endPass = end;
  roles = wantedRoles;
}

export function isWanted(index: u32): bool {
  return (passAt(index).role & roles) !== 0;
}

export function useLetters(count: u32, separators: u32, last: u32): void {
  letterCount = count;
  lastSeparators = separators;
  lastOfText = last;
}

/** False if it is not wanted. */
export function usePass(index: u32): bool {
  if (!isWanted(index)) return false;
  const pass = passAt(index);
  const edges = pass.edges === SEARCH_EDGES ? searchEdges : pass.edges;
  image = pass.image;
  lexicon = pass.lexicon;
  lastLetter = lastSeparators <= lexicon.widestGap ? lastOfText : IS_CLOSED;
  reportFor(index, searchEdges === ANY_EDGES ? 0 : edges, pass.role === MAIN_PASS);
  return true;
}

/** The letters that no more text can turn into others. */
export function settledLetters(): u32 {
  return letterCount - u32(lastLetter === MAY_FUSE);
}

/** Verifies the forms of a link on the places from `first` to `last`. The text's letters for them stop before `end`. */
export function verifyLink(link: u32, first: u32, last: u32, end: u32): void {
  verify(lexicon, link, first, last, end === letterCount ? lastLetter : IS_CLOSED);
}

// The other spellings of a part's hosts. Nearly all hosts are plain ASCII, and have none.
import { toLowercase } from '../../format/keyword.js';
import type { Steps } from '../../support/pacer.js';
import { unitsToString } from '../../support/units.js';
import { compilePhrases } from '../parts/compile.js';
import type { HostAliases, KeywordPart } from '../parts/keyword-part.js';
import { HOSTS, spellingsOfHost } from './spelling.js';

const [PERCENT, HYPHEN, DOT] = [0x25, 0x2d, 0x2e];
const MAX_HOST_UNITS = 4096;
const HAS_DOT = /[.。．｡]|%2e/i;
/** Pacer work for a host whose spellings are worked out. */
const HOST_WORK = 200;

function mayHaveAliases(units: Uint16Array, start: number, end: number): boolean {
  for (let at = start; at < end; at++) {
    const unit = units[at];
    if (unit > 0x7f || unit === PERCENT || (unit === HYPHEN && units[at + 1] === HYPHEN)) return true;
  }
  return units[end - 1] === DOT;
}

/** They are worked out once, and kept with the part. */
export function* aliasesOf(part: KeywordPart): Steps<HostAliases> {
  if (part.hostAliases) return part.hostAliases;
  const { image } = part;
  const idsByAlias = new Map<string, number[]>();
  for (const ids of image.ids()) {
    let index = 0;
    let work = ids.length;
    for (const { lengths, units } of image.spellAll(ids)) {
      for (let i = 0, start = 0; i < lengths.length; start += lengths[i++], index++) {
        if (lengths[i] > MAX_HOST_UNITS || !mayHaveAliases(units, start, start + lengths[i])) continue;
        const keyword = unitsToString(units, start, lengths[i]);
        for (const spelling of HAS_DOT.test(keyword) || keyword.startsWith('xn--')
          ? spellingsOfHost(keyword)
          : []) {
          const alias = image.caseSensitive ? spelling : toLowercase(spelling);
          if (alias !== keyword && alias && !idsByAlias.get(alias)?.push(ids[index]))
            idsByAlias.set(alias, [ids[index]]);
          work += HOST_WORK;
        }
      }
    }
    yield work;
  }
  const aliases = yield* compilePhrases(idsByAlias.keys(), image.caseSensitive);
  part.hostAliases = {
    part: aliases,
    ids: new Map(Array.from(idsByAlias, ([alias, ids]) => [aliases?.image.lookUp(alias) as number, ids])),
    hasPlain: [...idsByAlias.keys()].some((alias) => !HOSTS.nextEdit(alias, 0)),
  };
  return part.hostAliases;
}

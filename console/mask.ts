// What a person means by the mask that they typed. The trial and the code to take away must agree on it.
export type MaskKind = 'code-point' | 'symbol' | 'phrase';

/** One visible character is repeated, even if it has several code points as `❤️` does. More replace the whole match. */
export function maskKindOf(mask: string): MaskKind {
  if ([...mask].length === 1) return 'code-point';
  return [...new Intl.Segmenter().segment(mask)].length === 1 ? 'symbol' : 'phrase';
}

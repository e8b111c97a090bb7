/** Why a pattern is refused. */
export class PatternError extends Error {
  override readonly name = 'PatternError';
  /** In the pattern's source, in UTF-16 units from 0. */
  readonly position: number;
  readonly reason: string;

  constructor(position: number, reason: string) {
    super(`at position ${position}, ${reason}`);
    this.position = position;
    this.reason = reason;
  }
}

// Where a value stands in JSON or in an object.

export interface Key {
  name: string;
  /** The names that lead to the value, as in `.user.password`. An array adds none, and no name has a colon. */
  path: string;
}

/** A key is searched again with each value under it, so only its end is used. */
const MAX_LENGTH = 128;

export function keyIn(parent: Key | undefined, whole: string): Key {
  const name = whole.slice(-MAX_LENGTH);
  return { name, path: `${parent?.path.slice(-MAX_LENGTH) ?? ''}.${name.replaceAll(':', '_')}` };
}

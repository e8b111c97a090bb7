const ESCAPED_BY_GO = /[<>&\u2028\u2029]/g;

/**
 * JSON as Go's encoder writes it. Go checks a bucket by encoding it again, so any other spelling of the same
 * value reads as corrupt there. These five characters occur only inside strings, where an escape is legal.
 */
export function encodeGoJson(value: unknown): string {
  return JSON.stringify(value).replace(
    ESCAPED_BY_GO,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

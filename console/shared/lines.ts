/** The lines of a text area that hold anything, trimmed. */
export function linesOf(text: string): string[] {
  return text
    .split(/[\r\n\x85]+/)
    .map((line) => line.trim())
    .filter((line) => line !== '');
}

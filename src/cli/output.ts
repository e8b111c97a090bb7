// Writing to stdout and stderr.

/** Controls that move the cursor or start an escape sequence, and those that reorder a line. */
const UNSAFE_ON_TERMINAL = /[^\t -~\xa0-\uffff]|[\u2028-\u202e\u2066-\u2069]/g;

/** Spells control characters as JSON does, so that users' text stays text and stays on its line. */
export function escapeControls(text: string): string {
  return text.replace(UNSAFE_ON_TERMINAL, (control) => {
    if (control === '\n') return '\\n';
    if (control === '\r') return '\\r';
    return `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

/** The reader has gone, as `head` does. The command unwinds and ends without a word. */
export class OutputClosed extends Error {}

/** Resolves when the data is written, so that a slow reader bounds our memory. */
export function writeOut(data: string | Uint8Array): Promise<void> {
  return new Promise((resolve, reject) => {
    if (data.length === 0) return resolve();
    process.stdout.write(data, (error?: NodeJS.ErrnoException | null) => {
      if (error) reject(error.code === 'EPIPE' ? new OutputClosed() : error);
      else resolve();
    });
  });
}

export function toJson(value: unknown): string {
  return escapeControls(JSON.stringify(value));
}

export function printJson(value: unknown): Promise<void> {
  return writeOut(`${toJson(value)}\n`);
}

/** Writes a message for the user to stderr. */
export function report(message: string): void {
  process.stderr.write(`acor: ${message.split('\n').map(escapeControls).join('\n')}\n`);
}

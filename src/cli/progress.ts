export interface Progress {
  phase: string;
  completed: number;
  total: number;
}

const BAR_WIDTH = 24;
const REDRAW_MS = 100;
const CLEAR_LINE = '\r\x1b[K';

/** Shows the work's progress on one line of stderr, if that is a terminal, and leaves nothing behind. */
export async function withProgressBar<T>(
  work: (onProgress: (progress: Progress) => void) => Promise<T>,
): Promise<T> {
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === 'dumb') return work(() => {});
  let drawn = { phase: '', at: 0 };
  try {
    return await work(({ phase, completed, total }) => {
      if (phase === drawn.phase && performance.now() - drawn.at < REDRAW_MS) return;
      drawn = { phase, at: performance.now() };
      const filled = total > 0 ? Math.min(BAR_WIDTH, Math.floor((BAR_WIDTH * completed) / total)) : 0;
      const line = `${phase} [${'#'.repeat(filled).padEnd(BAR_WIDTH, '-')}] ${completed}/${total}`;
      // A line that wraps could not be drawn over.
      stderr.write(CLEAR_LINE + line.slice(0, (stderr.columns || 80) - 1));
    });
  } finally {
    if (drawn.phase) stderr.write(CLEAR_LINE);
  }
}

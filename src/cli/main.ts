#!/usr/bin/env node
import { run } from './program.js';

// A failed write is handled where it was made.
process.stdout.on('error', () => {});
process.stderr.on('error', () => {});

const exitCode = await run(process.argv.slice(2));
// Leaves at once: an unread stdin, or a socket that is still closing, has nothing more to give.
process.stdout.write('', () => process.stderr.write('', () => process.exit(exitCode)));

// Writes src/runtime/folds/references.generated.ts from the HTML standard's named character references, as Python's
// standard library has them. Arrows, mathematics and box drawing are left out: no keyword is written with them.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';

const PROGRAM = 'import html.entities, json; print(json.dumps(html.entities.html5))';
const references = Object.entries(JSON.parse(execFileSync('python3', ['-c', PROGRAM], { encoding: 'utf8' })));
const isKept = (text) => /^[\0-\u218f]$/.test(text);
const listed = references
  .filter(([name, text]) => name.endsWith(';') && isKept(text))
  .sort(([, a], [, b]) => a.charCodeAt(0) - b.charCodeAt(0))
  .map(([name, text]) => text + name)
  .join('');
const escaped = JSON.stringify(listed).replace(/[^ -~]/g, (unit) =>
  /\p{L}/u.test(unit) ? unit : `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
);
writeFileSync(
  'src/runtime/folds/references.generated.ts',
  `// Written by scripts/generate-references.js.\n/** Each character, then its name and a semicolon. */\nexport const NAMED_REFERENCES: string = ${escaped};\n`,
);

// Writes src/runtime/folds/tables.generated.ts from Unicode's data.
//
//   node scripts/generate-folds.js /usr/share/unicode path/to/confusables.txt
//
// The first is Debian's unicode-data 17.0.0; reading its Unihan file takes bzip2. confusables.txt belongs to UTS #39;
// ICU 78's source has this version of it, in source/data/unidata (`apt-get source icu`). Node must know Unicode 17.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { formatList, UNICODE_VERSION as GO_VERSION, hex, openDatabase } from './unicode-database.js';

const UNICODE_VERSION = '17.0.0';
if (Number.parseFloat(process.versions.unicode) < Number.parseFloat(UNICODE_VERSION))
  throw new Error(`This Node cannot normalise the characters of Unicode ${UNICODE_VERSION}`);

const [directory, confusablesPath] = process.argv.slice(2);
if (!confusablesPath) throw new Error('Usage: generate-folds.js UNICODE_DIRECTORY CONFUSABLES_FILE');
const { rows, having } = openDatabase(directory, UNICODE_VERSION);
const confusables = readFileSync(confusablesPath, 'utf8');
if (!confusables.includes(`# Version: ${UNICODE_VERSION}`)) {
  throw new Error(`${confusablesPath} is not of Unicode ${UNICODE_VERSION}`);
}

const character = (point) => String.fromCodePoint(point);
const pointsOf = (text) => Array.from(text, (each) => each.codePointAt(0));
const parsePoints = (text) => (text.match(/\b[0-9A-F]{4,}\b/g) ?? []).map(hex);
const where = (test) => rows.filter(test).map((row) => row.point);
const inScripts = (...scripts) => new Set(scripts.flatMap((script) => having('Scripts.txt', script)));
const mapRows = (spell) => rows.map((row) => [row.point, spell(row)]).filter(([, target]) => target);
const latinLetter = (size, letter) => (size === 'SMALL' ? letter.toLowerCase() : letter);

const pointsByName = new Map(rows.map(({ name, point }) => [name, point]));

/** Persian, Urdu and Arabic keyboards give these different code points for what readers take as one letter. */
const ARABIC_FORMS = new Map(
  Object.entries({
    KAF: ['KEHEH', 'SWASH KAF'],
    YEH: ['FARSI YEH', 'ALEF MAKSURA'],
    HEH: ['HEH GOAL', 'HEH DOACHASHMEE'],
  })
    .flatMap(([usual, others]) => others.map((other) => [`ARABIC LETTER ${other}`, `ARABIC LETTER ${usual}`]))
    .concat(
      rows.flatMap(({ name }) =>
        name.startsWith('EXTENDED ARABIC-INDIC DIGIT ') ? [[name, name.replace('EXTENDED ', '')]] : [],
      ),
    )
    .map((names) => names.map((name) => pointsByName.get(name))),
);

/** NFKC of one character. Unicode never changes that for an assigned character, so any Node gives the same. */
function compatibilityForm({ point, name, decomposition }) {
  if (ARABIC_FORMS.has(point)) return character(ARABIC_FORMS.get(point));
  // NFKC makes initial consonants of these, although a typed consonant may as well end a syllable.
  if (name.startsWith('HANGUL LETTER') || decomposition === '') return undefined;
  if (name.startsWith('HALFWIDTH HANGUL')) return character(parsePoints(decomposition)[0]);
  const form = String.fromCodePoint(
    ...pointsOf(character(point).normalize('NFKC')).map((each) => ARABIC_FORMS.get(each) ?? each),
  );
  if (name.startsWith('PARENTHESIZED LATIN')) return form.slice(1, -1);
  // A spacing accent would become a space and a mark.
  return form === character(point) || /^ ./.test(form) ? undefined : form;
}

function voicedKana(mark) {
  return rows
    .map(({ point, decomposition }) => [point, decomposition[0] === '<' ? [] : parsePoints(decomposition)])
    .filter(([, parts]) => parts[1] === mark)
    .map(([point, [base]]) => [base, character(point)])
    .sort((a, b) => a[0] - b[0]);
}

/** The marks that belong to no one script, and the Cyrillic ones that are used to pile marks on a letter. */
const accents = new Set(
  [
    ...having('Blocks.txt', 'Combining (?:Diacritical|Half) Marks.*'),
    ...where(({ name }) => name.startsWith('COMBINING CYRILLIC')),
  ].sort((a, b) => a - b),
);

function unaccented({ point, name, category }) {
  if (!category.startsWith('L')) return undefined;
  const [base, ...marks] = pointsOf(character(point).normalize('NFD'));
  // A stroke, a bar or a hook has no decomposition, but the name tells.
  const named = /^LATIN (SMALL|CAPITAL) LETTER (?:DOTLESS ([A-Z])$|([A-Z]) WITH (?!SMALL LETTER))/.exec(name);
  if (named) return latinLetter(named[1], named[2] ?? named[3]);
  return marks.length > 0 && marks.every((mark) => accents.has(mark)) ? character(base) : undefined;
}

const prototypes = new Map(
  [...confusables.matchAll(/^(\w+) ;\t([\w ]+) ;/gm)].map(([, source, target]) => [
    hex(source),
    String.fromCodePoint(...parsePoints(target)),
  ]),
);
/** Other scripts have look-alikes too, such as Arabic alef for l, but folding them garbles ordinary text. */
const lookAlikeScripts = inScripts(
  ...[
    'Latin',
    'Greek',
    'Cyrillic',
    'Armenian',
    'Coptic',
    'Cherokee',
    'Lisu',
    'Canadian_Aboriginal',
    'Common',
  ],
);

/** Model-written: small letters that people use for Latin ones, and that UTS #39 does not list as such. */
const MORE_LOOK_ALIKES = new Map(
  ['ωw', 'χx', 'пn', 'шw', 'ьb'].map(([letter, latin]) => [letter.codePointAt(0), latin]),
);
const rowsByPoint = new Map(rows.map((row) => [row.point, row]));

function lookAlike(row, depth = 0) {
  const { point, name, category, decomposition } = row;
  if (point < 0x80) return depth > 0 && /[a-z]/i.test(character(point)) ? character(point) : undefined;
  if (decomposition !== '' || !lookAlikeScripts.has(point) || depth > 3) return undefined;
  const smallCapital = /^LATIN (?:SMALL CAPITAL LETTER|LETTER SMALL CAPITAL) ([A-Z])$/.exec(name);
  if (smallCapital) return smallCapital[1].toLowerCase();
  const boxed = /^(?:NEGATIVE \w+ LATIN CAPITAL|REGIONAL INDICATOR SYMBOL) LETTER ([A-Z])$/.exec(name);
  if (boxed) return boxed[1];
  // UTS #39 writes m as "rn", and I as l.
  const prototype = prototypes.get(point)?.replace(/^rn/, 'm') ?? '';
  if (prototype === 'l' && category === 'Lu') return 'I';
  if (/^[a-z]$/i.test(prototype)) return prototype;
  // What foldAccents reads needs no look-alike.
  if (!category.startsWith('L') || (depth === 0 && unaccented(row))) return undefined;
  // With a stroke, a hook or a descender, a letter still passes for what it does without one.
  const [base, ...rest] = pointsOf(prototype);
  const plainName = name.replace(/ WITH .*| BAR$| HOOK$|BARRED |OPEN /, '');
  const likenesses = [
    rest.every((each) => accents.has(each)) ? base : undefined,
    plainName === name ? undefined : pointsByName.get(plainName),
  ];
  const found = likenesses.map(
    (each) => rowsByPoint.has(each) && lookAlike(rowsByPoint.get(each), depth + 1),
  );
  return MORE_LOOK_ALIKES.get(point) ?? found.find(Boolean);
}

const whiteSpace = having('PropList.txt', 'White_Space');
const invisibles = [
  ...having('DerivedCoreProperties.txt', 'Default_Ignorable_Code_Point'),
  ...where(({ point, category }) => category === 'Cc' && !whiteSpace.includes(point)),
];
const marks = new Set(where(({ category }) => category.startsWith('M')));
/** Circled letters and the spacing kana voicing marks count as symbols, but are parts of words. */
const separators = where(
  ({ category, name }) => /^[PS]/.test(category) && !/LATIN .*LETTER|SOUND MARK/.test(name),
);
const alphabets = inScripts('Latin', 'Greek', 'Cyrillic', 'Armenian', 'Georgian', 'Hebrew', 'Arabic');

const ages = readFileSync(`${directory}/DerivedAge.txt`, 'utf8').matchAll(/(?<=; )\d+\.\d/g);
const newerThanGo = new Set(
  [...new Set(Array.from(ages, ([age]) => age))]
    .filter((age) => Number(age) > Number.parseFloat(GO_VERSION))
    .flatMap((age) => having('DerivedAge.txt', age)),
);
const lowercase = new Map(
  rows.flatMap(({ point, lower }) =>
    lower && !newerThanGo.has(point) && !newerThanGo.has(hex(lower)) ? [[point, hex(lower)]] : [],
  ),
);
const lowered = (points) => String.fromCodePoint(...points.map((point) => lowercase.get(point) ?? point));
/** Only where folding goes further than the lowercasing that comes before it. */
const caseFoldings = [
  ...readFileSync(`${directory}/CaseFolding.txt`, 'utf8').matchAll(/^(\w+); [CF]; ([\w ]+);/gm),
]
  .map(([, source, target]) => [hex(source), lowered(parsePoints(target))])
  .filter(([point, target]) => !lowercase.has(point) && target !== character(point));

/** Another fold makes several letters of it, so it cannot repeat as one. */
function isLigature(point) {
  const spellings = [
    character(point).normalize('NFKC'),
    caseFoldings.find(([each]) => each === point)?.[1] ?? '',
  ];
  return spellings.some((spelling) => new Set(spelling).size > 1);
}

const dashes = having('PropList.txt', 'Dash');
const quotationMarks = having('PropList.txt', 'Quotation_Mark');

function plainPunctuation({ point, name }) {
  if (point < 0x80) return undefined;
  if (/^(?:MODIFIER LETTER |FULLWIDTH )APOSTROPHE$|^PRIME$|^ACUTE ACCENT$/.test(name)) return "'";
  if (quotationMarks.includes(point)) return /^(?:LEFT |RIGHT )?SINGLE (?!LEFT|RIGHT)/.test(name) ? "'" : '"';
  return dashes.includes(point) ? '-' : undefined;
}

/** Madda and hamza make other letters, as they do when they are composed. */
const vowelMarks = where(
  ({ name, category }) =>
    name === 'ARABIC TATWEEL' ||
    (category === 'Mn' && /^(?:ARABIC|HEBREW) /.test(name) && !/^ARABIC (?:MADDAH|HAMZA) /.test(name)),
);

function unpointed({ point, name }) {
  const [base, ...points] = name.startsWith('HEBREW L') ? pointsOf(character(point).normalize('NFD')) : [];
  return points.length > 0 ? character(base) : undefined;
}

/** By the two scripts' parallel blocks, so small kana stay small. */
function hiragana({ point, name }) {
  const twin =
    point >> 8 === 0x30 &&
    name.startsWith('KATAKANA ') &&
    pointsByName.get(name.replace('KATAKANA', 'HIRAGANA'));
  return twin ? character(twin) : undefined;
}

/** Each character that has the field, with the field's values. */
function unihan(file, field) {
  const text = execFileSync('bzip2', ['-dc', `${directory}/Unihan_${file}.txt.bz2`], {
    encoding: 'utf8',
    maxBuffer: 1 << 26,
  });
  return Array.from(
    text.matchAll(new RegExp(`^U\\+(\\w+)\\t${field}\\t(.+)$`, 'gm')),
    ([, point, values]) => [hex(point), values.split(' ')],
  );
}

/** Pairs of characters. A value is a code point, and maybe the dictionaries that give it. */
const variantPairs = (field, isTrusted = () => true) =>
  unihan('Variants', field).flatMap(([point, values]) =>
    values.filter(isTrusted).map((value) => [point, hex(value.slice(2))]),
  );

/** The libraries' character code EACC has layers of six planes, and puts a character's variants at its place in each. */
function libraryVariants() {
  const first = new Map();
  const codes = unihan('OtherMappings', 'kEACC').map(([point, [code]]) => [point, hex(code) - 0x210000]);
  return codes
    .filter(([, code]) => code < 12 * 0x60000)
    .sort((a, b) => a[1] - b[1])
    .map(([point, code]) => {
      if (!first.has(code % 0x60000)) first.set(code % 0x60000, point);
      return [point, first.get(code % 0x60000)];
    });
}

/** Characters that are linked by simplification or as variants, in any number of steps, all get one form. */
function simplifiedForms() {
  const classes = new Map();
  const classOf = (point) => classes.get(point) ?? [point];
  const join = (pair) => {
    const joined = [...new Set(pair.flatMap(classOf))];
    for (const point of joined) classes.set(point, joined);
  };
  const simplifications = variantPairs('kSimplifiedVariant');
  simplifications.forEach(join);
  // The looser links never make one of two characters that China's standard table keeps apart.
  const standard = new Set(unihan('OtherMappings', 'kTGH').map(([point]) => point));
  const isStandard = (point) => classOf(point).some((each) => standard.has(each));
  // Which character one of these is a variant of depends on what it means: 妳 is 你 far more often than 奶.
  const withSenses = new Set(
    unihan('Variants', 'kSpecializedSemanticVariant').flatMap(([point, values]) =>
      values.length > 1 ? point : [],
    ),
  );
  for (const pair of [
    ...variantPairs('kTraditionalVariant'),
    ...variantPairs('kZVariant'),
    ...variantPairs('kSemanticVariant', (value) => /,|kHKGlyph/.test(value)),
    ...libraryVariants().filter(([point]) => !withSenses.has(point)),
    ...variantPairs('kSpoofingVariant'),
  ]) {
    if (!pair.every(isStandard)) join(pair);
  }
  const simplified = new Set(simplifications.map(([, point]) => point));
  // One unit is quicker to match than two.
  const rank = (point) => (point > 0xffff ? 2 : 0) + (simplified.has(point) ? 0 : 1);
  return [...classes]
    .map(([point, joined]) => [point, character(joined.toSorted((a, b) => rank(a) - rank(b) || a - b)[0])])
    .filter(([point, target]) => target !== character(point))
    .sort((a, b) => a[0] - b[0]);
}

function encodeSet(points) {
  const edges = [];
  for (const point of [...new Set(points)].sort((a, b) => a - b)) {
    if (edges.at(-1) === point) edges[edges.length - 1]++;
    else edges.push(point, point + 1);
  }
  return formatList(edges.map((edge, i) => edge - (edges[i - 1] ?? 0)));
}

function encodeMap(entries) {
  const runs = [];
  for (const [point, text] of entries) {
    const target = pointsOf(text);
    const run = runs.at(-1);
    const follows = run && point === run.point + run.count && target[0] === run.target[0] + run.count;
    if (follows && `${target.slice(1)}` === `${run.target.slice(1)}`) run.count++;
    else runs.push({ point, count: 1, target });
  }
  return formatList(
    runs.flatMap(({ point, count, target }, i) => [
      point - (runs[i - 1]?.point ?? 0),
      count,
      target.length,
      ...target.map((each) => each - (runs[i - 1]?.target[0] ?? 0)),
    ]),
  );
}

const tables = {
  COMPATIBILITY_FORMS: encodeMap(mapRows(compatibilityForm)),
  VOICED_KANA: encodeMap(voicedKana(0x3099)),
  SEMI_VOICED_KANA: encodeMap(voicedKana(0x309a)),
  ACCENTS: encodeSet(accents),
  // Kana's voicing marks compose, and are never passed over.
  SCRIPT_MARKS: encodeSet(
    [...marks].filter(
      (point) => !accents.has(point) && !invisibles.includes(point) && point !== 0x3099 && point !== 0x309a,
    ),
  ),
  ACCENTED_LETTERS: encodeMap(mapRows(unaccented)),
  INVISIBLE_MARKS: encodeSet(invisibles.filter((point) => marks.has(point))),
  INVISIBLES: encodeSet(invisibles.filter((point) => !marks.has(point))),
  LOOK_ALIKES: encodeMap(mapRows((row) => lookAlike(row))),
  SEPARATORS: encodeSet([...separators, ...whiteSpace]),
  CASE_FOLDINGS: encodeMap(caseFoldings),
  PLAIN_PUNCTUATION: encodeMap(mapRows(plainPunctuation)),
  VOWEL_MARKS: encodeSet(vowelMarks),
  POINTED_LETTERS: encodeMap(mapRows(unpointed)),
  HIRAGANA_FORMS: encodeMap(mapRows(hiragana)),
  SIMPLIFIED_FORMS: encodeMap(simplifiedForms()),
  ALPHABET_LETTERS: encodeSet(
    where(({ point, category }) => category[0] === 'L' && alphabets.has(point) && !isLigature(point)),
  ),
};
writeFileSync(
  new URL('../src/runtime/folds/tables.generated.ts', import.meta.url),
  `// Generated by scripts/generate-folds.js. Do not edit. tables.ts describes the two encodings.
// From the Unicode Character Database, Unihan and UTS #39's confusables.txt, version ${UNICODE_VERSION}.
// © 2025 Unicode, Inc. Terms of use: https://www.unicode.org/terms_of_use.html
${Object.entries(tables)
  .map(([name, list]) => `\nexport const ${name}: readonly number[] = ${list};\n`)
  .join('')}`,
);

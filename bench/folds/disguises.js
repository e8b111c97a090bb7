// Ways to disguise a lowercase ASCII word. They owe nothing to the folds' tables, and hold some tricks that the
// folds do not catch. The lists of look-alikes and of leet are model-written.

/** The first letters of Unicode's complete styled alphabets: full-width, circled, and mathematical. */
const ALPHABETS = [0xff41, 0xff21, 0x24d0, 0x1d41a, 0x1d482, 0x1d4ea, 0x1d552, 0x1d586, 0x1d5ba, 0x1d68a];
const ACCENTS = [...'\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0323\u0327\u0336'];
const INVISIBLES = [...'\u00ad\u034f\u200b\u200c\u200d\u200e\u2060\u2063\u3164\ufe0f\ufeff'];
const SEPARATORS = [' ', '.', '-', '_', '*', '/', '. ', ' - ', '...', '·'];

const byLetter = (list) => new Map(list.split(' ').map((entry) => [entry[0], [...entry.slice(1)]]));
const LOOK_ALIKES = byLetter(
  'aаαАᴀ bЬВʙ cсСᴄ dԁᴅ eеЕεᴇ fꜰ gɡɢ hһНʜ iіιІ jјᴊ kкКκ lӏIʟ mМмᴍ nոΝɴ oоοО pрρР qԛ rгʀ sѕЅ tТτт uυս vνѵ wԝω xхХχ yуУΥ zΖᴢ',
);
const LEET = byLetter('a4@ b8 c(¢ e3€ g69 h# i1! l1| o0 s5$ t7+ z2');

/** `random` gives numbers from 0 up to 1. Returns a function of a word for each fold's name, and for `all`. */
export function disguiser(random) {
  const pick = (choices) => choices[Math.floor(random() * choices.length)];

  /** Changes one letter that can be changed, and each of the others one time in three. */
  const change = (spell) => (word) => {
    const letters = [...word];
    const spelled = letters.map((letter, i) => spell(letter, i === letters.length - 1));
    const certain = pick(spelled.flatMap((each, i) => (each ? i : [])));
    return letters.map((letter, i) => ((i === certain || random() < 1 / 3) && spelled[i]) || letter).join('');
  };
  const spellings = {
    compatibility: (letter) => String.fromCodePoint(pick(ALPHABETS) + letter.charCodeAt(0) - 0x61),
    accents: (letter) => (letter + pick(ACCENTS)).normalize(pick(['NFC', 'NFD'])),
    invisibles: (letter, isLast) => !isLast && letter + pick(INVISIBLES),
    'look-alikes': (letter) => pick(LOOK_ALIKES.get(letter)),
    leet: (letter) => pick(LEET.get(letter) ?? []),
    separators: (letter, isLast) => !isLast && letter + pick(SEPARATORS),
    repeats: (letter) => letter.repeat(pick([2, 3, 4, 6])),
  };
  const single = Object.values(spellings);
  spellings.all = (letter, isLast) => pick(single)(letter, isLast);
  const inside = (word) => 1 + Math.floor(random() * (word.length - 2));
  const mark = (word, marker, at) => `${word.slice(0, at)}${marker}${word.slice(at)}${marker}`;
  return {
    ...Object.fromEntries(Object.entries(spellings).map(([name, spell]) => [name, change(spell)])),
    emphasis: (word) => mark(word, pick(['*', '**', '_', '~~', '`']), inside(word)),
    censored: (word) => [...word].with(inside(word), '*').join(''),
  };
}

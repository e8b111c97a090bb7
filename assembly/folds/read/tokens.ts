// A fold table turns each character into tokens. A token is a u32: a letter, or something that is passed over.

/** A letter: its low 16 bits are a UTF-16 unit. In any other token, they are the gap traits below. */
export const LETTER: u32 = 1 << 16;
export const UNIT_MASK: u32 = 0xffff;
/** Copies of it in a row are one letter of the skeleton. */
export const REPEATS: u32 = 1 << 17;
/**
 * What tells apart the letters that have one unit: i from l, since `1` may be either, and a capital from a small
 * letter. Two letters agree unless they have both bits of a pair between them, so a digit agrees with all.
 */
export const READING_SHIFT: u32 = 18;
export const READS_AS_I: u32 = 1 << READING_SHIFT;
export const READS_AS_L: u32 = 2 << READING_SHIFT;
export const READS_AS_CAPITAL: u32 = 4 << READING_SHIFT;
export const READS_AS_SMALL: u32 = 8 << READING_SHIFT;
/** The character that it came from is a word character. */
export const WORD: u32 = 1 << 22;
/** Another letter of the same character comes before it, or after it. */
export const CONTINUES: u32 = 1 << 23;
export const CONTINUED: u32 = 1 << 24;
/** A voicing mark or a Hangul letter, which may fuse with the letter before it. */
export const COMBINES: u32 = 1 << 25;
/** A digit or a symbol that is read as a letter, and the first of those alone. */
export const FROM_LEET: u32 = 1 << 26;
export const FROM_DIGIT: u32 = 1 << 27;
/** In the table: the character is just this token in variant 0. */
export const SIMPLE: u32 = 1 << 28;
/** In the table: some variant reads the character otherwise. */
export const VARIES: u32 = 1 << 29;
/** In the table: the character VARIES, or is a digit or an uncommon symbol. */
export const NOTABLE: u32 = 1 << 30;
/** In the table: it is one of the symbols that every text has. */
export const PUNCTUATION: u32 = 1 << 31;

// Gap traits.
/** An accent or a variation selector: part of the letter that it touches. */
export const ATTACHED: u32 = 1;
/** A variation selector, which ends a word. */
export const SELECTOR: u32 = 2;
/** Counts towards the most separators that a match crosses. */
export const SEPARATES: u32 = 4;
/** A separator or an emphasis mark. A keyword that has one at its edge is not folded past it. */
export const VISIBLE: u32 = 8;
export const WHITE: u32 = 16;
export const NOT_WHITE: u32 = 32;
/** White space that counts once, however long it runs. */
export const RUNS_TOGETHER: u32 = 64;
export const LINE_BREAK: u32 = 128;
/** May end a sentence if white space follows. */
export const TERMINAL: u32 = 256;
/** A Chinese or Japanese stop, which needs no space to end a sentence. */
export const WIDE_STOP: u32 = 512;
export const APOSTROPHE: u32 = 1024;
/** A digit, which is passed over only after a letter of Chinese, Japanese, Korean or a script like Thai. */
export const DIGIT_FILLER: u32 = 2048;
/** A script's own mark, which is passed over only on a letter of another script. */
export const STRAY_MARK: u32 = 4096;
// What `readLetters` finds in a whole gap.
export const CONTRACTION: u32 = 8192;
export const SPACE_AFTER_STOP: u32 = 16384;
export const STOP_RUN: u32 = 32768;

/** A lone surrogate, which no keyword holds. It stands for the lone surrogates of a text. */
export const BARRIER: u32 = 0xdbff;
export const STAR: u32 = 0x2a;

// A character's kind is what it is as written, whatever the folds make of it. The lowest bits are 0, or one of these
// for a word character of a script that has spaces.
export const SMALL_LETTER: u32 = 1;
export const CAPITAL_LETTER: u32 = 2;
export const CASELESS_LETTER: u32 = 3;
export const DIGIT: u32 = 4;
export const HANGUL_LETTER: u32 = 5;
export const MARK: u32 = 6;
export const CLASS_MASK: u32 = 7;
export const CYRILLIC_OR_GREEK: u32 = 8;
/** Some variant makes a STRAY_MARK of it. */
export const MAY_STRAY: u32 = 16;
/** Every variant that reads it otherwise makes a gap of it, so a match that depends on one goes across it. */
export const MAY_ONLY_VANISH: u32 = 32;

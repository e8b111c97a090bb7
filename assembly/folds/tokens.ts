// A fold table turns each character into tokens. A token is a u32: a letter, or something that is passed over.

/** A letter: its low 16 bits are a UTF-16 unit. In any other token, they are the gap traits below. */
export const LETTER: u32 = 1 << 16;
export const UNIT_MASK: u32 = 0xffff;
/** Copies of it in a row are one letter of the skeleton. */
export const REPEATS: u32 = 1 << 17;
/** `1` may be i or l, so all three have one unit. These tell the two real letters apart, and never meet. */
export const READING_SHIFT: u32 = 18;
export const READS_AS_I: u32 = 1 << READING_SHIFT;
export const READS_AS_L: u32 = 2 << READING_SHIFT;
/** The character that it came from is a word character. */
export const WORD: u32 = 1 << 20;
/** White space, of which a keyword asks for one copy however many it has. */
export const SPACE: u32 = 1 << 21;
/** Another letter of the same character comes before it, or after it. */
export const CONTINUES: u32 = 1 << 22;
export const CONTINUED: u32 = 1 << 23;
/** A voicing mark or a Hangul vowel or final, which may fuse with the letter before it. */
export const COMBINES: u32 = 1 << 24;
export const FROM_DIGIT: u32 = 1 << 25;
/** In the table: the character is just this token, in every variant. */
export const SIMPLE: u32 = 1 << 26;
/** The character is a letter or digit of a script with spaces. No rule sees a word boundary between two of them. */
export const JOINS: u32 = 1 << 27;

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
/** Ends a sentence if white space follows. */
export const TERMINAL: u32 = 128;
export const APOSTROPHE: u32 = 256;
/** The gap is the end of a sentence, or the apostrophe of a contraction. */
export const PROSE: u32 = 512;

/** A lone surrogate, which no keyword holds. It also stands for the lone surrogates of a text. */
export const BARRIER: u32 = 0xdbff;

// The named checksums that a pattern's `check` can ask for. Each is given the letters and digits of a match.

function luhn(digits: string): boolean {
  if (!/^\d{2,}$/.test(digits)) return false;
  let sum = 0;
  for (let i = 0; i < digits.length; i++) {
    const digit = Number(digits[digits.length - 1 - i]);
    sum += i % 2 === 0 ? digit : digit * 2 - (digit > 4 ? 9 : 0);
  }
  return sum % 10 === 0;
}

/** ISO 7064 MOD 97-10, with the country and the check digits moved to the end. */
function iban(account: string): boolean {
  if (!/^[A-Za-z]{2}\d{2}[A-Za-z\d]{11,30}$/.test(account)) return false;
  let remainder = 0;
  for (const character of account.slice(4) + account.slice(0, 4)) {
    const value = Number.parseInt(character, 36);
    remainder = (remainder * (value > 9 ? 100 : 10) + value) % 97;
  }
  return remainder === 1;
}

/** Of the first digits, one for each weight. */
function weightedSum(digits: string, weights: number[]): number {
  return weights.reduce((sum, weight, i) => sum + weight * Number(digits[i]), 0);
}

/** `first`, `first - 1`, and so on down to `last`. */
function descending(first: number, last: number): number[] {
  return Array.from({ length: first - last + 1 }, (_, i) => first - i);
}

/** A checksum that says nothing of a text of another form. Letters are given to it as capitals. */
function ofForm(form: RegExp, passes: (text: string) => boolean): (text: string) => boolean {
  return (text) => form.test(text) && passes(text.toUpperCase());
}

/** The digits are the symmetries of a pentagon: 0 to 4 turn it, and 5 to 9 mirror it. Aadhaar uses this. */
function verhoeff(digits: string): boolean {
  let product = 0;
  for (let place = 0; place < digits.length; place++) {
    let digit = Number(digits[digits.length - 1 - place]);
    for (let i = 0; i < place % 8; i++) digit = Number('1576283094'[digit]);
    const turn = (product < 5 ? product + digit : product - digit + 10) % 5;
    product = turn + (product < 5 === digit < 5 ? 0 : 5);
  }
  return product === 0;
}

/** Eleven equal digits pass the sums, and are not issued. */
function cpf(digits: string): boolean {
  const checkDigit = (count: number) => ((weightedSum(digits, descending(count + 1, 2)) * 10) % 11) % 10;
  return digits.endsWith(`${checkDigit(9)}${checkDigit(10)}`) && !/^(\d)\1+$/.test(digits);
}

/** ISO 7064 MOD 11-2, in which X is ten. */
function residentId(id: string): boolean {
  return [...id].reduce((sum, digit) => (sum * 2 + (digit === 'X' ? 10 : Number(digit))) % 11, 0) === 1;
}

/** ISO 7064 MOD 11,10. */
function germanTaxId(digits: string): boolean {
  let product = 10;
  for (const digit of digits.slice(0, -1)) product = (((Number(digit) + product) % 10 || 10) * 2) % 11;
  return (product + Number(digits.at(-1))) % 10 === 1;
}

/** A foreigner's X, Y or Z stands for 0, 1 or 2. */
function dni(id: string): boolean {
  const number = id.slice(0, -1).replace(/[XYZ]/, (letter) => `${'XYZ'.indexOf(letter)}`);
  return 'TRWAGMYFPDXBNJZSQVHLCKE'[Number(number) % 23] === id.at(-1);
}

/** Corsica's 2A and 2B count as 19 and 18. */
function nir(id: string): boolean {
  const digits = id.replace('2A', '19').replace('2B', '18');
  return 97 - (Number(digits.slice(0, 13)) % 97) === Number(digits.slice(13));
}

/** Digits count as the letters A to J. In the first, third and other odd places, a letter counts as another. */
function fiscalCode(code: string): boolean {
  const rankOf = (character: string) => Number.parseInt(character, 36) - (character > '9' ? 10 : 0);
  const ranks = Array.from(code.slice(0, -1), (character, i) =>
    rankOf(i % 2 === 0 ? 'BAFHJNPRTVCESULDGIMOQKWZYX'[rankOf(character)] : character),
  );
  return ranks.reduce((sum, rank) => sum + rank) % 26 === rankOf(code[15]);
}

function myNumber(digits: string): boolean {
  const remainder = weightedSum(digits, [...descending(6, 2), ...descending(7, 2)]) % 11;
  return (remainder <= 1 ? 0 : 11 - remainder) === Number(digits[11]);
}

/** The alphabet has Ñ after N. */
function curp(code: string): boolean {
  const values = Array.from(code, (character) => Number.parseInt(character, 36) + Number(character > 'N'));
  return values.reduce((sum, value, i) => sum + value * (18 - i), 0) % 10 === 0;
}

function kimlik(digits: string): boolean {
  return (
    weightedSum(digits, [7, 9, 7, 9, 7, 9, 7, 9, 7]) % 10 === Number(digits[9]) &&
    weightedSum(digits, Array(10).fill(1)) % 10 === Number(digits[10])
  );
}

export const CHECKSUMS: Record<string, (lettersAndDigits: string) => boolean> = {
  luhn,
  iban,
  verhoeff: ofForm(/^\d{2,}$/, verhoeff),
  'au-tfn': ofForm(/^\d{9}$/, (digits) => weightedSum(digits, [1, 4, 3, 7, 5, 8, 6, 9, 10]) % 11 === 0),
  'br-cpf': ofForm(/^\d{11}$/, cpf),
  'cn-resident-id': ofForm(/^\d{17}[\dX]$/i, residentId),
  'de-tax-id': ofForm(/^\d{11}$/, germanTaxId),
  'es-dni': ofForm(/^[\dXYZ]\d{7}[A-Z]$/i, dni),
  'fr-nir': ofForm(/^\d{5}(?:\d\d|2[AB])\d{8}$/i, nir),
  'it-fiscal-code': ofForm(/^[A-Z\d]{15}[A-Z]$/i, fiscalCode),
  'jp-my-number': ofForm(/^\d{12}$/, myNumber),
  'mx-curp': ofForm(/^[A-Z\d]{17}\d$/i, curp),
  'pl-pesel': ofForm(
    /^\d{11}$/,
    (digits) => weightedSum(digits, [1, 3, 7, 9, 1, 3, 7, 9, 1, 3, 1]) % 10 === 0,
  ),
  'ru-snils': ofForm(
    /^\d{11}$/,
    (digits) => (weightedSum(digits, descending(9, 1)) % 101) % 100 === Number(digits.slice(9)),
  ),
  'tr-kimlik': ofForm(/^\d{11}$/, kimlik),
  'uk-nhs': ofForm(/^\d{10}$/, (digits) => weightedSum(digits, descending(10, 1)) % 11 === 0),
};

export const CHECKSUM_NAMES: readonly string[] = Object.keys(CHECKSUMS);

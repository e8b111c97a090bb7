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

export const CHECKSUMS: Record<string, (lettersAndDigits: string) => boolean> = { luhn, iban };

export const CHECKSUM_NAMES: readonly string[] = Object.keys(CHECKSUMS);

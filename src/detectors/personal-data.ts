// Personal data that has a form. Names and street addresses have none, and need a list or a model.
import { ANY_CASE, type Detector, detector, labelled, wholeNumber } from './detector.js';
import { nationalNumbers } from './national-numbers.js';

const { raw } = String;

/** Latin only: Chinese and Japanese put no space before an address, so their letters would join it. */
const LETTER = raw`A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f`;
const MAILBOX = raw`[${LETTER}\d_](?:[${LETTER}\d_.%+'-]{0,62}[${LETTER}\d_+-])?`;
const DOMAIN = raw`(?:[${LETTER}\d][${LETTER}\d-]*\.)+(?:xn--[a-z\d-]+|[A-Za-z]{2,})`;
/** `logo@2x.png` has the form of an address. */
const NOT_AN_IMAGE = raw`(?<!\.(?:png|jpg|jpeg|gif|svg|webp|avif))`;

const PHONE_LABELS = labelled(
  ['phone', 'mobile', 'whatsapp', 'tel[eé]fono?', 'телефон', '电话', '電話', '手机', '전화', '휴대폰'],
  ['tel', 'cell', 'call', 'fax', 'sms'],
);

const phones = [
  // E.164: a country code, and 8 to 15 digits in all.
  raw`(?<![A-Za-z\d+])\+[1-9](?:(?:[ .-]|[ .-]?\(|\)[ .-]?)?\d){7,14}(?![A-Za-z\d])(?<!\+\d{1,3}\.\d{5,9})`,
  // North America: neither the area code nor the exchange starts with 0 or 1.
  wholeNumber(
    raw`(?:1[ .-]?)?\([2-9]\d\d\)[ -]?\d{3}[ .-]\d{4}|(?:1[ .-])?[2-9]\d\d(?:-\d{3}-|\.\d{3}\.| [2-9]\d\d )\d{4}`,
  ),
  // With the trunk prefix 0, as most of Europe and Asia write a number at home.
  wholeNumber(
    raw`(?<!\d )(?:(?:0[1-9]\d{0,2}|\(0[1-9]\d{0,2}\))[ -]\d{3,4}[ -]\d{4}|0[1-9]\d{3} \d{3} ?\d{3}|0[1-9](?:[ .]\d\d){4})(?! \d)`,
  ),
].map((pattern) => detector('phone', pattern));

/** By the issuer's first digits (ISO/IEC 7812), in the groups that are printed on a card. */
const CARDS = [
  raw`(?:4\d{3}|5[0-8]\d\d|2[2-7]\d\d|35\d\d|6\d{3})(?:[ -]?\d{4}){3}`,
  raw`(?:4\d{3}|62\d\d)(?:[ -]?\d{4}){3}[ -]?\d{3}`,
  raw`3[47]\d\d(?:[ -]?\d{6}[ -]?\d{5}|(?:[ -]\d{4}){2}[ -]\d{3})`,
  raw`3[0689]\d\d[ -]?\d{6}[ -]?\d{4}`,
];

/** The countries of the IBAN registry (ISO 13616), by the length of their numbers. */
const IBAN_COUNTRIES = {
  15: 'NO',
  16: 'BE',
  18: 'DK FI FK FO GL NL SD',
  19: 'MK SI',
  20: 'AT BA EE KZ LT LU MN XK',
  21: 'CH HR LI LV',
  22: 'BG BH CR DE GB GE IE ME RS VA',
  23: 'AE GI IL IQ OM SO TL',
  24: 'AD CZ ES MD PK RO SA SE SK TN VG',
  25: 'LY PT ST',
  26: 'IS TR',
  27: 'BI DJ FR GR IT MC MR SM',
  28: 'AL AZ BY CY DO GT HN HU LB NI PL SV',
  29: 'BR EG PS QA UA',
  30: 'JO KW MU YE',
  31: 'MT SC',
  32: 'LC',
  33: 'RU',
};
const IBAN = Object.entries(IBAN_COUNTRIES)
  .map(([length, codes]) => raw`(?:${codes.replaceAll(' ', '|')})\d\d(?: ?[A-Z\d]){${Number(length) - 4}}`)
  .join('|');

const OCTET = raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
const IPV4 = raw`${OCTET}(?:\.${OCTET}){3}`;
/** `Chrome/120.0.0.0` and `version 1.2.3.4` have the form of an address. */
const NOT_A_VERSION = raw`(?<![A-Z][A-Za-z_.\d-]{0,23}/|[Vv]ersion[ :=]|[Vv]ersion: |rv:|==)`;
const HEX = raw`[\dA-Fa-f]`;
const GROUP = `${HEX}{1,4}`;
/** A shortened address must start as one in use does (RFC 4291), since `a::b` and `[1::2]` are code. */
const FIRST_GROUP = `(?:[23]${HEX}{3}|[Ff][C-Ec-e]${HEX}{2})`;
const IPV6 = `${HEX}{4}(?::${GROUP}){7}|${FIRST_GROUP}(?::${GROUP}){0,6}::(?:${GROUP}(?::${GROUP}){0,5})?`;

/** E-mail addresses, phone numbers, cards, IBANs, IP and MAC addresses, and national numbers. */
export const personalData: readonly Detector[] = [
  detector('email', raw`${MAILBOX}@${DOMAIN}(?![A-Za-z\d])${NOT_AN_IMAGE}`),
  ...phones,
  detector('phone', wholeNumber(raw`\(?\d(?:(?:[ -]|\) ?| \()?\d){8,13}|\d{3}-\d{4}`), {
    near: PHONE_LABELS,
  }),
  ...CARDS.map((card) =>
    detector('card', raw`(?<![A-Za-z\d]|\d[.-])${card}(?![A-Za-z\d]|-[\dA-Fa-f]{4})`, { check: 'luhn' }),
  ),
  detector('iban', raw`(?<![A-Z\d])(?:${IBAN})(?![A-Z\d])`, { ...ANY_CASE, check: 'iban' }),
  detector('ip', raw`(?<![A-Za-z\d]|[A-Za-z\d]\.)${NOT_A_VERSION}${IPV4}(?![A-Za-z\d]|\.\d)`),
  detector('ip', raw`(?<![A-Za-z\d])(?:${IPV6})(?![A-Za-z\d])`),
  detector(
    'mac',
    raw`(?<![A-Za-z\d]|\b${HEX}{2}[:-])(?:${HEX}{2}(?:(?::${HEX}{2}){5}|(?:-${HEX}{2}){5})|${HEX}{4}(?:\.${HEX}{4}){2})(?![A-Za-z\d]|[:.-]${HEX}{2})`,
  ),
  ...nationalNumbers,
];

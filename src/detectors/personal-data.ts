// Personal data that has a form. Names and street addresses have none, and need a list or a model.
import {
  ANY_CASE,
  type Detector,
  detector,
  labelled,
  NUMBER_START,
  starting,
  wholeNumber,
} from './detector.js';
import { nationalNumbers } from './national-numbers.js';

const { raw } = String;

/** Latin only: Chinese and Japanese put no space before an address, so their letters would join it. */
const LETTER = raw`A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f`;
const IN_MAILBOX = raw`[${LETTER}\d_.%+'-]`;
const MAILBOX = starting(`${IN_MAILBOX}{1,64}@`, raw`[${LETTER}\d_]${IN_MAILBOX}*`);
const DOMAIN = raw`(?:[${LETTER}\d][${LETTER}\d-]*\.)+(?:xn--[a-z\d-]+|[A-Za-z]{2,})`;
/** `logo@2x.png` has the form of an address. */
const NOT_AN_IMAGE = raw`(?<!\.(?:png|jpg|jpeg|gif|svg|webp|avif))`;

const PHONE_LABELS = labelled(
  [
    'phone',
    'whatsapp',
    'mobile(?:[ _]?(?:n[ou]|is|at)|["\' ]?[:=]| \\d)',
    'tel[eé]fono?',
    'телефон',
    '(?:电话|手机)[:：= ]',
    '(?:电话|手机)[号是01]',
    '電話[:：番 ]',
    '전화[:번 0]',
    '휴대폰',
  ],
  ['tel', 'cell', 'call', 'fax', 'sms'],
);

const phones = [
  // E.164: a country code, and 8 to 15 digits in all. A number with one dot is a fraction.
  raw`(?<![A-Za-z\d+])\+(?!0)\d(?:(?:[ .-]|[ .-]?\(|\)[ .-]?)?\d){7,14}(?![A-Za-z\d])(?!\.\d)(?<!\+\d{1,14}\.\d{1,14})`,
  // North America. No area code starts with 0 or 1, and where spaces part the groups, no exchange does.
  wholeNumber(
    starting(
      raw`(?:1[ .-]?)?\(?[2-9]\d\d(?:[).-]| [2-9])`,
      raw`(?:\d[ .-]?)?\(\d{3}\)[ -]?\d{3}[ .-]\d{4}|(?:\d[ .-])?\d{3}(?:-\d{3}-|\.\d{3}\.| \d{3} )\d{4}`,
    ),
  ),
  // With the trunk prefix 0, as most of Europe and Asia write a number at home. A row of figures is none.
  wholeNumber(
    starting(
      raw`\(?0[1-9]`,
      raw`(?:0\d{1,3}|\(0\d{1,3}\))[ -]\d{3,4}[ -]\d{4}|0\d{4} \d{3} \d{3}|0\d(?:[ .]\d\d){4}(?<!\d .{14})|0\d{2,4}[ /]\d{6,8}`,
    ) + raw`(?! \d)`,
  ),
].map((pattern) => detector('phone', pattern));
const LABELLED_PHONE = raw`\d{9,14}|\(?\d{2,4}\)?[ -]\d{3,4}[ -]?\d{3,4}|\d{5}[ -]\d{5}|\d{3}-\d{4}`;

/** By the issuer's first digits (ISO/IEC 7812), in the groups that are printed on a card. */
const CARDS = [
  starting(raw`[46]\d|5[0-8]|2[2-7]|35`, raw`\d{4}(?:[ -]?\d{4}){3}`),
  starting(raw`4\d|62`, raw`\d{4}(?:[ -]?\d{4}){3}[ -]?\d{3}`),
  starting('3[47]', raw`\d{4}(?:[ -]?\d{6}[ -]?\d{5}|(?:[ -]\d{4}){2}[ -]\d{3})`),
  starting('3[0689]', raw`\d{4}[ -]?\d{6}[ -]?\d{4}`),
  // Dots must part every group, or a fraction would do.
  starting(raw`[3-6]\d|2[2-7]`, raw`\d{4}\.(?:\d{4}\.\d{4}\.\d{4}(?:\.\d{3})?|\d{6}\.\d{4,5})(?!\.\d{4})`),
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
  .map(
    ([length, codes]) => raw`(?<=(?:${codes.replaceAll(' ', '|')})\d\d)(?: ?[A-Z\d]){${Number(length) - 4}}`,
  )
  .join('|');

const OCTET = raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
const IPV4 = raw`${OCTET}(?:\.${OCTET}){3}`;
/** `Chrome/120.0.0.0`, `version 1.2.3.4` and `5.1.2.3.4` have the form of an address. */
const IPV4_START = raw`(?<![A-Za-z\d])(?=\d)(?<![A-Za-z\d]\.|[A-Z][\w.-]{0,23}/|[Vv]ersion:? |[Vv]ersion=|rv:)`;
const HEX = raw`[\dA-Fa-f]`;
const GROUP = `${HEX}{1,4}`;
/** A shortened address must start as one in use does (RFC 4291), since `a::b` and `[1::2]` are code. */
const FIRST_GROUP = starting(`[23]${HEX}|[Ff][C-Ec-e]`, `${HEX}{4}`);
const IPV6 = `${HEX}{4}(?::${GROUP}){7}|${FIRST_GROUP}(?::${GROUP}){0,6}::(?:${GROUP}(?::${GROUP}){0,5})?`;

/** E-mail addresses, phone numbers, cards, IBANs, IP and MAC addresses, and national numbers. */
export const personalData: readonly Detector[] = [
  detector('email', raw`(?<![${LETTER}\d_])${MAILBOX}@${DOMAIN}(?![A-Za-z\d])${NOT_AN_IMAGE}`),
  ...phones,
  detector('phone', wholeNumber(LABELLED_PHONE), {
    near: PHONE_LABELS,
  }),
  ...CARDS.map((card) =>
    detector('card', raw`${NUMBER_START}${card}(?![A-Za-z\d]|-[\dA-Fa-f]{4})`, { check: 'luhn' }),
  ),
  detector('iban', raw`(?<![A-Z\d])[A-Z]{2}\d\d(?:${IBAN})(?![A-Z\d])`, { ...ANY_CASE, check: 'iban' }),
  detector('ip', raw`${IPV4_START}${IPV4}(?![A-Za-z\d])(?!\.\d)`),
  detector('ip', raw`(?<![A-Za-z\d])(?:${IPV6})(?![A-Za-z\d])`),
  detector(
    'mac',
    raw`(?<![A-Za-z\d])(?:${HEX}{2}(?:(?::${HEX}{2}){5}|(?:-${HEX}{2}){5})(?<!\b${HEX}{2}[:-].{17})|${HEX}{4}(?:\.${HEX}{4}){2})(?![A-Za-z\d]|[:.-]${HEX}{2})`,
  ),
  ...nationalNumbers,
];

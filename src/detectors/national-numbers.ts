// The numbers that states give to people. One that is written in its own distinctive groups counts wherever it
// stands. One that is only a run of digits needs its name nearby.
import type { Nearby } from '../format/context.js';
import {
  ANY_CASE,
  type Detector,
  detector,
  labelled,
  type Rules,
  starting,
  wholeNumber,
} from './detector.js';

const { raw } = String;

interface Forms extends Rules {
  distinctive?: string;
  plain?: [pattern: string, label: Nearby];
}

function national(type: string, { distinctive, plain, ...rules }: Forms): Detector[] {
  return [
    ...(distinctive ? [detector(type, wholeNumber(distinctive), rules)] : []),
    ...(plain ? [detector(type, wholeNumber(plain[0]), { ...rules, near: plain[1] })] : []),
  ];
}

const MONTH = '(?:0[1-9]|1[0-2])';
const DAY = raw`(?:0[1-9]|[12]\d|3[01])`;
const BIRTHDAY = raw`\d\d${MONTH}${DAY}`;
const THREE_THREES = raw`\d{9}|\d{3}(?:[ -]\d{3}){2}`;
const THREE_FOURS = raw`\d{12}|\d{4}(?:[ -]\d{4}){2}`;
/** No area is 000, 666 or above 899, no group 00 and no serial 0000. There is no check digit. */
const ssn = (gap: string) => raw`(?!000|666|9\d)\d{3}${gap}(?!00)\d\d${gap}(?!0000)\d{4}`;
/** Where two people would have one Italian code, letters stand in for its digits. */
const ITALIAN_DIGIT = raw`[\dL-NP-V]`;

export const nationalNumbers: Detector[] = [
  national('us-ssn', {
    distinctive: ssn('-'),
    plain: [`${ssn('')}|${ssn(' ')}`, labelled(['ssn', 'social.?security'])],
  }),
  national('ca-sin', {
    check: 'luhn',
    plain: [
      starting(raw`[1-79]\d`, THREE_THREES),
      labelled(['social.?insurance', 'assurance sociale'], ['sin', 'nas']),
    ],
  }),
  national('mx-curp', {
    check: 'mx-curp',
    distinctive: starting(`[A-Z][AEIOUX][A-Z]{2}${BIRTHDAY}[HMX]`, raw`[A-Z]{4}\d{6}[A-Z]{6}[A-Z\d]\d`),
  }),
  national('br-cpf', {
    check: 'br-cpf',
    distinctive: raw`\d{3}\.\d{3}\.\d{3}-\d\d`,
    plain: [raw`\d{9}-?\d\d`, labelled(['cpf'])],
  }),
  // It has no check digit, but not every letter is used.
  national('uk-nino', {
    distinctive: starting(
      '(?!BG|GB|KN|NK|NT|TN|ZZ)[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z]',
      raw`[A-Z]{2}(?: ?\d\d){3} ?[A-D]`,
    ),
  }),
  national('uk-nhs', { check: 'uk-nhs', plain: [raw`\d{10}|\d{3}[ -]\d{3}[ -]\d{4}`, labelled(['nhs'])] }),
  national('de-tax-id', {
    check: 'de-tax-id',
    plain: [raw`\d{11}|\d\d(?: \d{3}){3}`, labelled(['steuer', 'identifikationsnummer', 'idnr', 'tax.?id'])],
  }),
  national('fr-nir', {
    check: 'fr-nir',
    distinctive: starting(
      raw`[12] ?\d\d ?${MONTH}`,
      raw`(?:\d{6}[\dAB]\d{6}|\d(?: \d\d){2} \d[\dAB] \d{3} \d{3}) ?\d\d`,
    ),
  }),
  national('es-dni', { check: 'es-dni', distinctive: raw`(?:\d{8}|\d\d\.\d{3}\.\d{3}|[XYZ]-?\d{7})-?[A-Z]` }),
  national('it-fiscal-code', {
    ...ANY_CASE,
    check: 'it-fiscal-code',
    distinctive: starting(
      raw`[A-Z]{6}\d\d[A-EHLMPRST]${ITALIAN_DIGIT}{2}[A-Z]${ITALIAN_DIGIT}{3}`,
      raw`[A-Z]{6}\d\d[A-Z\d]{7}[A-Z]`,
    ),
  }),
  national('pl-pesel', {
    check: 'pl-pesel',
    plain: [starting(raw`\d{4}${DAY}`, raw`\d{11}`), labelled(['pesel'])],
  }),
  national('ru-snils', {
    check: 'ru-snils',
    distinctive: raw`\d{3}-\d{3}-\d{3}[ -]\d\d`,
    plain: [raw`\d{11}`, labelled(['snils', 'снилс'])],
  }),
  national('tr-kimlik', {
    check: 'tr-kimlik',
    plain: [starting(raw`[1-9]\d`, raw`\d{11}`), labelled(['kimlik', 'tckn'])],
  }),
  national('za-id', {
    check: 'luhn',
    plain: [
      starting(BIRTHDAY, raw`\d{13}|\d{6} \d{4} \d\d ?\d`),
      labelled(['identity', 'id.?n(?:o|umber)', 'south african']),
    ],
  }),
  national('in-aadhaar', {
    check: 'verhoeff',
    distinctive: starting(raw`[2-9]\d`, raw`(?<!\d )\d{4} \d{4} \d{4}(?! \d)`),
    plain: [starting(raw`[2-9]\d`, THREE_FOURS), labelled(['aadhaa?r', 'आधार'])],
  }),
  national('cn-resident-id', {
    check: 'cn-resident-id',
    distinctive: starting(raw`[1-8]\d{5}(?:19|20)${BIRTHDAY}`, raw`\d{17}[\dXx]`),
  }),
  national('jp-my-number', {
    check: 'jp-my-number',
    plain: [THREE_FOURS, labelled(['my.?number', 'マイナンバー', '個人番号'])],
  }),
  // Numbers issued since October 2020 end in random digits, so none is checked.
  national('kr-rrn', {
    distinctive: starting(`${BIRTHDAY}-[1-8]`, raw`\d{6}-\d{7}`),
    plain: [starting(`${BIRTHDAY}[1-8]`, raw`\d{13}`), labelled(['주민등록', '주민번호'], ['rrn'])],
  }),
  national('au-tfn', {
    check: 'au-tfn',
    plain: [THREE_THREES, labelled(['tfn', 'tax.?file'])],
  }),
].flat();

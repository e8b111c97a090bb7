// The numbers that states give to people. One that is written in its own distinctive groups counts wherever it
// stands. One that is only a run of digits needs its name nearby.
import type { Nearby } from '../format/context.js';
import { ANY_CASE, type Detector, detector, labelled, type Rules, wholeNumber } from './detector.js';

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
/** No area is 000, 666 or above 899, no group 00 and no serial 0000. There is no check digit. */
const ssn = (gap: string) => raw`(?!000|666)[0-8]\d\d${gap}(?!00)\d\d${gap}(?!0000)\d{4}`;
/** Where two people would have one Italian code, letters stand in for its digits. */
const ITALIAN_DIGIT = raw`[\dL-NP-V]`;

export const nationalNumbers: Detector[] = [
  national('us-ssn', { distinctive: ssn('-'), plain: [ssn(' ?'), labelled(['ssn', 'social.?security'])] }),
  national('ca-sin', {
    check: 'luhn',
    plain: [
      raw`[1-79]\d\d[ -]?\d{3}[ -]?\d{3}`,
      labelled(['social.?insurance', 'assurance sociale'], ['sin', 'nas']),
    ],
  }),
  national('mx-curp', {
    check: 'mx-curp',
    distinctive: raw`[A-Z][AEIOUX][A-Z]{2}\d\d${MONTH}${DAY}[HMX][A-Z]{5}[A-Z\d]\d`,
  }),
  national('br-cpf', {
    check: 'br-cpf',
    distinctive: raw`\d{3}\.\d{3}\.\d{3}-\d\d`,
    plain: [raw`\d{9}-?\d\d`, labelled(['cpf'])],
  }),
  // It has no check digit, but not every letter is used.
  national('uk-nino', {
    distinctive: raw`(?!BG|GB|KN|NK|NT|TN|ZZ)[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z](?:\d{6}|(?: \d\d){3} | \d{6} )[A-D]`,
  }),
  national('uk-nhs', { check: 'uk-nhs', plain: [raw`\d{3}[ -]?\d{3}[ -]?\d{4}`, labelled(['nhs'])] }),
  national('de-tax-id', {
    check: 'de-tax-id',
    plain: [raw`[1-9]\d(?: ?\d{3}){3}`, labelled(['steuer', 'identifikationsnummer', 'idnr', 'tax.?id'])],
  }),
  national('fr-nir', {
    check: 'fr-nir',
    distinctive: raw`[12] ?\d\d ?${MONTH} ?(?:\d\d|2[AB]) ?\d{3} ?\d{3} ?\d\d`,
  }),
  national('es-dni', { check: 'es-dni', distinctive: raw`(?:\d{8}|\d\d\.\d{3}\.\d{3}|[XYZ]-?\d{7})-?[A-Z]` }),
  national('it-fiscal-code', {
    ...ANY_CASE,
    check: 'it-fiscal-code',
    distinctive: raw`[A-Z]{6}\d\d[A-EHLMPRST]${ITALIAN_DIGIT}{2}[A-Z]${ITALIAN_DIGIT}{3}[A-Z]`,
  }),
  national('pl-pesel', { check: 'pl-pesel', plain: [raw`\d{11}`, labelled(['pesel'])] }),
  national('ru-snils', {
    check: 'ru-snils',
    distinctive: raw`\d{3}-\d{3}-\d{3}[ -]\d\d`,
    plain: [raw`\d{11}`, labelled(['snils', 'снилс'])],
  }),
  national('tr-kimlik', { check: 'tr-kimlik', plain: [raw`[1-9]\d{10}`, labelled(['kimlik', 'tckn'])] }),
  national('za-id', {
    check: 'luhn',
    plain: [
      raw`\d\d${MONTH}${DAY} ?\d{4} ?[0-2]\d ?\d`,
      labelled(['identity', 'id.?n(?:o|umber)', 'south african']),
    ],
  }),
  national('in-aadhaar', {
    check: 'verhoeff',
    distinctive: raw`(?<!\d )[2-9]\d{3} \d{4} \d{4}(?! \d)`,
    plain: [raw`[2-9]\d{3}[ -]?\d{4}[ -]?\d{4}`, labelled(['aadhaa?r', 'आधार'])],
  }),
  national('cn-resident-id', {
    check: 'cn-resident-id',
    distinctive: raw`[1-8]\d{5}(?:19|20)\d\d${MONTH}${DAY}\d{3}[\dXx]`,
  }),
  national('jp-my-number', {
    check: 'jp-my-number',
    plain: [raw`\d{4}[ -]?\d{4}[ -]?\d{4}`, labelled(['my.?number', 'マイナンバー', '個人番号'])],
  }),
  // Numbers issued since October 2020 end in random digits, so none is checked.
  national('kr-rrn', {
    distinctive: raw`\d\d${MONTH}${DAY}-[1-8]\d{6}`,
    plain: [raw`\d\d${MONTH}${DAY}[1-8]\d{6}`, labelled(['주민'], ['rrn'])],
  }),
  national('au-tfn', {
    check: 'au-tfn',
    plain: [raw`\d{3}[ -]?\d{3}[ -]?\d{3}`, labelled(['tfn', 'tax.?file'])],
  }),
].flat();

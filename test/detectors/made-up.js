// Made-up personal data and secrets, and things that only look like them. Each is assembled at run time from a seed,
// so no file holds one. This imports neither the detectors nor their checksums, and works out its own check digits.
import { seededRandom } from '../../bench/engine/workloads.js';

const DIGITS = '0123456789';
const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const LOWER = UPPER.toLowerCase();
const BASE62 = DIGITS + UPPER + LOWER;

const sumOf = (digits, weightAt) => [...digits].reduce((sum, digit, i) => sum + digit * weightAt(i), 0);
const pad = (number, length) => `${number}`.padStart(length, '0');
/** Puts the characters of `text` in place of the `#`s. */
const laidOut = (text, layout) =>
  [...text].reduce((result, character) => result.replace('#', character), layout);

function withLuhn(digits) {
  const doubled = [...digits]
    .reverse()
    .map((digit, i) => (i % 2 ? digit : digit * 2))
    .join('');
  return digits + ((10 - (sumOf(doubled, () => 1) % 10)) % 10);
}

function withVerhoeff(digits) {
  const products =
    '0123456789 1234067895 2340178956 3401289567 4012395678 5987604321 6598710432 7659821043 8765932104 9876543210'.split(
      ' ',
    );
  const shuffles =
    '0123456789 1576283094 5803796142 8916043527 9453126870 4286573901 2793806415 7046913258'.split(' ');
  const check = [...digits]
    .reverse()
    .reduce((product, digit, i) => products[product][shuffles[(i + 1) % 8][digit]], 0);
  return digits + '0432156789'[check];
}

function ibanOf(country, account) {
  const number = BigInt(`${account}${country}00`.replace(/[A-Z]/g, (letter) => letter.charCodeAt(0) - 55));
  return country + pad(98n - (number % 97n), 2) + account;
}

export function madeUp(seed) {
  const random = seededRandom(seed);
  const between = (least, most) => least + Math.floor(random() * (most - least + 1));
  const pick = (...items) => items[between(0, items.length - 1)];
  const from = (alphabet) => (length) => Array.from({ length }, () => pick(...alphabet)).join('');
  const [digits, upper, lower, hex, base62] = [DIGITS, UPPER, LOWER, `${DIGITS}abcdef`, BASE62].map(from);
  const [urlSafe, base64] = [`${BASE62}_-`, `${BASE62}+/`].map(from);
  const uuid = () => laidOut(hex(32), '########-####-####-####-############');
  const birthday = () => pad(between(40, 99), 2) + pad(between(1, 12), 2) + pad(between(1, 28), 2);
  const jsonPart = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
  const word = () => lower(between(3, 8));
  /** Where no check digit fits a number, it is not issued. */
  const retried = (make) => make() ?? retried(make);

  // Each gives a value, or a value and the name under which it is usually written.
  const personal = {
    email: () =>
      `${pick(word(), `${word()}.${word()}`, `${word()}+${word()}`, word() + digits(2), `${word()}é`, `o'${word()}`)}@${pick('', 'mail.')}${lower(12)}.${pick('com', 'org', 'co.uk', 'example')}`,
    phone: () =>
      pick(
        laidOut(
          `${between(201, 989)}55501${digits(2)}`,
          pick('(###) ###-####', '###-###-####', '###.###.####', '+1 ### ### ####', '+1##########'),
        ),
        laidOut(`2079460${digits(3)}`, pick('+44 ## #### ####', '0## #### ####', '+44 (0)## #### ####')),
        laidOut(`63998${digits(4)}`, pick('+33 # ## ## ## ##', '0# ## ## ## ##')),
        laidOut(`3023125${digits(3)}`, pick('+49 ## ########', '0## ########', '0##/########')),
        laidOut(`10${digits(8)}`, pick('+82-##-####-####', '0##-####-####')),
        [`13${digits(9)}`, '手机'],
        [`${between(201, 989)}55501${digits(2)}`, 'phone'],
      ),
    card() {
      const [start, length, layout] = pick(
        ['4', 16, '#### #### #### ####'],
        [`5${between(1, 5)}`, 16, '#### #### #### ####'],
        [`${between(2221, 2720)}`, 16, '#### #### #### ####'],
        [pick('34', '37'), 15, '#### ###### #####'],
        ['6011', 16, '#### #### #### ####'],
        ['62', 19, '#### #### #### #### ###'],
        ['36', 14, '#### ###### ####'],
      );
      const number = withLuhn(start + digits(length - start.length - 1));
      return pick(number, laidOut(number, layout), laidOut(number, layout.replaceAll(' ', '-')));
    },
    iban() {
      const iban = ibanOf(
        ...pick(
          ['DE', digits(18)],
          ['GB', upper(4) + digits(14)],
          ['FR', digits(23)],
          ['NL', upper(4) + digits(10)],
          ['ES', digits(20)],
          ['NO', digits(11)],
          ['PL', digits(24)],
        ),
      );
      return pick(iban, iban.match(/.{1,4}/g).join(' '));
    },
    ip: () =>
      pick(
        [between(11, 223), between(0, 255), between(0, 255), between(1, 254)].join('.'),
        [between(11, 223), between(0, 255), between(0, 255), between(1, 254)].join('.'),
        `2001:db8:${Array.from({ length: 6 }, () => hex(4)).join(':')}`,
        `2001:db8:${hex(3)}::${hex(2)}`,
      ),
    mac: () =>
      laidOut(
        pick(hex(12), hex(12).toUpperCase()),
        pick('##:##:##:##:##:##', '##-##-##-##-##-##', '####.####.####'),
      ),
    'us-ssn': () => [
      laidOut(
        `${between(100, 665)}${between(10, 99)}${between(1000, 9999)}`,
        pick('###-##-####', '### ## ####', '#########'),
      ),
      'SSN',
    ],
    'ca-sin': () => [laidOut(withLuhn(between(1, 7) + digits(7)), pick('### ### ###', '###-###-###')), 'SIN'],
    'mx-curp'() {
      const code = `${upper(1)}${pick(...'AEIOU')}${upper(2)}${birthday()}${pick('H', 'M')}${pick('DF', 'JC', 'NL')}${from('BCDFGLMNRST')(3)}0`;
      const values = [...code].map((character) => `${DIGITS}ABCDEFGHIJKLMNÑOPQRSTUVWXYZ`.indexOf(character));
      return code + ((10 - (sumOf(values, (i) => 18 - i) % 10)) % 10);
    },
    'br-cpf'() {
      const extend = (number) => {
        const rest = sumOf(number, (i) => number.length + 1 - i) % 11;
        return number + (rest < 2 ? 0 : 11 - rest);
      };
      return [laidOut(extend(extend(digits(9))), pick('###.###.###-##', '###########')), 'CPF'];
    },
    'uk-nino': () =>
      laidOut(pick('AB', 'JK', 'PX', 'SN') + digits(6) + pick(...'ABCD'), pick('## ## ## ## #', '#########')),
    'uk-nhs': () =>
      retried(() => {
        const number = `999${digits(6)}`;
        const check = (11 - (sumOf(number, (i) => 10 - i) % 11)) % 11;
        return check === 10 ? undefined : [laidOut(number + check, '### ### ####'), 'NHS number'];
      }),
    'de-tax-id'() {
      const number = between(1, 9) + digits(9);
      const product = [...number].reduce(
        (last, digit) => (2 * (((last + Number(digit) - 1) % 10) + 1)) % 11,
        10,
      );
      return [laidOut(number + ((11 - product) % 10), pick('## ### ### ###', '###########')), 'Steuer-ID'];
    },
    'fr-nir'() {
      const number = pick('1', '2') + birthday().slice(0, 4) + between(21, 95) + digits(6);
      return laidOut(
        number + pad(97n - (BigInt(number) % 97n), 2),
        pick('# ## ## ## ### ### ##', '###############'),
      );
    },
    'es-dni'() {
      const [first, rest] = [between(0, 2), digits(7)];
      return pick(first, 'XYZ'[first]) + rest + 'TRWAGMYFPDXBNJZSQVHLCKE'[(first + rest) % 23];
    },
    'it-fiscal-code'() {
      const code = `${upper(6)}${digits(2)}${pick(...'ABCDEHLMPRST')}${between(10, 28)}${upper(1)}${digits(3)}`;
      const odd = [
        1, 0, 5, 7, 9, 13, 15, 17, 19, 21, 2, 4, 18, 20, 11, 3, 6, 8, 12, 14, 16, 10, 22, 25, 24, 23,
      ];
      const ranks = [...code].map((character) =>
        Math.max(DIGITS.indexOf(character), UPPER.indexOf(character)),
      );
      return code + UPPER[ranks.reduce((sum, rank, i) => sum + (i % 2 ? rank : odd[rank]), 0) % 26];
    },
    'pl-pesel'() {
      const number = birthday() + digits(4);
      return [number + (sumOf(number, (i) => [9, 7, 3, 1][i % 4]) % 10), 'PESEL'];
    },
    'ru-snils'() {
      const number = between(1, 9) + digits(8);
      return [
        laidOut(
          number + pad(sumOf(number, (i) => 9 - i) % 101, 2).slice(-2),
          pick('###-###-### ##', '###########'),
        ),
        'СНИЛС',
      ];
    },
    'tr-kimlik'() {
      let number = between(1, 9) + digits(8);
      number += (sumOf(number, (i) => (i % 2 ? -1 : 7)) + 100) % 10;
      return [number + (sumOf(number, () => 1) % 10), 'T.C. Kimlik No'];
    },
    'za-id': () => [withLuhn(`${birthday()}${digits(4)}08`), 'ID number'],
    'in-aadhaar': () => [
      laidOut(withVerhoeff(between(2, 9) + digits(10)), pick('#### #### ####', '############')),
      'Aadhaar',
    ],
    'cn-resident-id'() {
      const number = `${pick('110105', '310101', '440304')}19${birthday()}${digits(3)}`;
      return number + '10X98765432'[sumOf(number, (i) => 2 ** (17 - i) % 11) % 11];
    },
    'jp-my-number'() {
      const number = digits(11);
      const rest = sumOf([...number].reverse(), (i) => (i < 6 ? i + 2 : i - 4)) % 11;
      return [
        laidOut(number + (rest < 2 ? 0 : 11 - rest), pick('#### #### ####', '############')),
        'マイナンバー',
      ];
    },
    'kr-rrn': () => [`${birthday()}${pick('-', '')}${between(1, 2)}${digits(6)}`, '주민등록번호'],
    'au-tfn': () =>
      retried(() => {
        const number = digits(8);
        const check = sumOf(number, (i) => [1, 4, 3, 7, 5, 8, 6, 9][i]) % 11;
        return check === 10 ? undefined : [laidOut(number + check, '### ### ###'), 'TFN'];
      }),
  };

  const keys = {
    onepassword: () => `ops_${jsonPart({ secret: base62(200) })}`,
    age: () => `AGE-SECRET-KEY-1${from('QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L')(58)}`,
    airtable: () => `pat${base62(14)}.${hex(64)}`,
    anthropic: () => `sk-ant-${pick('api03', 'admin01')}-${urlSafe(93)}AA`,
    atlassian: () => `ATATT3${urlSafe(177)}=${hex(8).toUpperCase()}`,
    aws: () => pick('AKIA', 'ASIA') + from(`${UPPER}234567`)(16),
    azure: () => [`${base64(86)}==`, 'AccountKey'],
    buildkite: () => `bkua_${hex(40)}`,
    circleci: () => `CCIPAT_${base62(22)}_${hex(40)}`,
    cloudflare: () => `${pick('cfk', 'cfut', 'cfat')}_${base62(40)}${hex(8)}`,
    databricks: () => `dapi${hex(32)}`,
    digitalocean: () => `dop_v1_${hex(64)}`,
    discord: () => `https://discord.com/api/webhooks/${digits(19)}/${urlSafe(68)}`,
    docker: () => `dckr_pat_${urlSafe(27)}`,
    doppler: () => `dp.${pick('pt', 'st.dev', 'ct')}.${base62(43)}`,
    figma: () => `figd_${urlSafe(40)}`,
    fly: () => `fm2_${base64(300)}`,
    github: () => pick(`gh${pick(...'pousr')}_${base62(36)}`, `github_pat_${base62(22)}_${base62(59)}`),
    gitlab: () => `gl${pick('pat', 'rt', 'dt')}-${pick(urlSafe(20), `${urlSafe(34)}.01.${lower(9)}`)}`,
    google: () => pick(`AIza${urlSafe(35)}`, `GOCSPX-${urlSafe(28)}`, `ya29.${urlSafe(150)}`),
    grafana: () => `glsa_${base62(32)}_${hex(8)}`,
    groq: () => `gsk_${base62(52)}`,
    heroku: () => `HRKU-${pick(uuid(), urlSafe(60))}`,
    hubspot: () => `pat-na1-${uuid()}`,
    huggingface: () => `hf_${from(UPPER + LOWER)(34)}`,
    langsmith: () => `lsv2_pt_${hex(32)}_${hex(10)}`,
    linear: () => `lin_api_${base62(40)}`,
    mailchimp: () => `${hex(32)}-us${between(1, 21)}`,
    mailgun: () => `key-${hex(32)}`,
    netlify: () => `nfp_${base62(36)}`,
    newrelic: () => `NRAK-${from(UPPER + DIGITS)(27)}`,
    notion: () => `ntn_${digits(11)}${base62(35)}`,
    npm: () => `npm_${base62(36)}`,
    openai: () =>
      pick(
        `sk-proj-${urlSafe(74)}${btoa('OpenAI')}${urlSafe(74)}`,
        `sk-${base62(20)}${btoa('OpenAI')}${base62(20)}`,
      ),
    openrouter: () => `sk-or-v1-${hex(64)}`,
    perplexity: () => `pplx-${base62(48)}`,
    pinecone: () => `pcsk_${base62(6)}_${base62(63)}`,
    planetscale: () => `pscale_pw_${urlSafe(43)}`,
    postman: () => `PMAK-${hex(24)}-${hex(34)}`,
    pulumi: () => `pul-${hex(40)}`,
    pypi: () => `pypi-${btoa('\x02\x01\x08pypi.org\x02')}${urlSafe(150)}`,
    replicate: () => `r8_${base62(37)}`,
    rubygems: () => `rubygems_${hex(48)}`,
    sendgrid: () => `SG.${urlSafe(22)}.${urlSafe(43)}`,
    sentry: () => `sntryu_${hex(64)}`,
    shopify: () => `shpat_${hex(32)}`,
    slack: () =>
      pick(
        `xoxb-${digits(12)}-${digits(13)}-${base62(24)}`,
        `https://hooks.slack.com/services/T${upper(9)}/B${upper(9)}/${base62(24)}`,
      ),
    square: () => `sq0csp-${urlSafe(43)}`,
    stripe: () => `${pick('sk_live', 'rk_live', 'sk_test')}_${base62(pick(24, 99))}`,
    supabase: () => `sbp_${hex(40)}`,
    tailscale: () => `tskey-auth-${base62(12)}-${base62(32)}`,
    telegram: () => `${between(1, 9)}${digits(9)}:AA${urlSafe(33)}`,
    terraform: () => `${base62(14)}.atlasv1.${base62(67)}`,
    twilio: () => `SK${hex(32)}`,
    vault: () => `hvs.${urlSafe(95)}`,
    vercel: () => `vcp_${base62(56)}`,
    xai: () => `xai-${base62(80)}`,
  };

  // These give the whole text in which the value stands.
  const inText = (value, write) => ({ value, text: write(value) });
  const otherSecrets = {
    'private-key'() {
      const name = `${pick('', 'RSA ', 'EC ', 'OPENSSH ')}PRIVATE KEY`;
      const lines = [
        `MII${base64(61)}`,
        ...Array.from({ length: 5 }, () => base64(64)),
        `${base64(pick(2, 10, 42))}==`,
      ];
      const lineBreak = pick('\n', '\r\n', '\\n');
      return inText(lines.join(lineBreak), (body) =>
        [`-----BEGIN ${name}-----`, body, `-----END ${name}-----`].join(lineBreak),
      );
    },
    jwt: () => `${jsonPart({ alg: 'HS256', typ: 'JWT' })}.${jsonPart({ sub: digits(8) })}.${urlSafe(43)}`,
    'url-password': () =>
      inText(
        pick(base62(14), word() + digits(2), `${word()}%40${word()}`),
        (password) =>
          `${pick('postgres', 'mongodb+srv', 'https', 'redis')}://${word()}:${password}@db.internal:5432/${word()}`,
      ),
    authorization: () =>
      inText(
        pick(base62(40), btoa(`${word()}:${base62(12)}`)),
        (value) => `Authorization: ${pick('Bearer', 'Basic')} ${value}`,
      ),
    secret: () =>
      inText(pick(hex(32), base62(32), base64(40), uuid()), (value) =>
        pick(
          `API_KEY=${value}`,
          `client_secret: "${value}"`,
          `const accessToken = '${value}';`,
          `aws_secret_access_key = ${value}`,
          `{"token":"${value}"}`,
          `/v1?apikey=${value}&n=1`,
        ),
      ),
    password: () =>
      inText(pick(base62(16), word() + digits(3), `${word()}!${word()}`, word() + word()), (value) =>
        pick(
          `DB_PASSWORD=${value}`,
          `password: ${value}`,
          `password = "${value}"`,
          `{"password": "${value}"}`,
          `Server=db;Password=${value};`,
        ),
      ),
  };

  const decoys = [
    uuid,
    () => hex(40),
    () => `sha256:${hex(64)}`,
    () => `17${digits(11)}`,
    () => `17${digits(8)}`,
    () => `1${digits(18)}`,
    () =>
      `20${between(10, 29)}-0${between(1, 9)}-1${digits(1)}T1${digits(1)}:3${digits(1)}:0${digits(1)}.${digits(3)}Z`,
    () => `${digits(2)}.${digits(16)}`,
    () => `$${between(1, 999)},${digits(3)}.${digits(2)}`,
    () => `order ${digits(9)}`,
    () => `v${digits(1)}.${digits(2)}.${digits(1)}`,
    () => `Chrome/${between(100, 140)}.0.0.0`,
    () => `${word()}@${digits(1)}.${digits(1)}.0`,
    () => `${word()}@2x.png`,
    () => `std::${word()}[1::2]`,
    () => `ISBN 978-${digits(1)}-${digits(3)}-${digits(5)}-${digits(1)}`,
    () => `+${digits(2)}.${digits(6)}, -${digits(2)}.${digits(6)}`,
    () => `password = get_${word()}()`,
    () => `token = self.${word()}_${word()}_token`,
    () => `API_KEY=\${${upper(8)}}`,
    () => `ghp_${'x'.repeat(36)}`,
    () => `https://${word()}.example:8443/${word()}`,
    () => `pk_live_${base62(24)}`,
  ];

  /** Cases of `{ type, value, text }`, in sentences and log lines. */
  const casesOf = (makers) => (count) =>
    Object.entries(makers).flatMap(([type, make]) =>
      Array.from({ length: count }, () => {
        const made = make();
        if (made.text) return { type, ...made };
        const [value, name] = [made].flat();
        const named =
          type === 'azure' ? `${name}=${value};` : `${name}${pick(': ', ' ', ' is ', '=')}${value}`;
        const shown = name ? named : value;
        return {
          type,
          value,
          text: pick(
            `Please use ${shown} from now on.`,
            `It was ${shown}.`,
            `level=info msg="${shown}" ok=1`,
            `(${shown})`,
            `请用${shown}登录`,
          ),
        };
      }),
    );
  return {
    personal: casesOf(personal),
    keys: casesOf(keys),
    otherSecrets: casesOf(otherSecrets),
    decoys: (count) => decoys.flatMap((make) => Array.from({ length: count }, () => `Seen: ${make()} today`)),
  };
}

/** Whether the spans, each `{ start, end }`, leave none of the case's letters and digits. */
export function isCaught({ text, value }, spans) {
  const start = text.indexOf(value);
  return [...value.matchAll(/[\p{L}\d]/gu)].every(({ index }) =>
    spans.some((span) => span.start <= start + index && start + index < span.end),
  );
}

// Secrets that are known by their form, or by the name that they are given.
import { ANY_CASE, type Detector, detector } from './detector.js';
import { serviceKeys } from './service-keys.js';

const { raw } = String;

const BLOCK_NAME = '[A-Z\\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----';
/** A line break, also as a string literal writes it, with the indent or the quotes around it. */
const BREAK = raw`(?:[\s"',+]|\\{1,4}[rn])`;
/**
 * RFC 7468's block, with the headers that an encrypted or PGP key has. A block that a log has cut short has no END
 * line, and is taken as far as its base64 goes.
 */
const PRIVATE_KEY = [
  `-----BEGIN ${BLOCK_NAME}`,
  raw`(?:${BREAK}+[A-Z][A-Za-z-]+: [^\r\n\\]+)*`,
  raw`(?:${BREAK}*[A-Za-z\d+/=]{16,})+`,
  raw`(?:(?:${BREAK}+[A-Za-z\d+/=]{1,15}){0,2}${BREAK}*-----END ${BLOCK_NAME})?`,
].join('');

/** Between a name and its value: `=`, `:`, `:=` or `=>`, with the name's closing quote. */
const IS = raw`(?:\\?["'])?\]?[ \t]{0,8}(?::=|=>|[:=])[ \t]{0,8}`;
const QUOTE = raw`\\?["'\x60]`;
/** `$NAME`, `{{name}}`, `<name>`, `%s`, `****` and `[redacted]` stand for a secret and are none. */
const NO_STAND_IN = raw`(?![$%]\(|\$\{|\$[a-z_]{2,30}(?![\w!@#*])|%[sdr]|[{<\[]|\*\*)`;
/** As in `password_confirmation` and `password2`. A hint or a policy is no password. */
const VARIANT = raw`(?:[_-]?(?:confirm(?:ation)?|repeat|again|new|old|current|plain(?:text)?|hash|value|\d\d?))?`;
/** Alone, `pwd` may name a directory, and `pass` is a word of prose and of test reports. */
const SHORT_NAME = raw`(?<=[_.-])(?:pwd|pass)|pwd(?!["']?[ :=]{1,3}["']?(?:[/~]|[a-z]:\\))|(?<![a-z])pass(?==|["']:)`;
const PASSWORD = `(?:password|passwd|passphrase|${SHORT_NAME})${VARIANT}`;
const SECRET =
  '(?:secret|token|credentials?|(?:api|access|auth|secret|private|signing|encryption|license|master)[ _.-]?key)(?:_base)?';
/** Not `token` alone, which also names the pieces of a text and the cursors of an API. */
const SECRET_FIELD = '(?:secret|(?:api|secret|private)[_-]?key|(?:access|refresh|auth|session)[_-]?token)';
const RANDOM = raw`[\w+/~.-]`;
/** Unlike a name in code, a random value has a digit with a letter after it. */
const RANDOM_VALUE = raw`(?=${RANDOM}{0,30}\d[a-z])${RANDOM}{15,}[\w+/-]={0,2}`;
const UNQUOTED = raw`[^\s"'\x60,;&()\[\]{}<>\\]`;
/** `&`, `,` and `;` end a value only before a space or the next name, as in `&user=` or `;Initial Catalog=`. */
const INNER_MARK = raw`[&,;](?=${UNQUOTED})(?![\w.-]{1,30}(?:[=:\[]| [a-z]{1,12}=))`;
/** Redaction reads a field as `$.outer.key: value`. */
const PATH = raw`^\$\.[^:]*`;
const WHOLE_VALUE = raw`(?<match>[\s\S]+)$`;

/** The keys of services, private keys, JSON web tokens, passwords in URLs, and values that are named as secrets. */
export const secrets: readonly Detector[] = [
  ...serviceKeys,
  detector('private-key', PRIVATE_KEY),
  // RFC 7519. `eyJ` is how base64 writes the `{"` that starts the header.
  detector('jwt', raw`(?<![A-Za-z\d])eyJ[\w-]{10,}\.[\w-]{2,}\.(?:[\w-]+(?:\.[\w-]+\.[\w-]+)?)?`),
  detector(
    'url-password',
    raw`://[^\s:/?#@"'<>]{0,64}:${NO_STAND_IN}(?<match>[^\s/?#"'<>]+)@[\w\[]`,
    ANY_CASE,
  ),
  detector('authorization', raw`\bBearer (?<match>${RANDOM_VALUE})`, { ...ANY_CASE, minEntropy: 3 }),
  detector(
    'authorization',
    raw`authorization${IS}(?:${QUOTE})?(?:basic|bearer|token) (?<match>[\w+/~.-]{11,}[\w+/-]={0,2})`,
    { ...ANY_CASE, minEntropy: 3 },
  ),
  detector('secret', `${SECRET}${IS}(?:${QUOTE})?(?<match>${RANDOM_VALUE})`, { ...ANY_CASE, minEntropy: 3 }),
  // People choose passwords, so these need little entropy: only a value that is no code and no prose.
  ...[
    raw`${PASSWORD}${IS}\\?"${NO_STAND_IN}(?<match>[^\s"\\,)](?:[^"\\\r\n]|\\[^\r\n]){2,}?[^\s"\\])\\?"`,
    raw`${PASSWORD}${IS}'${NO_STAND_IN}(?<match>[^\s',)][^'\r\n]{2,}[^\s'])'`,
    raw`${PASSWORD}${IS}${NO_STAND_IN}(?=${UNQUOTED}{0,30}[\d!@#$%^*])(?<match>${UNQUOTED}{6,}(?:${INNER_MARK}${UNQUOTED}+)*)(?![(\[]|${UNQUOTED})`,
    // With no space around it, `=` is that of an environment file or a connection string.
    raw`${PASSWORD}=${NO_STAND_IN}(?<match>[A-Za-z]{6,})(?<!password|passwd|passphrase|[_.-]pwd|[_.-]pass)(?![^\s;&"'])`,
    raw`${PASSWORD}=${NO_STAND_IN}(?<match>${UNQUOTED}+(?:${INNER_MARK}${UNQUOTED}+)+)(?![^\s,;&"'])`,
    // A line of an environment file has one value, whatever marks are in it.
    raw`(?<![^\n])(?:export )?(?-i:[A-Z\d_]*(?:PASSWORD|_PASS|_PWD))=${NO_STAND_IN}(?<match>[^\s"'\x60]{6,})(?![^\r\n])`,
  ].map((pattern) => detector('password', pattern, { ...ANY_CASE, minEntropy: 1.5 })),
  // Under such a key, the whole value is secret whatever it looks like, and so is all that a password's field holds.
  ...[
    raw`${PATH}pass(?:word|wd|phrase)s?${VARIANT}(?:\.[^:]*)?: ${WHOLE_VALUE}`,
    raw`${PATH}pwd${VARIANT}(?:\.[^:]*)?: (?![/~]|[a-z]:\\)${WHOLE_VALUE}`,
    raw`${PATH}(?:(?<![a-z])pass|(?-i:Pass))${VARIANT}: (?!(?:\d{1,3}|true|false)$)${WHOLE_VALUE}`,
  ].map((pattern) => detector('password', pattern, ANY_CASE)),
  detector('secret', `${PATH}${SECRET_FIELD}: ${WHOLE_VALUE}`, ANY_CASE),
  // The same, for a text that is one such line.
  detector('password', raw`^[\w.-]{0,40}${PASSWORD}: (?<match>.+)$`, ANY_CASE),
  detector('secret', raw`^[\w.-]{0,40}${SECRET_FIELD}: (?<match>\S+)$`, ANY_CASE),
];

// The keys that services mark with a prefix. Issuers lengthen their keys without notice, so each has a least length
// and no greatest: the whole of a longer key is taken.
import { type Detector, detector } from './detector.js';

const { raw } = String;

const HEX = raw`[\da-f]`;
const BASE62 = raw`[A-Za-z\d]`;
const BASE64 = raw`[A-Za-z\d+/=]`;
const URL_SAFE = raw`[\w-]`;
/** More parts after dots. A dot that ends a sentence is left. */
const DOTTED = raw`(?:\.[\w-]+)*`;

const KEYS: Record<string, string> = {
  onepassword: raw`ops_eyJ[\w+/=-]{100,}`,
  age: raw`AGE-SECRET-KEY-1[A-Z\d]{58}`,
  airtable: raw`pat${BASE62}{14}\.${HEX}{64}`,
  anthropic: raw`sk-ant-[a-z]{3,5}\d\d-${URL_SAFE}{32,}`,
  atlassian: raw`AT[AC]TT[\w=-]{60,}`,
  aws: raw`(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}(?!${BASE62})|ABSK${BASE64}{100,}`,
  azure: `(?:AccountKey|SharedAccessKey)=(?<match>${BASE64}{40,})`,
  buildkite: `bk(?:ua|aa|aj|ar|ct|pt|pat|ps)_${URL_SAFE}{32,}${DOTTED}`,
  circleci: raw`CCI(?:PAT|PRJ)_\w{40,}`,
  cloudflare: `cf(?:k|ut|at)_${BASE62}{40,}`,
  databricks: raw`dapi${HEX}{32,}(?:-\d)?`,
  digitalocean: `do[opr]_v1_${HEX}{64,}`,
  discord: raw`https://discord(?:app)?\.com/api/webhooks/\d{15,22}/${URL_SAFE}{60,}`,
  docker: `dckr_[op]at_${URL_SAFE}{24,}`,
  doppler: raw`dp\.(?:ct|pt|sa|said|scim|audit|st)\.(?:[\w-]{2,35}\.)?${BASE62}{40,}`,
  figma: `figd_${URL_SAFE}{38,}`,
  fly: `fm[12][ar]?_${BASE64}{100,}`,
  github: raw`gh[pousr]_\w{36,}|github_pat_\w{60,}|ghs_\d+_eyJ${URL_SAFE}+${DOTTED}`,
  gitlab: `gl(?:pat|oas|dt|rtr?|cbt|ptt|ft|imt|agent|soat|ffct)-${URL_SAFE}{20,}${DOTTED}`,
  google: raw`AIza${URL_SAFE}{35,}|GOCSPX-${URL_SAFE}{24,}|ya29\.(?:[a-z]\.)?${URL_SAFE}{40,}${DOTTED}`,
  grafana: raw`glsa_\w{32,}|glc_${BASE64}{32,}`,
  groq: `gsk_${BASE62}{48,}`,
  heroku: `HRKU-${URL_SAFE}{36,}`,
  hubspot: raw`pat-(?:na|eu|ap)\d-[\da-f-]{36}`,
  huggingface: `hf_${BASE62}{30,}`,
  langsmith: raw`lsv2_(?:pt|sk)_\w{32,}`,
  linear: `lin_(?:api|oauth)_${BASE62}{32,}`,
  mailchimp: raw`${HEX}{32}-us\d{1,2}`,
  mailgun: `key-${HEX}{32,}`,
  netlify: `nf[pcoub]_${BASE62}{32,}`,
  newrelic: raw`NRAK-[A-Z\d]{27,}`,
  notion: `ntn_${BASE62}{40,}|secret_${BASE62}{43,}`,
  npm: `npm_${BASE62}{36,}`,
  openai: `sk-(?:proj|svcacct|admin)-${URL_SAFE}{32,}|sk-${BASE62}{32,}`,
  openrouter: `sk-or-v1-${HEX}{64,}`,
  perplexity: `pplx-${BASE62}{40,}`,
  pinecone: raw`pcsk_\w{50,}`,
  planetscale: `pscale_(?:tkn|pw|oauth)_${URL_SAFE}{32,}`,
  postman: `PMAK-${HEX}{24}-${HEX}{34,}`,
  pulumi: `pul-${HEX}{40,}`,
  pypi: `pypi-AgE${URL_SAFE}{50,}`,
  replicate: `r8_${BASE62}{37,}`,
  rubygems: `rubygems_${HEX}{48,}`,
  sendgrid: raw`SG\.${URL_SAFE}{20,}\.${URL_SAFE}{40,}`,
  sentry: raw`sntry[su]_[\w+/=]{60,}`,
  shopify: raw`shp(?:at|ca|pa|ss)_[\dA-Fa-f]{32,}`,
  slack: raw`(?:xoxe\.)?(?:xox[abeprs]|xapp|xwfp)-\d[A-Za-z\d-]{20,}|https://hooks\.slack\.com/(?:services|triggers|workflows)/[\w/]{30,}`,
  square: `sq0(?:atp|csp)-${URL_SAFE}{22,}`,
  stripe: `[sr]k_(?:live|test)_${BASE62}{20,}|whsec_${BASE64}{24,}`,
  supabase: `sbp_${HEX}{40,}|sb_secret_${URL_SAFE}{24,}`,
  tailscale: `tskey-[a-z]{3,8}-${URL_SAFE}{24,}`,
  telegram: raw`(?:bot)?(?<match>\d{8,10}:AA${URL_SAFE}{32,})`,
  terraform: raw`${BASE62}{14}\.atlasv1\.${URL_SAFE}{60,}`,
  twilio: `SK${HEX}{32}(?!${BASE62})`,
  vault: raw`hv[sbr]\.${URL_SAFE}{24,}`,
  vercel: `vc[piark]_${BASE62}{24,}`,
  xai: `xai-${BASE62}{60,}`,
};

/** The entropy leaves out the samples in manuals, whose keys are a row of x or 0. */
export const serviceKeys: Detector[] = Object.entries(KEYS).map(([service, key]) =>
  detector(service, `(?<!${BASE62})(?:${key})`, { minEntropy: 2.5 }),
);

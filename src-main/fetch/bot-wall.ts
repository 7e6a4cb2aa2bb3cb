import type { FetchResult } from './result.ts';

/** Answers whose body is worth reading for the marks below. */
export const WALL_STATUSES = new Set([202, 401, 403, 405, 429, 503]);

const HEADERS: [name: string, value: RegExp][] = [
  ['cf-mitigated', /challenge/i],
  ['x-vercel-mitigated', /challenge/i],
  ['x-amzn-waf-action', /challenge|captcha/i],
  ['sg-captcha', /challenge/i],
];

// These vendors also put scripts on ordinary pages, so only marks of the challenge itself are listed.
const CHALLENGE_MARKS =
  /window\._cf_chl_opt\s*=|id="cf-browser-verification"|<iframe[^>]{0,200}src="\/_Incapsula_Resource|\/\.well-known\/sgcaptcha\/\?|sucuri_cloudproxy_js\s*=|<script id="anubis_challenge"/i;
const REFUSAL_MARKS =
  /captcha-delivery\.com|px-captcha|awsWafCookieDomainList|\/cdn-cgi\/challenge-platform\/h\/\w+\/orchestrate|<title>\s*(Just a moment|Attention Required! \| Cloudflare|DDoS-Guard|Vercel Security Checkpoint|Sucuri WebSite Firewall|Pardon Our Interruption|Checking your browser)|verify (that )?you are (a )?human|Checking your browser before accessing/i;
const SMALL_PAGE_BYTES = 20_000;

/** Whether a firewall's challenge answered instead of the site. */
export function isBotWall(result: FetchResult): boolean {
  if (result.kind === 'failed') return false;
  const { status, headers, body } = result;
  if (HEADERS.some(([name, value]) => headers[name]?.some((line) => value.test(line)))) return true;
  const isRefusal = WALL_STATUSES.has(status);
  if (!body || (!isRefusal && body.length > SMALL_PAGE_BYTES)) return false;
  const text = body.toString('latin1');
  // An article about challenges quotes the marks in a code block.
  return (CHALLENGE_MARKS.test(text) && !/<(code|pre)\b/.test(text)) || (isRefusal && REFUSAL_MARKS.test(text));
}

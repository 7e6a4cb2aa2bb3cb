import type { Site } from '../analysis/site.ts';
import { isAddressOrLocalhost } from '../crawl/probes.ts';
import { evidentZone } from '../fetch/addresses.ts';
import { Kind } from '../page/references.ts';
import { originSql } from '../store/sql.ts';
import { type Check, type Condition, type Finding, type Precondition, when } from './check.ts';
import { linksWhere, resourcesWhere } from './queries.ts';

const certificateFaults =
  (wanted: string) =>
  ({ state }: Site) =>
    state.certificateFaults
      .filter(({ cause }) => cause === wanted)
      .map(({ origin, detail }) => ({ url: `${origin}/`, evidence: detail }));

const verification: Condition = ({ settings }) =>
  settings.trustCertificate ? 'the certificate was accepted unchecked' : null;

const anyHttps: Condition = async ({ db, siteUrl, state }) =>
  siteUrl.startsWith('https:') ||
  state.certificateFaults.length > 0 ||
  (await db.one(`SELECT 1 FROM report WHERE internal AND status > 0 AND starts_with(url, 'https:') LIMIT 1`))
    ? null
    : 'nothing on the site is served over HTTPS';

const offLoopback: Precondition = ({ siteUrl }) =>
  evidentZone(new URL(siteUrl).hostname) === 'loopback' ? 'the site runs on this computer' : null;

/** One finding for each host, on its shallowest page without the header. */
const hostsLacking =
  (header: string, hasIt: string) =>
  ({ db }: Site) =>
    db.all<Finding>(`
      SELECT arg_min(url, position) AS url, 'No ${header} on ' || count(*) || ' of this host’s pages' AS evidence
      FROM report JOIN (SELECT id, headers FROM responses WHERE headers IS NOT NULL) USING (id)
      WHERE is_html AND (${hasIt}) IS NOT TRUE GROUP BY ${originSql('url')}`);

export const securityChecks: Check[] = [
  {
    id: 'security/mixed-content',
    severity: 'high',
    title: 'Secure page loads files over HTTP',
    why: 'Browsers block such scripts and styles, and may fail to show such images.',
    fix: 'Change the addresses to https://.',
    needs: [anyHttps],
    sql: resourcesWhere(
      [Kind.image, Kind.decoration, Kind.script, Kind.style, Kind.font, Kind.media, Kind.frame],
      `starts_with(target.url, 'http:') AND l.source IN (SELECT id FROM urls WHERE starts_with(url, 'https:'))`,
      'target.url',
      `page.is_html AND starts_with(page.url, 'https:')
       AND page.id NOT IN (SELECT id FROM pages WHERE contains(facts, '"upgradesInsecureRequests":true'))`,
    ),
  },
  {
    id: 'security/http-page',
    severity: 'high',
    title: 'Page is served over HTTP',
    why: 'Browsers mark it as not secure, and anyone on the network can read or alter it.',
    fix: 'Serve it over HTTPS, and redirect HTTP there with 301.',
    appliesTo: 'every-page',
    needs: [offLoopback],
    find: ({ url }) => when(url.startsWith('http:'), 'It answers 200 without encryption'),
  },
  {
    id: 'security/certificate-invalid',
    severity: 'critical',
    title: 'Certificate is not valid',
    why: 'Browsers put a full-page warning in front of the site.',
    fix: 'Install a current certificate for this host name from a trusted authority.',
    needs: [anyHttps, verification],
    inspect: certificateFaults('certificate'),
  },
  {
    id: 'security/incomplete-chain',
    severity: 'medium',
    title: 'Certificate chain is incomplete',
    why: 'Most browsers fetch the missing part themselves, but many apps and crawlers refuse to connect.',
    fix: 'Configure the server with the full chain, including the intermediate certificate.',
    needs: [anyHttps, verification],
    inspect: certificateFaults('incomplete-chain'),
  },
  {
    id: 'security/certificate-expiring',
    severity: 'medium',
    title: 'Certificate is about to expire',
    why: 'Automatic renewal should have happened by now. When it expires, browsers block the site.',
    fix: 'Renew it, and find out why that did not happen by itself.',
    needs: [verification, ({ state }) => (state.certificateDates ? null : 'no valid certificate was seen')],
    inspect: ({ state, startedAt, siteUrl, limits }) => {
      const [from = 0, to = 0] = [state.certificateDates?.from, state.certificateDates?.to].map((date) =>
        Date.parse(date ?? ''),
      );
      const leftMs = to - Date.parse(startedAt);
      const isDue = leftMs < limits.minCertificateDays * 86_400_000 && leftMs * 5 < to - from;
      return isDue
        ? [{ url: new URL('/', siteUrl).href, evidence: `It expires on ${new Date(to).toISOString().slice(0, 10)}` }]
        : [];
    },
  },
  {
    id: 'security/http-link',
    severity: 'medium',
    title: 'Secure page links to this site over HTTP',
    why: 'Each click starts unencrypted, and needs a redirect at best.',
    fix: 'Change the link to https://.',
    needs: [anyHttps],
    sql: linksWhere(
      `target.internal AND starts_with(target.url, 'http:') AND starts_with(page.url, 'https:')`,
      'target.url',
    ),
  },
  {
    id: 'security/insecure-form',
    severity: 'high',
    title: 'Form is sent unencrypted',
    why: 'What visitors type can be read on the way, and browsers warn them.',
    fix: 'Serve the page and the form’s action over HTTPS.',
    appliesTo: 'every-page',
    needs: [offLoopback],
    recurs: true,
    find: ({ marks, url }) => [
      ...(marks.httpForms ?? []).map((action) => `A form is sent to ${action}`),
      ...when(marks.passwordFields && url.startsWith('http:'), 'A password field on an HTTP page'),
    ],
  },
  {
    id: 'security/no-hsts',
    severity: 'low',
    title: 'HTTPS is not enforced (HSTS)',
    why: 'A visitor’s first request can still go over HTTP, where it can be hijacked.',
    fix: 'Send Strict-Transport-Security: max-age=31536000.',
    needs: [
      ({ siteUrl }) =>
        siteUrl.startsWith('https:') && !isAddressOrLocalhost(new URL(siteUrl).hostname)
          ? null
          : 'the site has no domain name on HTTPS',
    ],
    inspect: hostsLacking(
      'Strict-Transport-Security',
      `starts_with(url, 'http:') OR regexp_matches(headers ->> '$."strict-transport-security"[0]', '(?i)max-age *= *"?0*[1-9]')`,
    ),
  },
  {
    id: 'security/no-csp',
    severity: 'info',
    title: 'No Content Security Policy',
    why: 'An injected script can do anything on the page.',
    fix: 'Send a Content-Security-Policy header; try it in report-only mode first.',
    inspect: hostsLacking(
      'Content-Security-Policy',
      `contains(headers, '"content-security-policy":') OR id IN (SELECT id FROM pages WHERE contains(facts, '"metaPolicies"'))`,
    ),
  },
  {
    id: 'security/no-nosniff',
    severity: 'info',
    title: 'Browsers may guess file types',
    why: 'An upload could be run as a script.',
    fix: 'Send X-Content-Type-Options: nosniff.',
    inspect: hostsLacking(
      'X-Content-Type-Options: nosniff',
      `contains(lower(headers), '"x-content-type-options":["nosniff')`,
    ),
  },
  {
    id: 'security/frameable',
    severity: 'info',
    title: 'Other sites may frame these pages',
    why: 'A hidden frame can trick visitors into clicking.',
    fix: 'Send Content-Security-Policy: frame-ancestors ‘self’.',
    inspect: hostsLacking(
      'X-Frame-Options or frame-ancestors',
      `contains(headers, '"x-frame-options":') OR regexp_matches(headers, '"content-security-policy":[^]]*frame-ancestors')`,
    ),
  },
];

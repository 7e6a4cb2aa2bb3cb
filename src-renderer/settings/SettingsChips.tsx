import type { Overview } from '../../src-shared/audit.ts';
import type { Access } from '../../src-shared/settings.ts';
import { counted, duration } from '../../src-shared/words.ts';
import { defaultSettings } from '../start/draft.ts';
import { AGENT_NAMES, presetOf } from './user-agents.ts';

type Shown = Omit<Overview['settings'], 'address'>;

/** Typed over every setting, so that a new one cannot change an audit without being shown. */
const PHRASES: { [Key in keyof Shown]: (value: Shown[Key]) => string } = {
  crawler: (crawler) => ({ html: 'HTML crawler', auto: 'Chrome where needed', chrome: 'Chrome crawler' })[crawler],
  rate: (rate) => (rate === null ? 'No rate limit' : `Up to ${rate} page${rate === 1 ? '' : 's'} a second`),
  threads: (threads) => counted(threads, 'thread'),
  obeyRobots: (on) => (on ? 'Obeys robots.txt' : 'Ignores robots.txt'),
  checkExternal: (on) => (on ? 'Checks external links' : 'No external links'),
  source: (source) => (source === 'list' ? 'URL list' : 'Sitemaps only'),
  sitemaps: ({ length }) => counted(length, 'further sitemap'),
  governor: () => 'Does not slow down',
  obeyCrawlDelay: () => 'Ignores Crawl-delay',
  safeguardPercent: (percent) => (percent === null ? 'Safeguard off' : `Safeguard at ${percent}%`),
  ttfbLimitSeconds: (seconds) => `${seconds} s response timeout`,
  maxPages: (pages) => `At most ${counted(pages ?? 0, 'page')}`,
  maxDepth: (depth) => `To depth ${depth}`,
  timeBudgetSeconds: (seconds) => `At most ${duration((seconds ?? 0) * 1000)}`,
  section: (section) => `Only ${section}`,
  subdomains: () => 'With subdomains',
  hosts: (hosts) => `Also ${hosts.join(', ')}`,
  include: ({ length }) => counted(length, 'include pattern'),
  exclude: ({ length }) => counted(length, 'exclude pattern'),
  ignoreParameters: (names) => `Ignores ${names.join(', ')}`,
  checkResources: () => 'No resources',
  followNofollow: () => 'Follows nofollow',
  followActions: () => 'Follows links that act',
  userAgent: (text) => `User agent: ${AGENT_NAMES[presetOf(text)]}`,
  trustCertificate: () => 'Accepts an invalid certificate',
  renderTimeoutSeconds: (seconds) => `${seconds} s render timeout`,
  viewport: () => 'Desktop viewport',
  blockTrackers: () => 'Loads analytics',
  accessibility: () => 'Accessibility',
  vitals: () => 'Web Vitals',
  asLive: () => 'As if live',
  liveHost: (host) => `Live host ${host}`,
  liveRobots: () => 'Own robots.txt',
  storeHtml: () => 'Keeps the HTML',
  extractors: (extractors) => `Extracts ${extractors.map(({ name }) => name).join(', ')}`,
};
const ALWAYS_SHOWN: (keyof Shown)[] = ['crawler', 'rate', 'threads', 'obeyRobots', 'checkExternal'];

const phrase = <Key extends keyof Shown>(settings: Shown, key: Key) => PHRASES[key](settings[key]);

function accessPhrases({ basicAuth, cookies, headers, proxy, chromePath, chromeEndpoints }: Access): string[] {
  return [
    basicAuth && 'With a password',
    cookies && 'With cookies',
    headers.length > 0 && counted(headers.length, 'header'),
    proxy && 'Through a proxy',
    chromePath && 'Own Chrome',
    chromeEndpoints.length > 0 && counted(chromeEndpoints.length, 'remote browser'),
  ].filter((text): text is string => Boolean(text));
}

/** The main settings, and every other that is not at its default. */
export function SettingsChips({ settings, access }: { settings: Shown; access?: Access }) {
  const defaults = defaultSettings();
  const chips = (Object.keys(PHRASES) as (keyof Shown)[]).flatMap((key) => {
    const changed = JSON.stringify(settings[key]) !== JSON.stringify(defaults[key]);
    return changed || ALWAYS_SHOWN.includes(key) ? [{ text: phrase(settings, key), changed }] : [];
  });
  if (access) chips.push(...accessPhrases(access).map((text) => ({ text, changed: true })));
  return (
    <ul className="chips" aria-label="Settings in effect">
      {chips.map(({ text, changed }) => (
        <li key={text} className={changed ? 'chip changed' : 'chip'}>
          {text}
        </li>
      ))}
    </ul>
  );
}

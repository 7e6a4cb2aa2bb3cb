import manifest from '../package.json' with { type: 'json' };

// Kept apart from the schemas in settings.ts, so that `sitewalk --help` need not load zod.

export const VERSION: string = manifest.version;

export const DEFAULTS = {
  threads: 5,
  rate: 5,
  safeguardPercent: 50,
  ttfbLimitSeconds: 10,
  renderTimeoutSeconds: 5,
} as const;

export const MAX_THREADS = 256;
export const MAX_LIST_URLS = 1_000_000;
export const MAX_LIST_BYTES = 100_000_000;

const CHROME = 'AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0';
const GOOGLEBOT = 'compatible; Googlebot/2.1; +http://www.google.com/bot.html';

export const USER_AGENTS = {
  sitewalk: `Mozilla/5.0 (compatible; Sitewalk/${VERSION})`,
  'googlebot-mobile': `Mozilla/5.0 (Linux; Android 6.0.1; Nexus 5X Build/MMB29P) ${CHROME} Mobile Safari/537.36 (${GOOGLEBOT})`,
  'googlebot-desktop': `Mozilla/5.0 (${GOOGLEBOT})`,
  bingbot: 'Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)',
  'chrome-mobile': `Mozilla/5.0 (Linux; Android 10; K) ${CHROME} Mobile Safari/537.36`,
  'chrome-desktop': `Mozilla/5.0 (Windows NT 10.0; Win64; x64) ${CHROME} Safari/537.36`,
} as const;

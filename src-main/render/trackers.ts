// Hosts and paths whose only job is to count visits or serve adverts. Tag managers are left out on purpose: they
// inject canonicals and JSON-LD, and what they would report is stopped here anyway.
const HOSTS = `
  google-analytics.com analytics.google.com doubleclick.net googleadservices.com googlesyndication.com
  adservice.google.com connect.facebook.net bat.bing.com clarity.ms hotjar.com hotjar.io mixpanel.com mxpnl.com
  api.segment.io amplitude.com heapanalytics.com fullstory.com mouseflow.com crazyegg.com plausible.io
  usefathom.com simpleanalyticscdn.com matomo.cloud piwik.pro posthog.com cloudflareinsights.com
  vitals.vercel-insights.com stats.wp.com pixel.wp.com mc.yandex.ru mc.yandex.com hm.baidu.com statcounter.com
  scorecardresearch.com quantserve.com chartbeat.net omtrdc.net 2o7.net demdex.net nr-data.net ads.linkedin.com
  snap.licdn.com analytics.tiktok.com ads-twitter.com analytics.twitter.com ct.pinterest.com tr.snapchat.com
  criteo.com criteo.net taboola.com outbrain.com adnxs.com amazon-adsystem.com adsrvr.org track.hubspot.com
  hs-analytics.net monorail-edge.shopifysvc.com`;

const TRACKER_HOSTS = new Set(HOSTS.trim().split(/\s+/));
/** These are also served from the site's own host. */
const TRACKER_PATHS =
  /\/(g|j|r|ccm|mp)\/collect(\?|$)|\/collect\?(.*&)?tid=|\/(matomo|piwik)\.php|\/__utm\.gif|\/cdn-cgi\/rum|\/_vercel\/(speed-)?insights\/|\/b\/ss\/|\/\.well-known\/shopify\/monorail|\/pagead\/|facebook\.com\/tr[/?]/;

export function isTracker(url: string): boolean {
  const labels = new URL(url).hostname.split('.');
  return labels.some((_, at) => TRACKER_HOSTS.has(labels.slice(at).join('.'))) || TRACKER_PATHS.test(url);
}

import { gapIn } from '../analysis/site.ts';
import type { Condition, Precondition } from './check.ts';

export const wholeSite: Condition = gapIn;

export const followedLinks: Precondition = ({ settings }) =>
  settings.source === 'links' ? null : 'links were not followed';

export const rendering: Precondition = ({ settings }) =>
  settings.crawler === 'html' ? 'pages were not rendered' : null;

export const mobileRendering: Precondition = (site) =>
  rendering(site) ?? (site.settings.viewport === 'mobile' ? null : 'pages were rendered at desktop size');

export const vitals: Precondition = (site) =>
  rendering(site) ?? (site.settings.vitals ? null : 'Web Vitals were not measured');

export const externalLinks: Precondition = (site) =>
  followedLinks(site) ?? (site.settings.checkExternal ? null : 'external links were not checked');

export const probes: Precondition = ({ state }) =>
  state.probes ? null : 'it is tried only at the end of a crawl that follows links';

export const resources: Precondition = ({ settings }) =>
  settings.checkResources ? null : 'resources were not checked';

export const sitemapsSought: Precondition = ({ settings, state }) =>
  settings.source === 'list' || !state.sitemapsRead ? 'sitemaps were not read' : null;

export const aSitemap: Condition = (site) =>
  sitemapsSought(site) ?? (site.sitemaps.some(({ state }) => state === 'read') ? null : 'no sitemap was read');

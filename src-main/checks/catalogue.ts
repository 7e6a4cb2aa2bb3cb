import { type CheckInfo, SEVERITIES } from '../../src-shared/checks.ts';
import { anyAccessibilityRule } from './accessibility.ts';
import { aiSearchChecks } from './ai-search.ts';
import { canonicalChecks } from './canonical.ts';
import type { Check } from './check.ts';
import { contentChecks } from './content.ts';
import { descriptionChecks } from './descriptions.ts';
import { duplicateChecks } from './duplicates.ts';
import { headingChecks } from './headings.ts';
import { hreflangChecks } from './hreflang.ts';
import { imageChecks } from './images.ts';
import { indexabilityChecks } from './indexability.ts';
import { linkChecks } from './links.ts';
import { mobileChecks } from './mobile.ts';
import { paginationChecks } from './pagination.ts';
import { performanceChecks } from './performance.ts';
import { redirectChecks } from './redirects.ts';
import { renderingChecks } from './rendering.ts';
import { resourceChecks } from './resources.ts';
import { responseChecks } from './response.ts';
import { robotsChecks } from './robots.ts';
import { securityChecks } from './security.ts';
import { sitemapChecks } from './sitemaps.ts';
import { socialChecks } from './social.ts';
import { structuredDataChecks } from './structured-data.ts';
import { titleChecks } from './titles.ts';
import { trafficChecks } from './traffic.ts';
import { urlChecks } from './urls.ts';

/** Every check, most urgent first. The accessibility checks depend on what an audit found. */
export function catalogue(accessibility: Check[] = [anyAccessibilityRule]): Check[] {
  const checks = [
    responseChecks,
    redirectChecks,
    linkChecks,
    indexabilityChecks,
    canonicalChecks,
    robotsChecks,
    sitemapChecks,
    titleChecks,
    descriptionChecks,
    headingChecks,
    contentChecks,
    duplicateChecks,
    urlChecks,
    imageChecks,
    resourceChecks,
    hreflangChecks,
    structuredDataChecks,
    socialChecks,
    securityChecks,
    performanceChecks,
    mobileChecks,
    paginationChecks,
    renderingChecks,
    aiSearchChecks,
    trafficChecks,
    accessibility,
  ].flat();
  return checks.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}

export const infoOf = ({ id, severity, title, why, fix }: CheckInfo): CheckInfo => ({ id, severity, title, why, fix });

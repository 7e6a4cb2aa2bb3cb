import type { CheckResult } from '../../src-shared/checks.ts';
import type { Problem } from '../../src-shared/user-error.ts';
import { counted } from '../../src-shared/words.ts';
import { findStartPageProblem } from './empty-crawl.ts';
import type { Site } from './site.ts';

/** A home page alone may be noindex by mistake. With this share of the pages too, the whole site is. */
const SITE_WIDE = 0.8;

/** A better way to audit this site, if its results point to one. `checks` count over the whole site. */
export async function adviceFor(site: Site, checks: CheckResult[]): Promise<Problem | null> {
  const { db, settings, state, health } = site;
  const affected = (check: string) => {
    const outcome = checks.find(({ id }) => id === check)?.outcome;
    return outcome?.kind === 'ran' ? outcome.affected : 0;
  };
  const isAllNoindex = async () =>
    affected('indexability/home-excluded') > 0 &&
    (await db.one(
      `SELECT 1 FROM report WHERE is_html HAVING avg((indexability = 'noindex')::INTEGER) >= ${SITE_WIDE}`,
    ));
  if (!settings.asLive && (affected('robots/root-blocked') > 0 || (await isAllNoindex()))) {
    return {
      message: 'The whole site is closed to search engines, as a staging site is, so most checks had nothing to judge.',
      remedy: { kind: 'as-live' },
    };
  }
  if (state.ending.kind === 'finished' && health === null && settings.expected.length === 0) {
    return { message: 'No URL of this audit leads to an HTML page of the site, so there is no health score.' };
  }
  const startPageProblem = health !== null && (await findStartPageProblem(site));
  if (startPageProblem) {
    const context = 'The start page could not be read, so this audit may be incomplete.';
    return { ...startPageProblem, message: `${context} ${startPageProblem.message}` };
  }
  const shells = affected('rendering/app-shell');
  if (shells === 0) return null;
  return {
    message: `This audit could not see the content or links of ${counted(shells, 'page')} built by scripts.`,
    remedy: { kind: 'use-chrome' },
  };
}

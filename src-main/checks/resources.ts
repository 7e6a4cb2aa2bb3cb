import { Kind } from '../page/references.ts';
import { type Check, marked } from './check.ts';
import { probes, resources } from './conditions.ts';
import { GOOGLEBOT_BYTES } from './indexability.ts';
import { resourcesWhere, TARGET_AND_OUTCOME, textIds } from './queries.ts';

/** Measuring scripts change nothing on the page, so it does no harm that Google may not load them. */
const MEASURING = String.raw`(?i)/cdn-cgi/|\b(analytics|gtag|gtm|matomo|piwik|beacon|pixels?|collect|track(ing|er)?|stats|wpm|monorail)\b`;

export const resourceChecks: Check[] = [
  {
    id: 'resources/broken',
    severity: 'high',
    title: 'Script, style sheet, font or media file does not load',
    why: 'The page may look wrong or stop working, for visitors and for Google.',
    fix: 'Restore the file, correct its address, or remove the reference.',
    needs: [resources],
    sql: resourcesWhere(
      [Kind.script, Kind.style, Kind.font, Kind.media, Kind.frame],
      'target.ends_broken',
      TARGET_AND_OUTCOME,
    ),
  },
  {
    id: 'resources/blocked',
    severity: 'high',
    title: 'robots.txt blocks a file that the page needs',
    why: 'Google renders the page without it, and may see it broken or empty.',
    fix: 'Allow the scripts, style sheets and data that pages are built from.',
    sql: resourcesWhere(
      [Kind.script, Kind.style, Kind.data],
      `target.blocked AND NOT regexp_matches(regexp_replace(target.url, '^https?://[^/]+', ''), '${MEASURING}')`,
      'target.url',
      'page.is_indexable',
    ),
  },
  {
    id: 'resources/redirected',
    severity: 'low',
    title: 'File is loaded through a redirect',
    why: 'Every visitor waits for an extra round trip.',
    fix: 'Refer to its final address.',
    needs: [resources],
    sql: resourcesWhere(
      [Kind.image, Kind.script, Kind.style, Kind.font, Kind.media],
      'target.internal AND target.hops > 0 AND NOT target.ends_broken',
      TARGET_AND_OUTCOME,
    ),
  },
  {
    id: 'resources/wrong-type',
    severity: 'high',
    title: 'Script or style sheet is sent as the wrong type',
    why: 'Browsers refuse it. Usually the file is missing, and a page is sent in its place.',
    fix: 'Restore the file, and send it as text/css or text/javascript.',
    needs: [resources],
    sql: resourcesWhere(
      [Kind.script, Kind.style],
      `last.status = 200 AND last.is_judged AND (last.content_type = 'text/html' OR (l.kind = ${Kind.style} AND last.content_type <> 'text/css'))`,
      `target.url || ' is sent as ' || last.content_type`,
    ),
  },
  {
    id: 'resources/truncated',
    severity: 'high',
    title: 'Script or style sheet is larger than Googlebot reads',
    why: 'Googlebot stops at 2 MB, so the file is broken when Google renders the page.',
    fix: 'Split it, and load only what the page needs.',
    needs: [resources],
    sql: resourcesWhere(
      [Kind.script, Kind.style],
      `last.status = 200 AND (last.bytes > ${GOOGLEBOT_BYTES} OR last.error = 'too-large')`,
      `target.url || ': ' || coalesce(last.detail, round(last.bytes / 1e6, 1) || ' MB')`,
    ),
  },
  {
    id: 'resources/loaded-twice',
    severity: 'low',
    title: 'Script or style sheet is included twice',
    why: 'A script runs twice, which can count visits double or break the page.',
    fix: 'Remove one of the two tags.',
    appliesTo: 'every-page',
    recurs: true,
    find: marked('loadedTwice'),
  },
  {
    id: 'resources/favicon',
    severity: 'low',
    title: 'Site has no usable icon',
    why: 'Search results and browser tabs show a blank in its place.',
    fix: 'Link a square icon from the home page, and let Google fetch it.',
    needs: [resources, probes],
    inspect: async ({ db, siteUrl, state }) => {
      const icons = await db.all<{ url: string; isUnfit: boolean | null }>(
        `SELECT target.url, target.blocked OR target.ends_broken OR last.width <> last.height OR last.content_type = 'text/html' AS isUnfit
         FROM links l JOIN report target ON target.id = l.target LEFT JOIN report last ON last.id = target.final
         WHERE l.source = (SELECT id FROM urls WHERE url = $siteUrl) AND l.anchor IN ${textIds(`text = 'icon'`)} AND l.kind = ${Kind.decoration}`,
        { siteUrl },
      );
      if (state.probes?.hasFavicon !== false || icons.some(({ isUnfit }) => !isUnfit)) return [];
      const own =
        icons.length > 0 ? `${icons[0]?.url} is broken, blocked or not square` : 'The page links no icon file';
      return [{ url: siteUrl, evidence: `${own}, and /favicon.ico is no square image` }];
    },
  },
];

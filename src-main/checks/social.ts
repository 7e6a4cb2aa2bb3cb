import { Kind, resolveUrl } from '../page/references.ts';
import { type Check, when } from './check.ts';
import { resources } from './conditions.ts';
import { declaredWhere, textIds } from './queries.ts';

export const socialChecks: Check[] = [
  {
    id: 'social/og-missing',
    severity: 'low',
    title: 'Open Graph title or image is missing',
    why: 'Shared in a chat or on social media, the link gets a poor preview or none.',
    fix: 'Add og:title and og:image meta tags.',
    find: ({ openGraph }) => ['title', 'image'].filter((name) => !openGraph[name]).map((name) => `No og:${name}`),
  },
  {
    id: 'social/og-image-broken',
    severity: 'medium',
    title: 'Preview image does not load',
    why: 'Shared links get no picture.',
    fix: 'Give the full address of an image that exists.',
    needs: [resources],
    sql: `
      ${declaredWhere(Kind.socialImage, `page.is_indexable AND (target.ends_broken OR (last.status = 200 AND last.is_judged AND starts_with(last.content_type, 'text/')))`, `target.url || ': ' || CASE WHEN target.ends_broken THEN target.outcome ELSE last.content_type END`)}
      UNION ALL SELECT id, '“' || image || '” is not a full address', image FROM (
        SELECT id, unnest(regexp_extract_all(regexp_extract(facts, '"openGraph":[{][^}]*'), '"(?:twitter:)?image":"([^"]+)', 1)) AS image FROM pages)
      WHERE NOT regexp_matches(image, '^(?i)https?://') AND id IN (SELECT id FROM report WHERE is_indexable)`,
  },
  {
    id: 'social/og-image-unfit',
    severity: 'low',
    title: 'Preview image is unfit for sharing',
    why: 'Social networks skip SVG, images under 200 px and files over 8 MB.',
    fix: 'Use a JPEG or PNG of about 1200×630 px.',
    needs: [resources],
    sql: declaredWhere(
      Kind.socialImage,
      `page.is_indexable AND l.anchor IN ${textIds(`text = 'og:image'`)} AND last.status = 200
       AND (last.content_type = 'image/svg+xml' OR least(last.width, last.height) < 200 OR last.bytes > 8000000)`,
      `target.url || ': ' || concat_ws(', ', last.content_type, last.width || '×' || last.height || ' px', (last.bytes // 1000) || ' KB')`,
    ),
  },
  {
    id: 'social/og-url-mismatch',
    severity: 'low',
    title: 'og:url names another page',
    why: 'Shares are credited to that address, and may show its preview.',
    fix: 'Make og:url the page’s canonical address.',
    find: ({ openGraph, url, canonical }) =>
      when(
        openGraph.url && openGraph.url !== url && ![url, canonical].includes(resolveUrl(openGraph.url, url) ?? ''),
        `og:url is ${openGraph.url}`,
      ),
  },
  {
    id: 'social/card-invalid',
    severity: 'low',
    title: 'twitter:card has an unknown value',
    why: 'The link gets no card on X.',
    fix: 'Use summary or summary_large_image.',
    find: ({ openGraph: { 'twitter:card': card } }) =>
      when(card && !/^(summary|summary_large_image|app|player)$/.test(card), `twitter:card is “${card}”`),
  },
];

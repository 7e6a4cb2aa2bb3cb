import { allows, rulesFor } from '../crawl/robots.ts';
import { BROWSER_FAULTS } from '../page/browser-faults.ts';
import { Flag, Kind, originOf, pathAndQueryOf } from '../page/references.ts';
import { type Check, type Finding, marked } from './check.ts';
import { rendering, resources } from './conditions.ts';
import { resourcesWhere, TARGET_AND_OUTCOME } from './queries.ts';
import { inBrowser } from './rendering.ts';

export const imageChecks: Check[] = [
  {
    id: 'images/alt-missing',
    severity: 'medium',
    title: 'Image has no alt text',
    why: 'Screen readers and image search cannot tell what the picture shows.',
    fix: 'Describe it in an alt attribute, or write alt="" if it is decoration.',
    recurs: true,
    find: ({ imagesWithoutAlt }) => imagesWithoutAlt.map((source) => source.slice(0, 300) || 'An img with no source'),
  },
  {
    id: 'images/broken',
    severity: 'high',
    title: 'Image does not load',
    why: 'Visitors see a gap or a broken icon.',
    fix: 'Restore the file or correct its address.',
    needs: [resources],
    sql: resourcesWhere(
      [Kind.image],
      `target.ends_broken OR (last.status = 200 AND last.is_judged AND last.content_type = 'text/html')`,
      `${TARGET_AND_OUTCOME} || CASE WHEN target.ends_broken THEN '' ELSE ', but it is an HTML page' END`,
    ),
  },
  {
    id: 'images/heavy',
    severity: 'medium',
    title: 'Image file is large',
    why: 'Large images are the most common cause of slow pages on phones.',
    fix: 'Scale it to the size shown and save it as WebP or AVIF.',
    needs: [resources],
    sql: ({ limits }) =>
      resourcesWhere(
        [Kind.image],
        `last.status = 200 AND last.bytes > ${limits.maxImageKb * 1000} AND last.content_type <> 'text/html'`,
        `target.url || ': ' || (last.bytes // 1000) || ' KB'`,
        'page.is_indexable',
      ),
  },
  {
    id: 'images/oversized',
    severity: 'low',
    title: 'Image is far larger than it is shown',
    why: 'Visitors download pixels that they never see.',
    fix: 'Offer smaller versions through srcset.',
    needs: [rendering],
    find: inBrowser(BROWSER_FAULTS.oversizedImages),
  },
  {
    id: 'images/alt-useless',
    severity: 'low',
    title: 'Alt text says nothing',
    why: 'A file name or “image” helps neither screen readers nor image search.',
    fix: 'Describe what the picture shows.',
    recurs: true,
    find: marked('uselessAlts'),
  },
  {
    id: 'images/no-dimensions',
    severity: 'low',
    title: 'Image has no width and height',
    why: 'The page jumps when the image arrives, unless a style sheet reserves its room.',
    fix: 'Add width and height attributes.',
    recurs: true,
    find: marked('unsizedImages'),
  },
  {
    id: 'images/old-format',
    severity: 'low',
    title: 'Large image has no modern format',
    why: 'WebP or AVIF would be a quarter to a half smaller.',
    fix: 'Convert it, or offer both in a picture element.',
    needs: [resources],
    sql: ({ limits }) =>
      resourcesWhere(
        [Kind.image],
        `last.status = 200 AND last.bytes > ${limits.maxOldFormatKb * 1000} AND last.content_type IN ('image/jpeg', 'image/png', 'image/gif') AND (l.flags & ${Flag.hasModernFormat}) = 0`,
        `target.url || ': ' || (last.bytes // 1000) || ' KB of ' || last.content_type`,
        'page.is_indexable',
      ),
  },
  {
    id: 'images/not-indexable',
    severity: 'medium',
    title: 'Images are kept out of image search',
    why: 'They cannot appear in Google Images, or as thumbnails in results.',
    fix: 'Unless that is intended, allow them in robots.txt and remove noimageindex.',
    inspect: async ({ db, robots }) => {
      const rules = new Map(
        robots.map(({ file, parsed }) => [file.origin, rulesFor(parsed, 'googlebot-image', 'googlebot')]),
      );
      const isContent = `kind = ${Kind.image} AND (flags & ${Flag.decorative}) = 0`;
      const hasRules = [...rules.values()].some((list) => list.some((rule) => !rule.allows));
      const images = hasRules
        ? await db.all<{ id: number; url: string }>(
            `SELECT id, url FROM urls WHERE internal AND id IN (SELECT target FROM links WHERE ${isContent})`,
          )
        : [];
      const blocked = images
        .filter(({ url }) => !allows(rules.get(originOf(url)) ?? [], pathAndQueryOf(url)))
        .map(({ id }) => id);
      return db.all<Finding>(`
        SELECT DISTINCT page.url, CASE WHEN contains(page.robots, 'noimageindex') THEN 'The page says noimageindex' ELSE image.url || ' is blocked by robots.txt' END AS evidence
        FROM links JOIN report page ON page.id = source JOIN urls image ON image.id = target
        WHERE ${isContent} AND page.is_indexable AND (contains(page.robots, 'noimageindex') ${blocked.length > 0 ? `OR target IN (${blocked})` : ''})`);
    },
  },
  {
    id: 'images/lazy-no-source',
    severity: 'medium',
    title: 'Image address is only in a data attribute',
    why: 'Crawlers that run no scripts do not see the image.',
    fix: 'Use src with loading="lazy".',
    find: (page) => (page.rendering ? [] : marked('lazyOnly')(page)),
  },
];

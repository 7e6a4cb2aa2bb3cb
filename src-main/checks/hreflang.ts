import { boundList } from '../store/sql.ts';
import { type Check, type Condition, marked, quote } from './check.ts';
import { FACTS_WITHOUT_STRUCTURED_DATA } from './queries.ts';

// ISO 639-1. ICU's list lacks some of these, and keeps withdrawn ones.
const LANGUAGES = new Set(
  `aa ab ae af ak am an ar as av ay az ba be bg bh bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv dz ee el en eo
   es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie ig ii ik io is it iu ja jv ka kg
   ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn
   no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw ta
   te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu`.split(/\s+/),
);
// ICU knows these, but they are not countries of ISO 3166-1.
const NOT_COUNTRIES = new Set(['AC', 'CP', 'CQ', 'DG', 'EA', 'EU', 'EZ', 'IC', 'QO', 'TA', 'UN', 'XA', 'XB', 'ZZ']);

const isKnown = (type: Intl.DisplayNamesType, code: string) =>
  new Intl.DisplayNames('en', { type, fallback: 'none' }).of(code) !== undefined;

function isValidHreflang(code: string): boolean {
  const [, language, script, region] = /^([a-z]{2})(?:-([a-z]{4}))?(?:-([a-z]{2}))?$/.exec(code.toLowerCase()) ?? [];
  if (!language) return code.toLowerCase() === 'x-default';
  if (!LANGUAGES.has(language) || (script && !isKnown('script', new Intl.Locale(`und-${script}`).script ?? script)))
    return false;
  const country = region?.toUpperCase();
  // A locale replaces an alias such as UK by the real code.
  return (
    !country ||
    (!NOT_COUNTRIES.has(country) && new Intl.Locale(`und-${country}`).region === country && isKnown('region', country))
  );
}

// As in queries.ts, `condition` must not compare `page` with `target`.
const alternatesWhere = (condition: string, line: string, subject = 'NULL') => `
  SELECT page.id, h.code || ' ' || target.url || ${line} AS line, ${subject} AS subject
  FROM hreflangs h JOIN report page ON page.id = h.source JOIN report target ON target.id = h.target
  WHERE page.is_indexable AND h.target <> h.source AND (${condition})`;

const setsWhere = (condition: string, line: string) => `
  SELECT source AS id, ${line} AS line FROM hreflangs WHERE source IN (SELECT id FROM report WHERE is_indexable) GROUP BY source HAVING ${condition}`;

const LOWERCASE_HREFLANGS = '(SELECT source, target, lower(code) AS code FROM hreflangs)';

const anyHreflang: Condition = async ({ db }) =>
  (await db.one('SELECT 1 FROM hreflangs LIMIT 1')) ? null : 'no page has hreflang';

export const hreflangChecks: Check[] = [
  {
    id: 'hreflang/no-return',
    severity: 'high',
    title: 'Language version does not link back',
    why: 'Google ignores an hreflang pair unless both pages name each other.',
    fix: 'Give every version the same full set of annotations.',
    needs: [anyHreflang],
    sql: alternatesWhere(
      // Another site may answer in its own sitemap, which was not read.
      `target.is_read AND NOT target.is_shell AND target.indexability = 'indexable' AND (target.internal OR (h.on_page AND h.source NOT IN (SELECT id FROM report WHERE rendered)))
       AND NOT EXISTS (FROM hreflangs back WHERE back.source = h.target AND back.target = h.source)`,
      `' does not name this page'`,
    ),
  },
  {
    id: 'hreflang/invalid-code',
    severity: 'high',
    title: 'hreflang code is not valid',
    why: 'Google ignores the annotation, so searchers may get the wrong language or country.',
    fix: 'Use a two-letter language and, if needed, a two-letter country, joined by a hyphen: en-GB, not en-UK or en_GB.',
    needs: [anyHreflang],
    inspect: async ({ db }) => {
      const codes = await db.all<{ code: string }>('SELECT DISTINCT code FROM hreflangs');
      const invalid = JSON.stringify(codes.map(({ code }) => code).filter((code) => !isValidHreflang(code)));
      const rows = await db.all<{ url: string; code: string; target: string }>(
        `SELECT page.url, code, target.url AS target FROM hreflangs JOIN report page ON page.id = source JOIN urls target ON target.id = target
         WHERE page.is_indexable AND code IN ${boundList('invalid')}`,
        { invalid },
      );
      return rows.map(({ url, code, target }) => ({ url, evidence: `${quote(code)} for ${target}` }));
    },
  },
  {
    id: 'hreflang/to-non-200',
    severity: 'high',
    title: 'hreflang points to a redirect or an error',
    why: 'That language version cannot be shown, and cannot link back.',
    fix: 'Name the final, working address of each version.',
    needs: [anyHreflang],
    sql: alternatesWhere(
      `(target.is_broken OR target.hops > 0) AND NOT (lower(h.code) = 'x-default' AND target.hops > 0
         AND EXISTS (FROM hreflangs other WHERE other.source = h.source AND other.target = target.final))`,
      `': ' || target.outcome`,
      'target.url',
    ),
  },
  {
    id: 'hreflang/to-non-indexable',
    severity: 'high',
    title: 'hreflang points to a page that cannot be indexed',
    why: 'Searchers in that language get another version, or none.',
    fix: 'Make the version indexable and its own canonical, or drop the annotation.',
    needs: [anyHreflang],
    sql: alternatesWhere(
      `target.indexability IN ('blocked', 'noindex', 'canonicalised')`,
      `' is ' || target.indexability`,
    ),
  },
  {
    id: 'hreflang/no-self',
    severity: 'medium',
    title: 'Page is missing from its own hreflang set',
    why: 'Google expects each version to list itself, and may ignore the set.',
    fix: 'Add an annotation with the page’s own address and language.',
    needs: [anyHreflang],
    sql: setsWhere(
      'NOT bool_or(target = source)',
      `'It lists ' || array_to_string(list_sort(list(code)), ', ') || ', but not itself'`,
    ),
  },
  {
    id: 'hreflang/code-conflict',
    severity: 'high',
    title: 'One hreflang code names several URLs',
    why: 'Google cannot tell which is meant, and may ignore both.',
    fix: 'Keep one URL for each code. The head and the sitemap may disagree.',
    needs: [anyHreflang],
    sql: `
      WITH conflicts AS (SELECT source, code FROM ${LOWERCASE_HREFLANGS} GROUP BY ALL HAVING min(target) <> max(target))
      SELECT source AS id, code || ' names ' || array_to_string(list_sort(list(DISTINCT url)), ' and ') AS line
      FROM ${LOWERCASE_HREFLANGS} SEMI JOIN conflicts USING (source, code) JOIN urls ON id = target
      WHERE source IN (SELECT id FROM report WHERE is_indexable) GROUP BY source, code`,
  },
  {
    id: 'hreflang/code-disagrees',
    severity: 'medium',
    title: 'Versions disagree about a page’s language',
    why: 'A pair counts only if both sides give the same code.',
    fix: 'Generate the whole set from one source.',
    needs: [anyHreflang],
    sql: `
      WITH annotations AS NOT MATERIALIZED (FROM ${LOWERCASE_HREFLANGS} WHERE code <> 'x-default'),
      own_codes AS (FROM annotations WHERE source = target),
      -- Lists take much memory, so they are built only for the pairs that have an unconfirmed code.
      suspects AS (SELECT source, target FROM annotations SEMI JOIN own_codes USING (target) ANTI JOIN own_codes AS same USING (target, code)),
      given AS (
        SELECT source, target, list_sort(list(DISTINCT code)) AS codes
        FROM (FROM own_codes UNION ALL FROM annotations SEMI JOIN suspects USING (source, target)) GROUP BY ALL)
      SELECT h.source AS id, url || ' is ' || array_to_string(h.codes, ', ') || ' here, and calls itself ' || array_to_string(own.codes, ', ') AS line
      FROM given h JOIN given own ON own.source = h.target AND own.target = h.target JOIN urls ON id = h.target
      WHERE NOT list_has_any(h.codes, own.codes) AND h.source IN (SELECT id FROM report WHERE is_indexable)`,
  },
  {
    id: 'hreflang/relative',
    severity: 'medium',
    title: 'hreflang address is relative',
    why: 'Google requires full addresses here.',
    fix: 'Write each with its scheme and host.',
    find: marked('relativeHreflangs'),
  },
  {
    id: 'hreflang/ignored-tag',
    severity: 'high',
    title: 'hreflang tag is ignored',
    why: 'Google reads these tags only in the head, and only without a media attribute.',
    fix: 'Move it into the head, and give a mobile alternate a tag of its own.',
    find: marked('ignoredHreflangs'),
  },
  {
    id: 'hreflang/on-canonicalised',
    severity: 'medium',
    title: 'Page lists itself in hreflang, but is not canonical',
    why: 'It claims to be a language version and a mere copy at once.',
    fix: 'Make it its own canonical, or list the canonical address instead.',
    needs: [anyHreflang],
    sql: `SELECT id, 'It lists itself as ' || code AS line FROM hreflangs JOIN report ON id = source WHERE target = source AND is_html AND indexability = 'canonicalised'`,
  },
  {
    id: 'hreflang/no-x-default',
    severity: 'info',
    title: 'hreflang set has no x-default',
    why: 'Google then chooses the version for searchers whose language is not listed.',
    fix: 'Add an x-default that names the main version or a language chooser.',
    needs: [anyHreflang],
    sql: setsWhere(
      `count(DISTINCT lower(code)) >= 2 AND NOT bool_or(lower(code) = 'x-default')`,
      `array_to_string(list_sort(list(code)), ', ')`,
    ),
  },
  {
    id: 'hreflang/lang-mismatch',
    severity: 'info',
    title: 'hreflang and the page’s lang differ',
    why: 'One of the two is wrong, or the page was never translated.',
    fix: 'Make them name the same language.',
    needs: [anyHreflang],
    sql: `
      SELECT id, 'hreflang ' || min(code) || ', lang ' || lang AS line
      FROM (SELECT id, code, ${FACTS_WITHOUT_STRUCTURED_DATA} ->> 'lang' AS lang FROM hreflangs JOIN pages ON id = source WHERE target = source AND lower(code) <> 'x-default')
      WHERE lang <> '' AND id IN (SELECT id FROM report WHERE is_indexable) GROUP BY id, lang HAVING NOT bool_or(lower(code[:2]) = lower(lang[:2]))`,
  },
];

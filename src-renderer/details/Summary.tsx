import { type ReactNode, useState } from 'react';
import type { Overview, UrlEvidence } from '../../src-shared/audit.ts';
import type { FindingRow, UrlRow } from '../../src-shared/tables.ts';
import { useQuery } from '../api/use-query.ts';
import { type BrowseProps, checkTitle } from '../audit/results.ts';
import { hrefs } from '../state/route.ts';
import { UrlLink } from '../tables/cells.tsx';
import { isBuiltIn } from '../tables/columns.tsx';
import { SeverityBadge, StatusBadge } from '../ui/Badge.tsx';
import { Loaded } from '../ui/Empty.tsx';
import {
  count,
  decimal,
  fileSize,
  linesOf,
  milliseconds,
  precise,
  shortUrl,
  shortUrlsIn,
  words,
} from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';
import { Chain, Pairs } from './Evidence.tsx';
import { SearchPreview } from './SearchPreview.tsx';

const MAX_FINDINGS = 1_000;
const FIRST_LINES = 3;

type Props = BrowseProps & { url: string };

function Explanation({ id, url, title }: Props & { title: string }) {
  return (
    <Loaded query={useQuery('results.explain', { id, url })}>
      {(explanation) => (
        <section>
          <h3>{title}</h3>
          <Notice tone="note">{explanation}</Notice>
        </section>
      )}
    </Loaded>
  );
}

function Facts({ row, siteUrl, evidence }: { row: UrlRow; siteUrl: string; evidence: UrlEvidence }) {
  const link = (url: string | null) => url && <UrlLink url={url} siteUrl={siteUrl} />;
  const figure = (value: number | null, format = count) => (value === null ? null : format(value));
  // On a page that was read, an absent tag is itself a fact.
  const tag = (value: ReactNode, none = 'None') =>
    value || (row.words !== null && <span className="muted">{none}</span>);
  const facts: Record<string, ReactNode> = {
    Error: row.status !== 0 && row.error && words(row.error),
    Title: tag(row.title),
    Description: tag(row.description),
    H1: tag(row.h1),
    Canonical: tag(row.canonical === row.url ? 'This URL' : link(row.canonical), 'No valid one'),
    Robots: row.robots,
    Language: evidence.lang,
    Template: row.template,
    'Found on': link(row.found_on),
    'Link score': figure(row.link_score, decimal),
    Sitemap:
      evidence.sitemaps.map((url) => shortUrl(url, siteUrl)).join('\n') ||
      (row.scope === 'internal' && row.in_sitemap === false && 'In none'),
    Words: figure(row.words),
    Type: row.content_type,
    Size: figure(row.bytes, fileSize),
  };
  const theirOwn = Object.entries(row)
    .filter(([name]) => !isBuiltIn(name))
    .map(([name, value]) => [words(name), typeof value === 'number' ? precise(value) : value] as const);
  return (
    <section>
      <h3>Facts</h3>
      <Pairs pairs={[...Object.entries(facts), ...theirOwn]} />
    </section>
  );
}

function Vitals({ row }: { row: UrlRow }) {
  const vitals = {
    Status: <StatusBadge status={row.status} error={row.error} />,
    Indexability: row.indexability && words(row.indexability),
    Depth: row.depth !== null && count(row.depth),
    Inlinks: row.inlinks !== null && count(row.inlinks),
    Response: row.ttfb_ms !== null && milliseconds(row.ttfb_ms),
  };
  return (
    <dl className="vitals">
      {Object.entries(vitals)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt className="muted small">{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/** The first few, and the others on request. */
function Lines({ lines }: { lines: string[] }) {
  const [isWhole, setWhole] = useState(lines.length <= FIRST_LINES + 1);
  return (
    <>
      <p className="wrap muted small">{(isWhole ? lines : lines.slice(0, FIRST_LINES)).join('\n')}</p>
      {!isWhole && (
        <button type="button" className="link small" onClick={() => setWhole(true)}>
          Show all {count(lines.length)}
        </button>
      )}
    </>
  );
}

function Findings({ id, overview, url }: Props & { overview: Overview }) {
  const view = { table: 'findings', where: { url } } as const;
  return (
    <Loaded query={useQuery('results.rows', { id, view, offset: 0, limit: MAX_FINDINGS })}>
      {({ rows }) =>
        rows.length > 0 && (
          <section>
            <h3>Findings · {rows.length}</h3>
            {(rows as FindingRow[]).map(({ check, severity, evidence }) => (
              <div key={check} className="url-finding">
                <a className="row" href={hrefs.audit(id, 'findings', { check })}>
                  <strong className="grow">{checkTitle(overview.checks, check)}</strong>
                  <SeverityBadge severity={severity} />
                </a>
                <Lines lines={linesOf(shortUrlsIn(evidence, overview.siteUrl))} />
              </div>
            ))}
          </section>
        )
      }
    </Loaded>
  );
}

/** Without a row, the crawl never met the URL. */
export function Summary({ row, evidence, ...props }: Props & { row: UrlRow | undefined; evidence: UrlEvidence }) {
  const { overview, siteUrl } = props;
  const isFetched = row && row.status !== null;
  return (
    <div className="details-body stack">
      {row && <Vitals row={row} />}
      {!isFetched &&
        (overview ? (
          <Explanation {...props} title="Why was it not crawled?" />
        ) : (
          <Notice tone="note">The crawl had not fetched this URL yet, and may leave it out.</Notice>
        ))}
      <Chain {...evidence} siteUrl={siteUrl} />
      {overview && <Findings {...props} overview={overview} />}
      {row?.status === 200 && row.words !== null && !row.redirect_to && row.scope === 'internal' && (
        <SearchPreview row={row} />
      )}
      {row && <Facts row={row} siteUrl={siteUrl} evidence={evidence} />}
    </div>
  );
}

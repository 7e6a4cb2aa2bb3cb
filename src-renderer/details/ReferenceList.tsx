import { useQuery } from '../api/use-query.ts';
import type { BrowseProps } from '../audit/results.ts';
import { UrlLink } from '../tables/cells.tsx';
import { StatusBadge } from '../ui/Badge.tsx';
import { Loaded } from '../ui/Empty.tsx';
import { count, words } from '../ui/format.ts';

const KIND_NAMES: Record<string, string> = {
  scriptRedirect: 'Script redirect',
  related: 'Related page',
  mobile: 'Mobile version',
  decoration: 'Icon or backdrop',
  style: 'Style sheet',
  socialImage: 'Social image',
  dataImage: 'Data image',
};

/** What a URL uses or names other than by a link, or with `inward`, what uses or names it. */
export function ReferenceList({ id, siteUrl, url, inward }: BrowseProps & { url: string; inward: boolean }) {
  return (
    <section>
      <h3>{inward ? 'Used or named by' : 'Uses or names'}</h3>
      <Loaded query={useQuery('results.references', { id, url, inward })}>
        {({ total, rows }) => (
          <>
            <ul className="references">
              {rows.map((row) => (
                <li key={row.kind + row.url}>
                  <span className="muted">{KIND_NAMES[row.kind] ?? words(row.kind)}</span>
                  <UrlLink url={row.url} siteUrl={siteUrl} />
                  <StatusBadge status={row.status} />
                </li>
              ))}
            </ul>
            {total === 0 && <p className="muted">Nothing, links aside</p>}
            {total > rows.length && <p className="muted">And {count(total - rows.length)} more.</p>}
          </>
        )}
      </Loaded>
    </section>
  );
}

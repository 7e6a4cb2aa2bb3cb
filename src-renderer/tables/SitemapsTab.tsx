import { FileCode, ListTree } from 'lucide-react';
import { counted } from '../../src-shared/words.ts';
import { useQuery } from '../api/use-query.ts';
import type { ResultsProps } from '../audit/results.ts';
import { hrefs, useRoute } from '../state/route.ts';
import { Empty, Loaded } from '../ui/Empty.tsx';
import { count, shortUrl } from '../ui/format.ts';
import { Explorer } from './Explorer.tsx';

const COLUMNS = ['url', 'status', 'indexability', 'title', 'depth', 'inlinks', 'sitemap'];
const MAX_FILES_SHOWN = 500;

export function SitemapsTab(props: ResultsProps) {
  const { id, siteUrl, segment } = props;
  const chosen = useRoute((route) => route.params.where?.sitemap);
  return (
    <Loaded query={useQuery('results.sitemaps', { id })}>
      {(files) =>
        files.length === 0 ? (
          <Empty icon={ListTree} title="No sitemap was read">
            <p>
              Sitewalk reads those that robots.txt or the settings name, or else /sitemap.xml. An audit of a URL list
              reads none.
            </p>
          </Empty>
        ) : (
          <>
            <nav className="sitemap-files" aria-label="Sitemap files">
              {files.slice(0, MAX_FILES_SHOWN).map(({ url, fault, urls, children }) => {
                const Line = urls > 0 ? 'a' : 'div';
                return (
                  <Line
                    key={url}
                    className="item"
                    href={urls > 0 ? hrefs.audit(id, 'sitemaps', { where: { sitemap: url } }) : undefined}
                    aria-current={url === chosen}
                  >
                    <FileCode className="muted" />
                    <span className="grow clip">{shortUrl(url, siteUrl)}</span>
                    <span className={fault === null ? 'muted' : 'error'}>
                      {fault !== null
                        ? `Not read: ${fault}`
                        : children > 0
                          ? `Index of ${counted(children, 'sitemap')}`
                          : `${counted(urls, 'URL')}${segment ? ' in all' : ''}`}
                    </span>
                  </Line>
                );
              })}
              {files.length > MAX_FILES_SHOWN && (
                <p className="item muted">
                  And {count(files.length - MAX_FILES_SHOWN)} more, whose URLs are in the table.
                </p>
              )}
            </nav>
            <Explorer {...props} table="sitemaps" label="Listed URLs" noun="listed URL" columns={COLUMNS} />
          </>
        )
      }
    </Loaded>
  );
}

import type { UrlRow } from '../../src-shared/tables.ts';
import { words } from '../ui/format.ts';

/** Laid out at the width and in the type of a desktop result, so that it is cut where that would be. */
export function SearchPreview({ row: { url, title, description, h1, indexability } }: { row: UrlRow }) {
  const { origin, pathname } = new URL(url);
  const isOut = indexability !== null && indexability !== 'indexable';
  return (
    <section>
      <h3>In search results</h3>
      <div className="search-preview">
        <div>
          <p className="clip address">{[origin, ...pathname.split('/').filter(Boolean)].join(' › ')}</p>
          <p className="clip title">{title || h1 || url}</p>
          <p className={description ? 'snippet' : 'snippet absent'}>
            {description || 'No description: the search engine will pick some text of the page.'}
          </p>
        </div>
      </div>
      <p className="muted small">
        {isOut
          ? `${words(indexability)}, so this URL is not expected there.`
          : 'An approximation: search engines often rewrite the title and the text.'}
      </p>
    </section>
  );
}

import type { CrawlMap } from '../../src-shared/api/map.ts';
import { CAPTIONS, EXCLUSIONS, type Exclusion, excludedIn } from '../../src-shared/map/drawing.ts';
import { counted } from '../../src-shared/words.ts';
import { hrefs } from '../state/route.ts';
import { URL_SETS } from '../tables/url-filters.ts';
import { Button } from '../ui/Button.tsx';
import { count } from '../ui/format.ts';
import type { Choices, Choose } from './choices.ts';
import { Legend } from './Legend.tsx';

function Sum({
  name,
  pages,
  href,
  className = '',
}: {
  name: string;
  pages: number;
  href?: string;
  className?: string;
}) {
  return (
    <p className={`row ${className}`}>
      {href ? (
        <a className="link" href={href}>
          {name}
        </a>
      ) : (
        name
      )}
      <span className="grow number">{count(pages)}</span>
    </p>
  );
}

function Switch({ label, value, onChange }: { label: string; value: boolean; onChange(value: boolean): void }) {
  return (
    <label className="row">
      <span className="grow">{label}</span>
      <input type="checkbox" className="switch" aria-label={label} checked={value} onChange={() => onChange(!value)} />
    </label>
  );
}

/** What the map's colours and shapes mean, and where every page of the audit went. */
export function MapKey({ id, map, choices, choose }: { id: string; map: CrawlMap; choices: Choices; choose: Choose }) {
  const { accounting, notCrawled } = map;
  const { drawn, folded, excluded, total } = accounting;
  const { nonIndexable, detail, open, colouring } = choices;
  const orphans = { ...URL_SETS.pages, depth: null, ...(!nonIndexable && { indexability: 'indexable' }) };

  return (
    <>
      <section>
        <h2>Legend</h2>
        <Legend entries={map.legend} />
        {folded > 0 && (
          <p className="map-sign row muted small">
            <span className="map-swatch ring" />
            Folded pages, coloured as the {colouring === 'depth' ? 'shallowest' : 'first of them in this legend'}
          </p>
        )}
        {map.indirect.length > 0 && (
          <p className="map-sign row muted small">
            <span className="map-dash" /> First linked from a URL that is not drawn
          </p>
        )}
        <p className="map-sign muted small">{CAPTIONS[map.structure]}</p>
      </section>
      <section className="map-sum" aria-label="Every page accounted for">
        <h2>Every page accounted for</h2>
        <Sum name="Drawn" pages={drawn} />
        <Sum name="+ Folded" pages={folded} />
        <Sum name="+ Excluded" pages={excludedIn(accounting)} />
        {(Object.keys(EXCLUSIONS) as Exclusion[])
          .filter((reason) => excluded[reason] > 0)
          .map((reason) => (
            <Sum
              key={reason}
              className="part muted small"
              name={EXCLUSIONS[reason]}
              pages={excluded[reason]}
              href={reason === 'orphans' ? hrefs.audit(id, 'urls', { where: orphans }) : undefined}
            />
          ))}
        <Sum className="whole" name="= Pages crawled" pages={total} />
        {notCrawled > 0 && (
          <a className="link small" href={hrefs.audit(id, 'urls', { where: { ...URL_SETS.pages, fetched: false } })}>
            {counted(notCrawled, 'more page')} met, not crawled
          </a>
        )}
      </section>
      <section className="map-switches">
        <Switch
          label="Non-indexable pages"
          value={nonIndexable}
          onChange={(value) => choose({ nonIndexable: value })}
        />
        {(folded > 0 || detail === 'all') && (
          <Switch
            label={drawn + folded > 100_000 ? 'Unfold to the limit' : 'Unfold everything'}
            value={detail === 'all'}
            onChange={(all) => choose({ detail: all ? 'all' : 'usual' })}
          />
        )}
        {open.length > 0 && <Button onClick={() => choose({ open: [] })}>Close opened folds</Button>}
      </section>
    </>
  );
}

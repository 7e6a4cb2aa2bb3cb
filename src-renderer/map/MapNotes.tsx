import { ChevronRight, Ellipsis, Focus, UnfoldVertical } from 'lucide-react';
import type { CrawlMap, MapTrail } from '../../src-shared/api/map.ts';
import { isFold } from '../../src-shared/map/drawing.ts';
import { browseUrl, hrefs } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';
import { shortUrl } from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';
import type { Choose } from './choices.ts';

const MAX_STEPS = 7;

/** Says why the map is smaller than the site, each reason with its evidence. */
export function Obstacles({ id, map, showsAll }: { id: string; map: CrawlMap; showsAll: boolean }) {
  const obstacles = map.structure === 'crawl' ? map.obstacles.filter(({ isHidden }) => !isHidden || !showsAll) : [];
  if (obstacles.length === 0) return null;
  return (
    <Notice tone="warn" title="What limits this map:">
      {obstacles.map(({ text, url, where }) => (
        <span key={text}>
          {text}{' '}
          <a className="link" href={hrefs.audit(id, url ? 'map' : 'urls', { url, where })}>
            {url ? 'See the page' : 'See the URLs'}
          </a>{' '}
        </span>
      ))}
    </Notice>
  );
}

interface TrailProps {
  map: CrawlMap;
  trail: MapTrail;
  url: string;
  siteUrl: string;
  choose: Choose;
  onOpen(fold: number): void;
}

/** The first links that lead from the start page to the selected one. */
export function Trail({ map, trail: { node, steps }, url, siteUrl, choose, onOpen }: TrailProps) {
  const isCut = steps.length > MAX_STEPS;
  const shown = isCut ? steps.toSpliced(2, steps.length - MAX_STEPS + 1) : steps;
  const isFolded = isFold(map.kinds[node]);
  return (
    <div className="map-trail row">
      <nav className="grow small" aria-label="Path from the start page">
        {steps.length === 0 && <span className="muted">No path of links leads here from the start page.</span>}
        {shown.map((step, index) => (
          <span key={step.url} className="row">
            {index > 0 && <ChevronRight />}
            {isCut && index === 2 && [<Ellipsis key="gap" />, <ChevronRight key="on" />]}
            <button
              type="button"
              className="clip"
              title={`${step.url} (depth ${step.depth})`}
              aria-current={step.url === url}
              onClick={() => browseUrl(step.url)}
            >
              {shortUrl(step.url, siteUrl)}
            </button>
          </span>
        ))}
        {node < 0 && <span className="muted">It is not on this map.</span>}
      </nav>
      {isFolded && (
        <Button icon={UnfoldVertical} onClick={() => onOpen(node)}>
          Open its fold
        </Button>
      )}
      {node > 0 && (
        <Button icon={Focus} onClick={() => choose({ root: url })}>
          Draw from here
        </Button>
      )}
    </div>
  );
}

import type { CrawlMap, PageCard } from '../../src-shared/api/map.ts';
import { NodeKind } from '../../src-shared/map/drawing.ts';
import type { Size } from '../../src-shared/map/looks.ts';
import { counted } from '../../src-shared/words.ts';
import { useQuery } from '../api/use-query.ts';
import { count, words } from '../ui/format.ts';

const WIDTH = 330;
const OFFSET = 8;

interface Props {
  id: string;
  map: CrawlMap;
  stage: Size;
  node: number;
  x: number;
  y: number;
  radius: number;
}

function PageFacts({ card }: { card: PageCard }) {
  const { url, title, depth, status, indexability, inlinks, linkScore, findings, worst } = card;
  const facts = {
    Depth: depth,
    Status: status || 'None',
    Inlinks: inlinks,
    'Link score': linkScore,
    Findings: findings,
  };
  return (
    <>
      <strong className="clip">{title || 'No title'}</strong>
      <span className="map-tip-url muted small">{url}</span>
      {indexability && indexability !== 'indexable' && (
        <span className="small">Not indexable: {words(indexability).toLowerCase()}</span>
      )}
      <dl>
        {Object.entries(facts).map(([name, value]) => (
          <div key={name}>
            <dt className="muted">{name}</dt>
            <dd>{typeof value === 'number' ? count(value) : (value ?? '–')}</dd>
          </div>
        ))}
      </dl>
      {worst.map(({ title, severity }) => (
        <span key={title} className={`row small tone-${severity}`}>
          <span className="map-swatch" title={severity} /> <span className="clip">{title}</span>
        </span>
      ))}
    </>
  );
}

/** The heading and the line for a node that is no page. */
function describe({ kinds, pages, directories }: CrawlMap, node: number): [string, string] {
  const held = counted(pages[node] as number, 'page');
  if (kinds[node] === NodeKind.group)
    return [`${held} folded`, 'Siblings, and all that hangs from them. Click to open.'];
  if (kinds[node] === NodeKind.chain) return [`${held} folded`, 'The middle of a long chain. Click to open.'];
  const directory = directories[node];
  if (directory)
    return [
      directory,
      `A directory with no page of its own on this map, and ${held} below it. Click to draw it alone.`,
    ];
  return ['Where the audit starts', `It counts as no page of this map, and has ${held} below it.`];
}

export function MapTip({ id, map, stage, node, x, y, radius }: Props) {
  const isPage = map.kinds[node] === NodeKind.page;
  const card = useQuery('map.card', isPage ? { id, page: map.keys[node] as number } : null).value;
  const [heading, line] = describe(map, node);
  const away = radius + OFFSET;
  const place = {
    width: WIDTH,
    left: Math.max(OFFSET, Math.min(x - WIDTH / 2, stage.width - WIDTH - OFFSET)),
    ...(y > stage.height / 2 ? { bottom: stage.height - y + away } : { top: y + away }),
  };
  return (
    <>
      <span className="map-halo" style={{ left: x - radius, top: y - radius, width: 2 * radius, height: 2 * radius }} />
      {(card || !isPage) && (
        <div className="map-tip panel" role="tooltip" style={place}>
          {card ? (
            <PageFacts card={card} />
          ) : (
            <>
              <strong className="clip">{heading}</strong>
              <span className="muted small">{line}</span>
            </>
          )}
        </div>
      )}
    </>
  );
}

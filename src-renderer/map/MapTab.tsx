import { findBaseAudit } from '../../src-shared/audit-scopes.ts';
import './map.css';
import { useMemo, useState } from 'react';
import type { CrawlMap, MapView } from '../../src-shared/api/map.ts';
import { branchOf, isFold, NodeKind, pathTo } from '../../src-shared/map/drawing.ts';
import type { Emphasis } from '../../src-shared/map/looks.ts';
import type { TaskRow } from '../../src-shared/tables.ts';
import { call } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import type { ResultsProps } from '../audit/results.ts';
import { showUrl, useRoute } from '../state/route.ts';
import { toast, toastError } from '../state/toasts.ts';
import { Button } from '../ui/Button.tsx';
import { Failure, Loading } from '../ui/Empty.tsx';
import { day, shortUrl } from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';
import { type Choices, type Choose, useChoices } from './choices.ts';
import { MapFinder } from './MapFinder.tsx';
import { MapKey } from './MapKey.tsx';
import { Obstacles, Trail } from './MapNotes.tsx';
import { MapStage } from './MapStage.tsx';
import { COLOURING_NAMES, MapTools } from './MapTools.tsx';
import { saveMap } from './save.ts';
import { useMapTheme } from './surface.ts';

const MAX_TASKS = 200;

/** A map with what it was asked for by, which is what its node numbers refer to. */
interface Drawn {
  map: CrawlMap;
  view: MapView;
  asked: Choices;
}

interface Props extends ResultsProps, Drawn {
  choices: Choices;
  choose: Choose;
  hasEarlier: boolean;
  isWaiting: boolean;
  failure: string | undefined;
}

function useEmphasis(id: string, { map, view }: Drawn) {
  const { search, task, url } = useRoute((route) => route.params);
  const marks = useQuery('map.mark', search?.trim() || task ? { id, view, search, task } : null).value;
  const trail = useQuery('map.trail', url ? { id, view, url } : null).value;
  const emphasis = useMemo((): Emphasis | undefined => {
    if (trail && trail.node >= 0) return { nodes: new Set(pathTo(trail.node, map.parents)), isPath: true };
    return marks && { nodes: new Set(marks.nodes), isPath: false };
  }, [map, marks, trail]);
  return { marks, trail, emphasis };
}

function MapScreen(props: Props) {
  const { id, project, segment, overview, map, view, asked, choices, choose, hasEarlier, isWaiting, failure } = props;
  const { siteUrl, startedAt, rules } = overview;
  const { search, task, url } = useRoute((route) => route.params);
  const theme = useMapTheme();
  const { marks, trail, emphasis } = useEmphasis(id, props);
  const rows = useQuery('results.rows', { id, view: { table: 'tasks', segment }, offset: 0, limit: MAX_TASKS });
  const tasks = (rows.value?.rows ?? []) as TaskRow[];
  const focus = useMemo(() => {
    const node = map.keys.findIndex((key, at) => key === asked.openedAt && !isFold(map.kinds[at]));
    return node > 0 ? branchOf(node, map.parents) : undefined;
  }, [map, asked.openedAt]);
  const branch = map.isBranch && view.root && shortUrl(view.root, siteUrl);

  function open(fold: number): void {
    const key = map.keys[fold] as number;
    if (view.open.includes(key)) toast('bad', 'The map is full: select a page near this fold, and draw from there.');
    else choose({ open: [...choices.open, key], openedAt: map.keys[map.parents[fold] as number] });
  }

  function pick(node: number): void {
    const directory = map.directories[node];
    if (isFold(map.kinds[node])) open(node);
    else if (directory) choose({ root: directory });
    else if (map.kinds[node] !== NodeKind.page) showUrl(undefined);
    else call('map.card', { id, page: map.keys[node] as number }).then((card) => showUrl(card?.url), toastError);
  }

  function save(format: 'png' | 'svg'): Promise<void> {
    const marked = emphasis?.isPath ? [] : [search && `“${search}”`, tasks.find((row) => row.id === task)?.title];
    const heading = [
      project.name,
      `${view.structure === 'crawl' ? 'Crawl map' : 'Directories'}, ${day(startedAt)}`,
      `Coloured by ${COLOURING_NAMES[asked.colouring]}`,
      segment && `Segment: ${segment}`,
      branch && `From ${branch}`,
      ...marked.map((what) => what && `Highlighted: ${what}`),
    ];
    return saveMap(
      id,
      format,
      map,
      { theme, emphasis },
      heading.flatMap((line) => line || []),
    );
  }

  const lacks = { segment: rules.segments.length === 0 && 'none defined', change: !hasEarlier && 'there is none' };
  return (
    <div className="map">
      <aside className="map-side" aria-label="About this map">
        <MapFinder tasks={tasks} marks={marks} siteUrl={siteUrl} />
        <MapKey id={id} map={map} choices={choices} choose={choose} />
      </aside>
      <div className="map-main fill" data-waiting={isWaiting}>
        <MapTools choices={choices} choose={choose} lacks={lacks} onSave={save} />
        {failure && <Notice tone="bad">{failure}</Notice>}
        {branch ? (
          <Notice
            tone="plain"
            actions={<Button onClick={() => choose({ root: undefined })}>Show the whole site</Button>}
          >
            Drawn from <strong>{branch}</strong>
          </Notice>
        ) : (
          <Obstacles id={id} map={map} showsAll={view.nonIndexable} />
        )}
        <MapStage id={id} map={map} shape={JSON.stringify(view)} focus={focus} emphasis={emphasis} onPick={pick} />
        {url && trail && <Trail map={map} trail={trail} url={url} siteUrl={siteUrl} choose={choose} onOpen={open} />}
      </div>
    </div>
  );
}

export function MapTab(props: ResultsProps) {
  const { id, project, segment, overview } = props;
  const [choices, choose] = useChoices(id, overview.settings.source === 'links' ? {} : { structure: 'directories' });
  const { colouring: wanted, openedAt: _, ...chosen } = choices;
  const view = { ...chosen, segment };
  const base = findBaseAudit(project, id)?.id;
  // The earlier audit may have been deleted since.
  const colouring = wanted === 'change' && !base ? 'depth' : wanted;
  const query = useQuery('map.read', { id, view, colouring, base });

  // The last map stays on screen until the next is ready.
  const [drawn, setDrawn] = useState<Drawn & { id: string }>();
  if (query.value && query.value !== drawn?.map)
    setDrawn({ id, map: query.value, view, asked: { ...choices, colouring } });
  const failure = query.state === 'failed' ? query.problem.message : undefined;
  if (drawn?.id !== id) return failure ? <Failure message={failure} /> : <Loading />;
  const state = { hasEarlier: base !== undefined, isWaiting: query.state === 'loading', failure };
  return <MapScreen {...props} {...drawn} {...state} choices={{ ...choices, colouring }} choose={choose} />;
}

import type { MapMarks } from '../../src-shared/api/map.ts';
import type { TaskRow } from '../../src-shared/tables.ts';
import { counted } from '../../src-shared/words.ts';
import { browseUrl, setParams, useRoute } from '../state/route.ts';
import { count, shortUrl } from '../ui/format.ts';
import { SearchBox } from '../ui/SearchBox.tsx';

/** Picks out the pages that hold a text, or that one task concerns. */
export function MapFinder({
  tasks,
  marks,
  siteUrl,
}: {
  tasks: TaskRow[];
  marks: MapMarks | undefined;
  siteUrl: string;
}) {
  const { search = '', task = '' } = useRoute((route) => route.params);
  return (
    <section className="map-finder">
      <SearchBox label="Find pages" value={search} onChange={(text) => setParams({ search: text || undefined })} />
      {(tasks.length > 0 || task) && (
        <select
          aria-label="Highlight a task"
          value={task}
          onChange={({ target }) => setParams({ task: target.value || undefined })}
        >
          <option value="">{task ? 'No task' : 'Highlight a task…'}</option>
          {task && !tasks.some(({ id }) => id === task) && <option value={task}>The chosen task</option>}
          {tasks.map(({ id, title }) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
        </select>
      )}
      {marks && (
        <output className="small">
          {counted(marks.found, 'page')} found
          {marks.onMap < marks.found && `, ${count(marks.found - marks.onMap)} of them excluded from this map`}
        </output>
      )}
      {marks && marks.first.length > 0 && (
        <ul aria-label="The first pages found">
          {marks.first.map(({ url, title }) => (
            <li key={url}>
              <button type="button" className="found clip small" title={title ?? url} onClick={() => browseUrl(url)}>
                {shortUrl(url, siteUrl)}
              </button>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

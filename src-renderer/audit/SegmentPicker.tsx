import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { Project } from '../../src-shared/projects.ts';
import { go, hrefs } from '../state/route.ts';

/** By project, and not in the address: it holds for every view of every audit, whichever link leads there. */
const useChosen = create(
  persist<Record<string, string | undefined>>(() => ({}), {
    name: 'segments',
    storage: createJSONStorage(() => sessionStorage),
  }),
);

export function useSegment({ id, rules }: Project): string | undefined {
  const chosen = useChosen((byProject) => byProject[id]);
  return rules.segments.find(({ name }) => name === chosen)?.name;
}

/** Names are trimmed, so no segment has this one. */
const EDIT = ' edit';

export function SegmentPicker({ project }: { project: Project }) {
  const segment = useSegment(project);
  const { segments } = project.rules;
  return (
    <select
      aria-label="Segment"
      className={segment && 'changed'}
      value={segment ?? ''}
      onChange={({ target: { value } }) =>
        value === EDIT ? go(hrefs.rules(project.id, 'Segments')) : useChosen.setState({ [project.id]: value })
      }
    >
      <option value="">All URLs</option>
      {segments.map(({ name }) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
      <option value={EDIT}>{segments.length > 0 ? 'Edit segments…' : 'Add a segment…'}</option>
    </select>
  );
}

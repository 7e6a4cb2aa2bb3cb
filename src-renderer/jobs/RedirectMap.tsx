import { ArrowRightLeft } from 'lucide-react';
import { useEffect } from 'react';
import type { ResultsProps } from '../audit/results.ts';
import { useFormDraft } from '../state/form-drafts.ts';
import { setParams, useRoute } from '../state/route.ts';
import { useProjects } from '../state/workspace.ts';
import { Empty } from '../ui/Empty.tsx';
import { moment } from '../ui/format.ts';
import { RedirectReview } from './RedirectReview.tsx';

export function RedirectMap({ id }: ResultsProps) {
  // Links to this screen have no `base` parameter, so the last choice stands in for it.
  const [lastBase, setLastBase] = useFormDraft<string | null>(`redirect-map/${id}/base`, null);
  const base = useRoute((route) => route.params.base) ?? lastBase;
  useEffect(() => {
    if (!base) return;
    setLastBase(base);
    setParams({ base });
  }, [base]);
  const groups = useProjects()
    .map(({ name, audits }) => ({ name, audits: audits.filter((audit) => audit.id !== id && audit.summary) }))
    .filter(({ audits }) => audits.length > 0);
  const old = groups.flatMap(({ audits }) => audits).find((audit) => audit.id === base);
  const picker = (
    <select
      aria-label="Audit of the old site"
      value={old?.id ?? ''}
      onChange={(event) => setParams({ base: event.target.value })}
    >
      <option value="" disabled>
        Choose the old site’s audit
      </option>
      {groups.map(({ name, audits }) => (
        <optgroup key={name} label={name}>
          {audits.map((audit) => (
            <option key={audit.id} value={audit.id}>
              {name}, {moment(audit.startedAt)}
            </option>
          ))}
        </optgroup>
      ))}
    </select>
  );
  if (old) return <RedirectReview key={old.id} id={id} old={old} picker={picker} />;
  return (
    <Empty icon={ArrowRightLeft} title="Map an old site’s URLs to this one">
      <p>
        Sitewalk matches pages by their content, titles and slugs. It fills in only the matches that it is sure of, and
        leaves the rest for you to decide. The map is saved as a table, or as rules for nginx, Apache or Netlify.
      </p>
      {groups.length > 0 ? picker : <p>Audit the old site first.</p>}
    </Empty>
  );
}

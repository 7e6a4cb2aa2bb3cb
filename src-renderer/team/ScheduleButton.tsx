import { CalendarPlus } from 'lucide-react';
import { useState } from 'react';
import { findMainAudit } from '../../src-shared/audit-scopes.ts';
import type { Project } from '../../src-shared/projects.ts';
import { Button } from '../ui/Button.tsx';
import { ScheduleDialog } from './ScheduleDialog.tsx';
import { useTeam } from './team.ts';

/** Offers a schedule to those of the projects that can have one and have none. */
export function ScheduleButton({ projects, primary }: { projects: Project[]; primary?: boolean }) {
  const schedules = useTeam((team) => team.schedules);
  const [offered, setOffered] = useState<[Project, ...Project[]] | null>(null);
  const [first, ...others] = projects.filter(
    (project) => findMainAudit(project)?.sample === false && !schedules.some(({ id }) => id === project.id),
  );
  return (
    <>
      {first && (
        <Button kind={primary ? 'primary' : 'plain'} icon={CalendarPlus} onClick={() => setOffered([first, ...others])}>
          Add a schedule
        </Button>
      )}
      {offered && <ScheduleDialog projects={offered} onClose={() => setOffered(null)} />}
    </>
  );
}

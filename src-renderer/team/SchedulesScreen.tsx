import { CalendarClock } from 'lucide-react';
import { useProjects } from '../state/workspace.ts';
import { Empty } from '../ui/Empty.tsx';
import { PageHead } from './PageHead.tsx';
import { PileUpNotice } from './PileUpNotice.tsx';
import { ScheduleButton } from './ScheduleButton.tsx';
import { ScheduleRow } from './ScheduleRow.tsx';
import { useRole, useTeam } from './team.ts';

export function SchedulesScreen() {
  const projects = useProjects();
  const schedules = useTeam((team) => team.schedules);
  const pileUps = useTeam((team) => team.pileUps);
  const where = useRole() === 'desktop' ? 'while Sitewalk is open' : 'on this server';
  const rows = schedules
    .toSorted((a, b) => a.nextAt.localeCompare(b.nextAt))
    .flatMap((schedule) => projects.filter(({ id }) => id === schedule.id).map((project) => ({ schedule, project })));
  return (
    <>
      <PageHead
        title="Schedules"
        about={`Audits that start by themselves ${where}. A missed one is made up once.`}
        action={<ScheduleButton primary projects={projects} />}
      />
      <div className="page stack team-page">
        <PileUpNotice pileUps={pileUps} />
        {rows.length > 0 ? (
          <ul className="panel team-list" aria-label="Schedules">
            {rows.map((row) => (
              <ScheduleRow key={row.project.id} title={row.project.name} {...row} />
            ))}
          </ul>
        ) : (
          <Empty icon={CalendarClock} title="Nothing is scheduled">
            <p>Audit a site once, and a schedule can repeat that audit every day, week or month.</p>
          </Empty>
        )}
      </div>
    </>
  );
}

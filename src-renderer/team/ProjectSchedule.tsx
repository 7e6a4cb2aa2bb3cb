import './team.css';
import type { Project } from '../../src-shared/projects.ts';
import { PileUpNotice } from './PileUpNotice.tsx';
import { ScheduleRow } from './ScheduleRow.tsx';
import { useTeam } from './team.ts';

export function ProjectSchedule({ project }: { project: Project }) {
  const schedule = useTeam(({ schedules }) => schedules.find(({ id }) => id === project.id));
  const pileUps = useTeam((team) => team.pileUps);
  if (!schedule) return null;
  return (
    <>
      <PileUpNotice pileUps={pileUps.filter(({ ids }) => ids.includes(project.id))} />
      <ul className="panel team-list">
        <ScheduleRow schedule={schedule} project={project} title="Schedule" />
      </ul>
    </>
  );
}

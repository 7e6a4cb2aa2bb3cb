import type { JobsState } from '../../src-shared/api/jobs.ts';
import { MIGRATION_VERDICTS } from '../../src-shared/jobs.ts';
import type { ResultsProps } from '../audit/results.ts';
import { hrefs } from '../state/route.ts';
import { Explorer } from '../tables/Explorer.tsx';
import { count, words } from '../ui/format.ts';
import { Stat } from '../ui/Stat.tsx';
import { MigrationForm } from './MigrationForm.tsx';

export function MigrationTest({ id, overview, segment, state: { verdicts } }: ResultsProps & { state: JobsState }) {
  if (!verdicts)
    return (
      <div className="page">
        <MigrationForm id={id} />
      </div>
    );
  return (
    <>
      <div className="job-head stats">
        {verdicts.map(({ verdict, count: urls }) => (
          <Stat
            key={verdict}
            label={verdict === 'ok' ? 'OK' : words(verdict)}
            value={count(urls)}
            note={MIGRATION_VERDICTS[verdict]}
            href={hrefs.audit(id, 'jobs', { part: 'migration', where: { verdict } })}
          />
        ))}
      </div>
      <Explorer
        id={id}
        siteUrl={overview.siteUrl}
        segment={segment}
        table="migration"
        label="Migration test"
        noun="URL"
      />
    </>
  );
}

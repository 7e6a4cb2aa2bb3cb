import { Bell } from 'lucide-react';
import { useState } from 'react';
import type { SafeguardView } from '../../src-shared/progress.ts';
import { notificationPermission } from '../state/alerts.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Card } from '../ui/Card.tsx';
import { count, decimal } from '../ui/format.ts';
import { statusName, statusTone } from '../ui/labels.ts';

const STEP_MINUTES = 5;

interface Props {
  safeguard: SafeguardView;
  threshold: number | null;
}

function History({ safeguard: { history }, threshold }: Props) {
  const steps = history.map((percent, index) => ({ percent, minutesAgo: (history.length - 1 - index) * STEP_MINUTES }));
  return (
    <div className="fill">
      <div className="failure-history" role="img" aria-label="Failure rate for each 5 minutes of the last hour">
        {steps.map(({ percent, minutesAgo }) => (
          <div
            key={minutesAgo}
            className={
              threshold !== null && (percent ?? 0) >= threshold ? 'tone-bad' : percent ? 'tone-warn' : 'tone-good'
            }
            title={`${minutesAgo} to ${minutesAgo + STEP_MINUTES} minutes ago: ${percent === null ? 'no requests' : `${decimal(percent)}% failed`}`}
          >
            {percent !== null && <span style={{ height: `${percent}%` }} />}
          </div>
        ))}
        {threshold !== null && <hr style={{ bottom: `${threshold}%` }} />}
      </div>
      <div className="row muted small">
        <span className="grow">1 hour ago</span> now
      </div>
    </div>
  );
}

function NotifyButton() {
  const [permission, setPermission] = useState(notificationPermission);
  if (permission !== 'default') return null;
  return (
    <Button icon={Bell} onClick={() => Notification.requestPermission().then(setPermission)}>
      Notify me if it pauses
    </Button>
  );
}

export function SafeguardCard({ safeguard, threshold, running }: Props & { running: boolean }) {
  return (
    <Card
      title="Safeguard"
      className="safeguard"
      aside={threshold === null ? <Badge tone="warn">Off</Badge> : `Pauses at ${threshold}%`}
    >
      <p>
        <strong>{decimal(safeguard.failurePercent)}%</strong>{' '}
        <span className="muted">failed in {running ? 'the' : 'the crawl’s'} last 5 minutes</span>
      </p>
      <div className="chips">
        {Object.entries(safeguard.recent).map(([status, responses]) => (
          <Badge key={status} tone={statusTone(Number(status))}>
            {statusName(Number(status))} × {count(responses)}
          </Badge>
        ))}
      </div>
      <History safeguard={safeguard} threshold={threshold} />
      {running && <NotifyButton />}
    </Card>
  );
}

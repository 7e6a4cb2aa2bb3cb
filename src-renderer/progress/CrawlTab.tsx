import './progress.css';
import { useEffect } from 'react';
import type { Live } from '../../src-shared/live.ts';
import { type AuditRecord, canResume } from '../../src-shared/projects.ts';
import type { Pacing } from '../../src-shared/settings.ts';
import { duration } from '../../src-shared/words.ts';
import { useConnection } from '../api/client.ts';
import { toastError } from '../state/toasts.ts';
import { catchUp, useLives } from '../state/workspace.ts';
import { Bars, statusBars } from '../ui/Bars.tsx';
import { Card } from '../ui/Card.tsx';
import { Loading } from '../ui/Empty.tsx';
import { count, decimal } from '../ui/format.ts';
import { Stat } from '../ui/Stat.tsx';
import { CrawlLog } from './CrawlLog.tsx';
import { CrawlStatus } from './CrawlStatus.tsx';
import { LiveMap } from './LiveMap.tsx';
import { PacingCard } from './PacingCard.tsx';
import { SafeguardCard } from './SafeguardCard.tsx';
import { SpeedChart } from './SpeedChart.tsx';

function Figures({ live: { progress }, running }: { live: Live; running: boolean }) {
  const { crawled, queued, elapsedMs, remainingMs, speed, phase } = progress;
  const crawling = running && phase !== 'analysing';
  return (
    <div className="stats">
      <Stat label="Crawled" value={count(crawled)} note="URLs" />
      <Stat label="Queued" value={count(queued)} note="URLs" />
      <Stat label="Elapsed" value={duration(elapsedMs)} note="crawling time" />
      <Stat label="Time left" value={crawling && remainingMs !== null ? duration(remainingMs) : '–'} note="estimated" />
      <Stat
        label="Speed now"
        value={crawling ? `${decimal(speed.current)}/s` : '–'}
        note={crawling ? `${decimal(speed.currentHtml)}/s HTML` : 'not crawling'}
      />
      <Stat label="Average speed" value={`${decimal(speed.average)}/s`} note={`${decimal(speed.averageHtml)}/s HTML`} />
    </div>
  );
}

function Responses({ live: { progress } }: { live: Live }) {
  const { pages, resources, external } = progress.byKind;
  return (
    <Card title="Responses">
      <div className="kinds">
        {Object.entries({ Pages: pages, Resources: resources, External: external }).map(([kind, urls]) => (
          <p key={kind}>
            <span className="muted small">{kind}</span> <strong>{count(urls)}</strong>
          </p>
        ))}
      </div>
      <Bars empty="Nothing has answered yet." bars={statusBars(progress.byStatus)} />
    </Card>
  );
}

/** `storedPacing` stands in for the live figures, which do not outlast the process. */
export function CrawlTab({ audit, storedPacing }: { audit: AuditRecord; storedPacing: Pacing | undefined }) {
  const { id } = audit;
  const live = useLives((lives) => lives[id]);
  const online = useConnection((connection) => connection === 'open');
  useEffect(() => void (online && catchUp(id).catch(toastError)), [id, online]);

  const running = audit.state.kind === 'running';
  const pacing = live?.progress.pacing ?? storedPacing;
  if (!pacing) return <Loading />;
  const pacingCard = (running || canResume(audit)) && <PacingCard id={id} pacing={pacing} running={running} />;
  if (!live) return <div className="page crawl-alone">{pacingCard}</div>;

  return (
    <div className="page stack">
      {running && <CrawlStatus id={id} progress={live.progress} />}
      <Figures live={live} running={running} />
      <div className="crawl-columns">
        <div className="stack">
          <div className="crawl-charts">
            {running && <LiveMap key={id} id={id} />}
            <SpeedChart speeds={live.speeds} rate={pacing.rate} />
            <Responses live={live} />
          </div>
          <CrawlLog log={live.log} siteUrl={audit.siteUrl} running={running} />
        </div>
        <div className="stack">
          {pacingCard}
          <SafeguardCard safeguard={live.progress.safeguard} threshold={pacing.safeguardPercent} running={running} />
        </div>
      </div>
    </div>
  );
}

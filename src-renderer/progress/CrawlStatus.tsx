import type { Bottleneck, Progress } from '../../src-shared/progress.ts';
import { call } from '../api/client.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';

const BOTTLENECKS: Record<Bottleneck, { name: string; advice: string }> = {
  'rate-limit': { name: 'the rate limit', advice: 'Raise it if the server can take more.' },
  'crawl-delay': { name: 'Crawl-delay', advice: 'The site’s robots.txt asks for a wait between requests.' },
  'retry-after': { name: 'Retry-After', advice: 'The server asked Sitewalk to wait.' },
  server: { name: 'the server', advice: 'It is answering as fast as it can.' },
  threads: { name: 'threads', advice: 'All are busy; more would be faster.' },
  computer: { name: 'this computer', advice: 'It is working at full speed.' },
};

function headline({ phase, step }: Progress): string {
  if (phase === 'crawling') return 'Crawling';
  if (phase === 'second-look') return 'Taking a second look at URLs that failed';
  return step?.label ?? 'Analysing';
}

/** What the crawl is doing, how far it is, and what holds it back. */
export function CrawlStatus({ id, progress }: { id: string; progress: Progress }) {
  const { phase, step, crawled, queued, bottleneck, waiting } = progress;
  const analysing = phase === 'analysing';
  const done = analysing ? (step?.done ?? 0) : crawled / Math.max(1, crawled + queued);
  const limit = !analysing && bottleneck && BOTTLENECKS[bottleneck];
  const override = bottleneck === 'crawl-delay' && (
    <Button onClick={() => call('audits.adjust', { id, pacing: { obeyCrawlDelay: false } })}>Ignore the delay</Button>
  );
  return (
    <>
      <div className="crawl-status">
        <h2>{headline(progress)}</h2>
        {limit && (
          <p className="muted">
            Bottleneck: <strong>{limit.name}</strong>. {limit.advice}
          </p>
        )}
        <progress aria-label="Progress" value={done} />
      </div>
      {waiting && !analysing && (
        <Notice tone="warn" actions={override}>
          {waiting}
        </Notice>
      )}
    </>
  );
}
